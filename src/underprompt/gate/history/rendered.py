"""Finding what the person was shown inside a later turn, by fingerprints that hold none of its values."""

import re
from collections.abc import Iterable, Iterator

from underprompt.answer import Answer, ShownTable, ShownText
from underprompt.core.normalise import squeeze_all
from underprompt.core.words import Words
from underprompt.gate.history.texts import digest

# First letter, count of letters, their digest; then a whole answer's plan, or None for one hidden value.
Mark = tuple[str, int, str, str | None]
# Where it stands, its digest and its plan.
Found = tuple[int, int, str, str | None]

_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|&#?\w{2,8};")
# HTML leaves a list's numbers to the browser.
_NUMBERED = re.compile(r"\n[^\S\n]*\d+[.)] ")


def without_markup(text: str) -> str:
    """Of the same length, so that offsets hold."""
    return _MARKUP.sub(lambda tag: " " * len(tag[0]), text)


def hidden_texts(answer: Answer) -> Iterator[str]:
    """Each value that is hidden from the model, as the person reads it."""
    for part in answer._shown:  # pyright: ignore[reportPrivateUsage]
        rows = (
            () if isinstance(part, ShownText) else part.rows if isinstance(part, ShownTable) else part.records
        )
        cells = [cell for row in rows for cell in row if cell.hidden_from_model and cell.available]
        yield from answer._wording.cells(cells)  # pyright: ignore[reportPrivateUsage]


def marks_of(answer: Answer) -> list[Mark]:
    forms = [answer.text, *([without_markup(answer.html)] if _NUMBERED.search(f"\n{answer.text}") else [])]
    return [*_marks(hidden_texts(answer), None), *_marks(forms, answer.for_model)]


def _marks(texts: Iterable[str], plan: str | None) -> Iterator[Mark]:
    for letters in set(map(str.lower, squeeze_all(list(texts)))) - {""}:
        yield letters[0], len(letters), digest(letters), plan


class Marks:
    def __init__(self) -> None:
        self._lengths: dict[str, set[int]] = {}
        self._plans: dict[str, str | None] = {}

    def add(self, marks: Iterable[Mark]) -> None:
        for first, length, mark, plan in marks:
            self._lengths.setdefault(first, set()).add(length)
            self._plans[mark] = plan or self._plans.get(mark)

    def find(self, text: str) -> list[Found]:
        """In order, the longest first. They may overlap."""
        forms = {text, without_markup(text)} if self._plans else ()
        found = {each for form in forms for each in self._find(Words(form))}
        return sorted(found, key=lambda each: (each[0], -each[1]))

    def _find(self, words: Words) -> Iterator[Found]:
        ends = set(words.starts)
        for first, (word, at) in enumerate(zip(words.words, words.starts, strict=False)):
            for length in self._lengths.get(word[:1], ()):
                if at + length in ends and (mark := digest(words.letters[at : at + length])) in self._plans:
                    yield *words.span(first, words.word_after(at + length) or first), mark, self._plans[mark]
