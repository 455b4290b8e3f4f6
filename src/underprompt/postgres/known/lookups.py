"""A worker's memory of one tenant's index, for as long as the index stays as it is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress

from underprompt.postgres.known.store import Digests, KnownStore

# A larger index is never loaded.
MOST_POSTINGS = 150_000
_POSTINGS_A_RECORD = 20
# About as many records can be loaded in the time of one round trip. Looking up a digest takes as long as one.
_RECORDS_A_ROUND_TRIP = 50
_MOST_ANSWERS = 100_000
# So that the memory of one answer is bounded too.
_LONG_TERM = 64

Table = dict[int, tuple[int, ...]]
Answers = dict[str, tuple[int, ...]]


class _Memory:
    """The texts that were asked about, and the answers of the few that are filed."""

    def __init__(self, digests_of: Callable[[list[str]], tuple[list[str], Sequence[int]]]) -> None:
        self.digests_of = digests_of
        self.asked = {""}
        self.filed: Answers = {}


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
        self._heads = _Memory(digests.for_heads)
        self._terms = _Memory(digests.for_terms)

    @property
    def weight(self) -> int:
        """In entries of about 100 bytes."""
        return len(self._table or ()) + self._answers()

    def _answers(self) -> int:
        return len(self._heads.asked) + len(self._terms.asked) + self._extra_weight

    def trimmed(self) -> "StoredLookups":
        """Itself, or a successor that has forgotten its answers. A scan that is under way still needs them."""
        if self._answers() <= _MOST_ANSWERS:
            return self
        return StoredLookups(self._store, self._digests, self._records, self._table)

    def expect(self, heads: set[str], longer: Callable[[set[str]], Iterable[str]], terms: set[str]) -> None:
        if self._table is None:
            likely = (heads - self._heads.asked) | (self._heads.filed.keys() & heads)
            self._learn({self._heads: heads.union(longer(likely)), self._terms: terms})

    def lengths(self, heads: set[str]) -> Answers:
        return self._ask(heads, self._heads)

    def sites(self, terms: set[str]) -> Answers:
        return self._ask(terms, self._terms)

    def _ask(self, texts: set[str], memory: _Memory) -> Answers:
        self._learn({memory: texts})
        return {text: memory.filed[text] for text in memory.filed.keys() & texts}

    def _learn(self, questions: Mapping[_Memory, set[str]]) -> None:
        new = [
            (memory, *memory.digests_of(list(rest)))
            for memory, texts in questions.items()
            if (rest := texts - memory.asked)
        ]
        if not new:
            return
        table = self._table or self._table_for([digest for _, _, digests in new for digest in digests])
        for memory, texts, digests in new:
            learnt = Answers()
            for text, digest in compress(zip(texts, digests, strict=True), map(table.__contains__, digests)):
                learnt[text] = learnt.get(text, ()) + table[digest]
            # In this order, since another thread takes a text that is asked and not filed for absent.
            memory.filed.update(learnt)
            memory.asked.update(texts)
            self._extra_weight += sum(map(len, texts)) // _LONG_TERM

    def _table_for(self, wanted: Sequence[int]) -> Table:
        """The whole index, or the part of it that has these digests."""
        if self._table is None:
            is_small = self._records * _POSTINGS_A_RECORD <= MOST_POSTINGS
            was_cheaper = self._cost <= self._records
            self._cost += _RECORDS_A_ROUND_TRIP + len(wanted)
            if is_small and was_cheaper and self._cost > self._records:
                self._table = self._store.load(MOST_POSTINGS)
        if self._table is None:
            return self._store.look_up(list(set(wanted)))
        return self._table
