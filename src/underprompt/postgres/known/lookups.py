"""A worker's memory of one tenant's index, for as long as the index stays as it is."""

from collections.abc import Callable, Mapping, Sequence

from underprompt.masking.hits import Hit
from underprompt.postgres.known.store import Digests, KnownStore

# A larger index is never loaded.
MOST_POSTINGS = 150_000
_POSTINGS_A_RECORD = 10
# About as many records can be loaded in the time of one round trip.
_RECORDS_A_ROUND_TRIP = 50
# And looking up this many digests takes as long as loading one.
_DIGESTS_A_RECORD = 4
_MOST_ANSWERS = 100_000
# So that the memory of one answer is bounded too.
_LONG_TERM = 64

Table = dict[int, tuple[int, ...]]
Answers = dict[str, tuple[int, ...]]


class StoredLookups:
    """Asks PostgreSQL, until that has cost as much as loading a small index would. Threads share it."""

    def __init__(self, store: KnownStore, digests: Digests, records: int, table: Table | None = None) -> None:
        self._store = store
        self._digests = digests
        self._records = records
        # Of asking so far, in records loaded.
        self._cost = 0
        self._table = table
        self._extra_weight = 0
        self.found: dict[bytes, Sequence[Hit]] = {}
        self._lengths: Answers = {"": ()}
        self._sites: Answers = {"": ()}

    @property
    def weight(self) -> int:
        """In entries of about 100 bytes."""
        return len(self._table or ()) + self._answers()

    def _answers(self) -> int:
        return len(self._lengths) + len(self._sites) + len(self.found) + self._extra_weight

    def trimmed(self) -> "StoredLookups":
        """Itself, or a successor that has forgotten its answers. A scan that is under way still needs them."""
        if self._answers() <= _MOST_ANSWERS:
            return self
        return StoredLookups(self._store, self._digests, self._records, self._table)

    def remember(self, found: Mapping[bytes, Sequence[Hit]]) -> None:
        self.found.update({name: tuple(hits) for name, hits in found.items()})
        self._extra_weight += sum(map(len, found.values()))

    def lengths(self, heads: list[str]) -> list[tuple[int, ...]]:
        return self._ask(heads, self._lengths, self._digests.for_heads)

    def sites(self, terms: list[str]) -> list[tuple[int, ...]]:
        return self._ask(terms, self._sites, self._digests.for_terms)

    def _ask(
        self, texts: list[str], answers: Answers, digests_of: Callable[[list[str]], list[tuple[str, int]]]
    ) -> list[tuple[int, ...]]:
        if new := list(set(texts).difference(answers)):
            wanted = digests_of(new)
            table = self._table_for(wanted)
            learnt: Answers = dict.fromkeys(new, ())
            for text, digest in wanted:
                if digest in table:
                    learnt[text] += table[digest]
            answers.update(learnt)
            self._extra_weight += sum(map(len, new)) // _LONG_TERM
        return list(map(answers.__getitem__, texts))

    def _table_for(self, wanted: list[tuple[str, int]]) -> Table:
        """The whole index, or the part of it that has these digests."""
        if self._table is None:
            is_small = self._records * _POSTINGS_A_RECORD <= MOST_POSTINGS
            was_cheaper = self._cost <= self._records
            self._cost += _RECORDS_A_ROUND_TRIP + len(wanted) // _DIGESTS_A_RECORD
            if is_small and was_cheaper and self._cost > self._records:
                self._table = self._store.load(MOST_POSTINGS)
        if self._table is None:
            return self._store.look_up(list({digest for _, digest in wanted}))
        return self._table
