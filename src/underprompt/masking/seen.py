"""The first net: values that this request has masked, wherever they turn up again."""

import re
from collections.abc import Callable, Iterable, Sequence

from underprompt.core.kinds import Kind
from underprompt.core.normalise import speller, squeeze
from underprompt.core.words import Words
from underprompt.detect.people.words import is_common_word
from underprompt.masking.hits import Hit
from underprompt.policy.treatment import Treatment, strictest

# Anything shorter is an initial or a count, and stands for nobody.
_MIN_LETTERS = 3
_MIN_DIGITS = 4
# Below this, other words can spell a value by chance: "a LAN" and Alan, 280.05 and the postcode 28005.
_DISTINCTIVE = 8
_IN_A_NUMBER = re.compile(r"\d[.,]\d")


class SeenValues:
    def __init__(self) -> None:
        self._unread: list[tuple[Iterable[str], Kind, Treatment]] = []
        self._values: dict[str, tuple[str, Kind, Treatment]] = {}
        self._lengths: dict[str, set[int]] = {}

    def add(self, values: Iterable[str], kind: Kind, treatment: Treatment) -> None:
        # Many requests scan no text, so values are indexed only when one does.
        self._unread.append((values, kind, treatment))

    def tighten(self, for_kind: Callable[[Kind], Treatment | None]) -> None:
        """After a change of policy, a value is hidden at least as the new one hides its kind."""
        self._index()
        for letters, (value, kind, treatment) in self._values.items():
            self._values[letters] = value, kind, strictest((treatment, for_kind(kind))) or treatment

    def clear(self) -> None:
        self._unread, self._values, self._lengths = [], {}, {}

    def _index(self) -> None:
        values, lengths = self._values, self._lengths
        for added, kind, treatment in self._unread:
            spellings = [(squeeze(value), value) for value in added]
            if kind is Kind.PHONE:
                spellings += [(speller(kind)(value), value) for _, value in spellings]
            for letters, value in spellings:
                if letters in values and values[letters][2].strictness >= treatment.strictness:
                    continue
                if len(letters) >= (_MIN_DIGITS if letters.isdigit() else _MIN_LETTERS):
                    values[letters] = value, kind, treatment
                    lengths.setdefault(letters[:_MIN_LETTERS], set()).add(len(letters))
        self._unread.clear()

    def find_many(self, texts: Sequence[str]) -> list[list[Hit]]:
        self._index()
        return [self._find(text) if self._values else [] for text in texts]

    def _find(self, text: str) -> list[Hit]:
        words = Words(text)
        letters, lengths = words.letters, self._lengths
        hits: list[Hit] = []
        ordinary: list[Hit] = []
        for first, at in [
            (i, at) for i, at in enumerate(words.starts) if letters[at : at + _MIN_LETTERS] in lengths
        ]:
            for length in lengths[letters[at : at + _MIN_LETTERS]] if words.words[first] else ():
                candidate = letters[at : at + length]
                if candidate not in self._values or not (after := words.word_after(at + length)):
                    continue
                value, kind, treatment = self._values[candidate]
                hit = Hit(*words.span(first, after), kind, treatment)
                if length < _DISTINCTIVE and _is_by_chance(text, hit, after - first, value):
                    continue
                is_word = kind is Kind.NAME and after - first == 1 and text[hit.start].islower()
                (ordinary if is_word and is_common_word(candidate) else hits).append(hit)
        if ordinary:
            # "price" is a name only beside another part of one.
            edges = {
                edge for hit in (*hits, *ordinary) if hit.kind is Kind.NAME for edge in (hit.start, hit.end)
            }
            hits += (hit for hit in ordinary if hit.start - 1 in edges or hit.end + 1 in edges)
        return hits


def _is_by_chance(text: str, hit: Hit, word_count: int, value: str) -> bool:
    if word_count > 1 and word_count > len(Words(value).words):
        return True
    before, after = text[max(hit.start - 2, 0) : hit.start + 1], text[hit.end - 1 : hit.end + 2]
    return bool(_IN_A_NUMBER.match(before) or _IN_A_NUMBER.match(after))
