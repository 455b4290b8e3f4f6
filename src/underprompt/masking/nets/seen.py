"""The first net: values that this request has masked, wherever they turn up again."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from underprompt.core.kinds import Kind
from underprompt.core.words import HEAD, Words
from underprompt.detect.people.words import is_common_word
from underprompt.masking.hits import Hit
from underprompt.masking.nets.spelled import (
    MIN_LETTERS,
    SPLIT,
    Found,
    How,
    Opening,
    is_by_chance,
    joined,
    parted,
    runs,
    terms_of_all,
)
from underprompt.policy.treatment import Treatment, stricter, strictest


class SeenValues:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._unread: dict[How, list[str]] = {}
        self._values: dict[str, How] = {}
        self._lengths: dict[str, tuple[int, ...]] = {}
        self._last_read: Words | None = None
        self._has_scanned = False

    def add(self, values: Iterable[str], kind: Kind, treatment: Treatment) -> None:
        # Many requests scan no text, so values are indexed only when one does.
        self._unread.setdefault((kind, treatment), []).extend(values)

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

    def _index(self, heads: Container[str] | None = None) -> None:
        """With `heads`, only the terms that could start at one of those. The rest stay unread."""
        values, lengths = self._values, self._lengths
        for how, added in self._unread.items():
            terms, treatment = terms_of_all(added, how[0]), how[1]
            if heads is not None:
                terms = [term for term in terms if term[:HEAD] in heads or len(term) <= HEAD]
            for term in terms:
                if term not in values:
                    values[term] = how
                    head, length = term[:HEAD], len(term)
                    if length not in (others := lengths.get(head, ())) and term[-1] != SPLIT:
                        lengths[head] = (*others, length)
                elif (earlier := values[term][1]) != treatment and stricter(earlier, treatment) == treatment:
                    values[term] = how
        if heads is None:
            self._unread.clear()

    def find_many(self, texts: Sequence[str]) -> list[list[Hit]]:
        if not (self._unread or self._values):
            return [[] for _ in texts]
        words = self.words_of(joined(texts))
        # Most requests scan once, and few of their values are in that text.
        self._index(None if self._has_scanned else words.heads)
        self._has_scanned = True
        return parted(texts, self._find(words))

    def _openings(self, words: Words) -> Iterator[Opening]:
        lengths = self._lengths
        for head, places in words.heads.items():
            if head in lengths:
                yield places, lengths[head]
            # The shortest terms are shorter than a head.
            if head[:MIN_LETTERS] in lengths:
                yield places, (MIN_LETTERS,)

    def _find(self, words: Words) -> list[Found]:
        text, found, ordinary = words.text, list[Found](), list[Found]()
        for first, after, term in runs(words, self._openings(words)):
            if how := self._values.get(term):
                start, end = words.span(first, after)
                if is_by_chance(text, start, end, term):
                    continue
                is_word = after - first == 1 and text[start].islower() and how[0] is Kind.NAME
                (ordinary if is_word and is_common_word(term) else found).append((start, end, how))
        if ordinary:
            # "price" is a name only beside another part of one.
            edges = {edge for *span, how in (*found, *ordinary) if how[0] is Kind.NAME for edge in span}
            found += (each for each in ordinary if each[0] - 1 in edges or each[1] + 1 in edges)
        return found
