"""The first net: values that this request has masked, wherever they turn up again."""

from collections.abc import Callable, Container, Iterable

from underprompt.core.kinds import Kind
from underprompt.detect.people.words import is_common_word
from underprompt.masking.hits import Found, How
from underprompt.masking.nets.passage import Net, Passage
from underprompt.masking.nets.spelled import HEAD, MIN_LETTERS, SPLIT, is_by_chance, terms_of_all
from underprompt.policy.treatment import Treatment, stricter, strictest


class SeenValues(Net):
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._unread: dict[How, list[str]] = {}
        self._values: dict[str, How] = {}
        self._lengths: dict[str, tuple[int, ...]] = {}
        self._has_scanned = False

    def add(self, values: Iterable[str], kind: Kind, treatment: Treatment) -> None:
        # Many requests scan no text, so values are indexed only when one does.
        self._unread.setdefault((kind, treatment), []).extend(values)

    def tighten(self, for_kind: Callable[[Kind], Treatment | None]) -> None:
        """After a change of policy, a value is hidden at least as the new one hides its kind."""
        self._index()
        for term, (kind, treatment) in self._values.items():
            self._values[term] = kind, strictest((treatment, for_kind(kind))) or treatment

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

    def catch(self, passage: Passage, found: set[Found]) -> None:
        if not (self._unread or self._values):
            return
        # Most requests scan once, and few of their values are in that text.
        self._index(None if self._has_scanned else passage.distinct_heads)
        self._has_scanned = True
        text, heads, values, name = passage.text, passage.heads, self._values, Kind.NAME
        lengths = self._lengths_at(passage.distinct_heads)
        sure, ordinary = list[Found](), list[Found]()
        for first, after, term in passage.runs([(at, lengths[heads[at]]) for at in passage.headed(lengths)]):
            if how := values.get(term):
                start, end = passage.span(first, after)
                if not is_by_chance(text, start, end, term):
                    is_word = how[0] is name and after - first == 1 and text[start].islower()
                    (ordinary if is_word and is_common_word(term) else sure).append((start, end, *how))
        found.update(sure)
        if ordinary:
            # "price" is a name only beside another part of one.
            edges = {edge for hit in (*sure, *ordinary) if hit[2] is name for edge in hit[:2]}
            found.update(hit for hit in ordinary if hit[0] - 1 in edges or hit[1] + 1 in edges)

    def _lengths_at(self, heads: set[str]) -> dict[str, tuple[int, ...]]:
        lengths = self._lengths
        found = {head: lengths[head] for head in lengths.keys() & heads}
        # The shortest terms are shorter than a head.
        for head in [head for head in heads if head[:MIN_LETTERS] in lengths]:
            found[head] = (*found.get(head, ()), MIN_LETTERS)
        return found
