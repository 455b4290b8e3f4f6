"""The first net: values that this request has masked, wherever they turn up again."""

from collections.abc import Callable, Iterable, Sequence

from underprompt.core.kinds import Kind
from underprompt.core.words import Words
from underprompt.detect.people.words import is_common_word
from underprompt.masking.hits import Hit
from underprompt.masking.spelled import (
    MIN_LETTERS,
    SPLIT,
    candidates,
    heads_of,
    is_by_chance,
    joined,
    parted,
    terms_of_all,
)
from underprompt.policy.treatment import Treatment, stricter, strictest

# Most requests scan a few labels, once. Searching those for each term is quicker than indexing every term.
_FEW_LETTERS = 500


class SeenValues:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._unread: list[tuple[list[str], Kind, Treatment]] = []
        self._values: dict[str, tuple[Kind, Treatment]] = {}
        self._lengths: dict[str, tuple[int, ...]] = {}
        self._last_read: Words | None = None
        self._has_scanned = False

    def add(self, values: Iterable[str], kind: Kind, treatment: Treatment) -> None:
        # Many requests scan no text, so values are indexed only when one does.
        self._unread.append((list(values), kind, treatment))

    def tighten(self, for_kind: Callable[[Kind], Treatment | None]) -> None:
        """After a change of policy, a value is hidden at least as the new one hides its kind."""
        self._index()
        for term, (kind, treatment) in self._values.items():
            self._values[term] = kind, strictest((treatment, for_kind(kind))) or treatment

    def words_of(self, text: str) -> Words:
        """For the next net, so that a text is split once."""
        if not self._last_read or self._last_read.text != text:
            self._last_read = Words(text)
        return self._last_read

    def _index(self, within: str | None = None) -> None:
        """With `within`, only the terms that those letters may hold. The rest stay unread."""
        values, lengths = self._values, self._lengths
        for added, kind, treatment in self._unread:
            hidden = kind, treatment
            terms = terms_of_all(added, kind)
            if within is not None:
                terms = [term for term in terms if term in within or term[-1] == SPLIT]
            for term in terms:
                if term not in values:
                    values[term] = hidden
                    head, length = term[:MIN_LETTERS], len(term)
                    if length not in (others := lengths.get(head, ())) and term[-1] != SPLIT:
                        lengths[head] = (*others, length)
                elif (earlier := values[term][1]) != treatment and stricter(earlier, treatment) == treatment:
                    values[term] = hidden
        if within is None:
            self._unread.clear()

    def find_many(self, texts: Sequence[str]) -> list[list[Hit]]:
        if not (self._unread or self._values):
            return [[] for _ in texts]
        words = self.words_of(joined(texts))
        self._index(None if self._has_scanned or len(words.letters) > _FEW_LETTERS else words.letters)
        self._has_scanned = True
        return parted(texts, self._find(words) if self._lengths else ())

    def _find(self, words: Words) -> list[Hit]:
        hits: list[Hit] = []
        ordinary: list[Hit] = []
        lengths = list(map(self._lengths.get, heads_of(words, MIN_LETTERS)))
        for first, after, term in candidates(words, lengths):
            if hidden := self._values.get(term):
                hit = Hit(*words.span(first, after), *hidden)
                if is_by_chance(words.text, hit, term):
                    continue
                is_word = hit.kind is Kind.NAME and after - first == 1 and words.text[hit.start].islower()
                (ordinary if is_word and is_common_word(term) else hits).append(hit)
        if ordinary:
            # "price" is a name only beside another part of one.
            edges = {
                edge for hit in (*hits, *ordinary) if hit.kind is Kind.NAME for edge in (hit.start, hit.end)
            }
            hits += (hit for hit in ordinary if hit.start - 1 in edges or hit.end + 1 in edges)
        return hits
