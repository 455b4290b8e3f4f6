"""Finding what the person was shown inside a later turn, by fingerprints that hold none of its values."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import itemgetter
from zlib import crc32

from underprompt.answer import Answer
from underprompt.core.normalise import squeeze_all
from underprompt.core.words import Words
from underprompt.gate.history.texts import digest

# Some texts: the first letter, the count of letters and a fingerprint of each, and the plan if they are a whole answer.
# That has a digest. A hidden value has a checksum, which is quicker, and whose clashes only hide more.
Mark = tuple[str, list[int], Sequence[str | int], str | None]
# Where it stands, and its plan.
Found = tuple[int, int, str | None]

_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|&#?\w{2,8};")
# HTML leaves a list's numbers to the browser.
_NUMBERED = re.compile(r"^[^\S\n]*\d+[.)] ", re.MULTILINE)


def without_tags(text: str) -> str:
    """Of the same length, so that offsets hold."""
    return _MARKUP.sub(lambda tag: " " * len(tag[0]), text)


def marks_of(answer: Answer) -> list[Mark]:
    wholes, values = _letters(_forms(answer)), _letters(answer.hidden_texts())
    marked = (
        (wholes, map(digest, wholes), answer.for_model),
        (values, map(crc32, map(str.encode, values)), None),
    )
    return [
        ("".join(map(itemgetter(0), texts)), list(map(len, texts)), list(prints), plan)
        for texts, prints, plan in marked
        if texts
    ]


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
    return ["".join(texts), *([without_tags(answer.html)] if is_numbered else [])]


class Marks:
    def __init__(self) -> None:
        self._lengths: dict[str, set[int]] = {}
        self._plans: dict[tuple[int, str | int], str | None] = {}

    def add(self, marks: Iterable[Mark | tuple[str, int, str, str | None]]) -> None:
        for firsts, lengths, prints, plan in marks:
            # Up to 0.2.0, a mark of one text was stored with no lists.
            each = (
                [(firsts, lengths, str(prints))]
                if isinstance(lengths, int)
                else zip(firsts, lengths, prints, strict=True)
            )
            for first, length, fingerprint in each:
                self._lengths.setdefault(first, set()).add(length)
                self._plans[length, fingerprint] = plan or self._plans.get((length, fingerprint))

    def find(self, text: str) -> list[Found]:
        """In order, the longest first. They may overlap."""
        forms = {text, without_tags(text)} if self._lengths else ()
        found = {each for form in forms for each in self._find(Words(form))}
        return sorted(found, key=lambda each: (each[0], -each[1]))

    def _find(self, words: Words) -> Iterator[Found]:
        ends = set(words.starts)
        for first, (word, at) in enumerate(zip(words.words, words.starts, strict=False)):
            for length in self._lengths.get(word[:1], ()):
                if at + length not in ends:
                    continue
                letters = words.letters[at : at + length]
                whole = length, digest(letters)
                if whole in self._plans or (length, crc32(letters.encode())) in self._plans:
                    yield *words.span(first, words.word_after(at + length) or first), self._plans.get(whole)
