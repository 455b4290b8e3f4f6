"""Finding what the person was shown inside a later turn, by fingerprints that hold none of its values."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter
from typing import Any
from zlib import crc32

from underprompt.answer import Answer
from underprompt.core.normalise import squeeze_all
from underprompt.core.words import Words
from underprompt.gate.history.texts import digest

# Of one text: its first letter, its count of letters, their digest, and its plan if it is a whole answer.
# Of an answer's hidden values together: a first letter, a count and a checksum for each. A clash only hides more.
Mark = tuple[str, Any, Any, str | None]
# Where it stands, its digest and its plan.
Found = tuple[int, int, str, str | None]

_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|&#?\w{2,8};")
# HTML leaves a list's numbers to the browser.
_NUMBERED = re.compile(r"^[^\S\n]*\d+[.)] ", re.MULTILINE)


def without_markup(text: str) -> str:
    """Of the same length, so that offsets hold."""
    return _MARKUP.sub(lambda tag: " " * len(tag[0]), text)


def marks_of(answer: Answer) -> list[Mark]:
    marks: list[Mark] = [
        (whole[0], len(whole), digest(whole), answer.for_model) for whole in _letters(_forms(answer))
    ]
    if values := _letters(answer.hidden_texts()):
        checksums = list(map(crc32, map(str.encode, values)))
        marks.append(("".join(map(itemgetter(0), values)), list(map(len, values)), checksums, None))
    return marks


def _letters(texts: list[str]) -> list[str]:
    letters = list(filter(None, squeeze_all(texts)))
    return letters if "".join(letters).isascii() else list(map(str.lower, letters))


def _forms(answer: Answer) -> list[str]:
    """Texts with the letters that the answer has in any medium. A table needs no lining up for that."""
    from underprompt.answer.layout import Table
    from underprompt.answer.render.text import render

    texts: list[str] = []
    is_numbered = False
    for block in answer.blocks:
        if isinstance(block, Table):
            texts += chain(block.labels, *block.rows, [block.note])
        else:
            texts.append(render([block]))
            is_numbered |= bool(_NUMBERED.search(texts[-1]))
    return ["".join(texts), *([without_markup(answer.html)] if is_numbered else [])]


class Marks:
    def __init__(self) -> None:
        self._lengths: dict[str, set[int]] = {}
        self._plans: dict[str, str | None] = {}
        self._values: set[tuple[int, int]] = set()

    def add(self, marks: Iterable[Mark]) -> None:
        for firsts, lengths, digests, plan in marks:
            if is_one := isinstance(digests, str):
                self._plans[digests] = plan or self._plans.get(digests)
            else:
                self._values.update(zip(lengths, digests, strict=True))
            for first, length in zip(firsts, [lengths] if is_one else lengths, strict=True):
                self._lengths.setdefault(first, set()).add(length)

    def find(self, text: str) -> list[Found]:
        """In order, the longest first. They may overlap."""
        forms = {text, without_markup(text)} if self._lengths else ()
        found = {each for form in forms for each in self._find(Words(form))}
        return sorted(found, key=lambda each: (each[0], -each[1]))

    def _find(self, words: Words) -> Iterator[Found]:
        ends = set(words.starts)
        for first, (word, at) in enumerate(zip(words.words, words.starts, strict=False)):
            for length in self._lengths.get(word[:1], ()):
                if at + length not in ends:
                    continue
                mark = digest(letters := words.letters[at : at + length])
                if mark in self._plans or (length, crc32(letters.encode())) in self._values:
                    span = words.span(first, words.word_after(at + length) or first)
                    yield *span, mark, self._plans.get(mark)
