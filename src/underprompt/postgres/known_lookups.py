"""A worker's memory of one tenant's index, for as long as the index stays as it is."""

import threading
from collections.abc import Callable, Mapping, Sequence

from underprompt.masking.hits import Hit
from underprompt.postgres.known_store import Digests, KnownStore

# A larger index is never loaded.
MOST_POSTINGS = 150_000
_POSTINGS_A_RECORD = 10
# About as many records can be loaded in the time of one round trip.
_RECORDS_A_ROUND_TRIP = 50
_MOST_ANSWERS = 100_000
# So that the memory of one answer is bounded too.
_LONG_TERM = 64

Table = dict[int, tuple[int, ...]]


class _Questions(threading.local):
    def __init__(self) -> None:
        self.texts: set[str] = set()


class _Answers(dict[str, tuple[int, ...]]):
    """Fills itself in from the loaded table. With none, it gives nothing and keeps the question for `settle`."""

    def __init__(self, digests_of: Callable[[str], list[int]], table: Table | None) -> None:
        self.digests_of = digests_of
        self.table = table
        self.questions = _Questions()
        self.extra_weight = 0
        self[""] = ()

    def __missing__(self, text: str) -> tuple[int, ...]:
        if self.table is None:
            self.questions.texts.add(text)
            return ()
        return self.learn(text, self.digests_of(text), self.table)

    def learn(self, text: str, digests: list[int], table: Table) -> tuple[int, ...]:
        answer: tuple[int, ...] = ()
        for digest in digests:
            answer += table.get(digest, ())
        self[text] = answer
        self.extra_weight += len(text) // _LONG_TERM
        return answer


class StoredLookups:
    """Asks PostgreSQL, until that has cost as much as loading a small index would. Threads share it."""

    def __init__(self, store: KnownStore, digests: Digests, records: int, table: Table | None = None) -> None:
        self._store = store
        self._digests = digests
        self._records = records
        self._trips = 0
        self._hits = 0
        self.found: dict[bytes, Sequence[Hit]] = {}
        self.lengths = _Answers(digests.for_head, table)
        self.sites = _Answers(digests.for_term, table)

    @property
    def weight(self) -> int:
        """In entries of about 100 bytes."""
        return len(self.sites.table or ()) + self._answers()

    def _answers(self) -> int:
        return len(self.lengths) + len(self.sites) + self.sites.extra_weight + len(self.found) + self._hits

    def trimmed(self) -> "StoredLookups":
        """Itself, or a successor that has forgotten its answers. A scan that is under way still needs them."""
        if self._answers() <= _MOST_ANSWERS:
            return self
        return StoredLookups(self._store, self._digests, self._records, self.sites.table)

    def remember(self, found: Mapping[bytes, Sequence[Hit]]) -> None:
        self.found.update({name: tuple(hits) for name, hits in found.items()})
        self._hits += sum(map(len, found.values()))

    def settle(self) -> bool:
        asked = [(answers, answers.questions.texts) for answers in (self.lengths, self.sites)]
        if not any(texts for _, texts in asked):
            return False
        self.lengths.questions.texts, self.sites.questions.texts = set(), set()
        self._trips += 1
        is_small = self._records * _POSTINGS_A_RECORD <= MOST_POSTINGS
        if is_small and self._trips == 1 + self._records // _RECORDS_A_ROUND_TRIP:
            self.lengths.table = self.sites.table = self._store.load(MOST_POSTINGS)
        if self.sites.table is None:
            wanted = [(answers, text, answers.digests_of(text)) for answers, texts in asked for text in texts]
            found = self._store.look_up(list({digest for *_, digests in wanted for digest in digests}))
            for answers, text, digests in wanted:
                answers.learn(text, digests, found)
        return True
