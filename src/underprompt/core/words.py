"""A text as folded words, for finding values whatever their case, accents and separators."""

import re
from bisect import bisect_left
from itertools import accumulate

from underprompt.core.normalise import fold

_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_SEPARATOR = re.compile(r"[\W_]")
_ASCII_WORDS = bytes(ord(chr(code).lower()) if chr(code).isalnum() else 32 for code in range(128)) * 2


class Words:
    """`letters` is the words run together, and word `i` starts at `starts[i]` in it.

    Each separator ends a word, so two in a row give an empty one. That keeps offsets a sum.
    """

    __slots__ = ("_offsets", "letters", "starts", "words")

    def __init__(self, text: str) -> None:
        self._offsets: list[int] | None = None
        folded = text
        if not text.isascii():
            spellings = {char: fold(char) for char in set(_NON_ASCII.findall(text))}
            if all(len(spelling) == 1 for spelling in spellings.values()):
                folded = _NON_ASCII.sub(lambda char: spellings[char[0]], text)
            else:
                folded = fold(text)
                self._offsets = [at for at, char in enumerate(text) for _ in spellings.get(char, char)]
                self._offsets.append(len(text))
        if folded.isascii():
            spaced = folded.encode().translate(_ASCII_WORDS).decode()
        else:
            spaced = _SEPARATOR.sub(" ", folded.lower())
        self.words = spaced.split(" ")
        self.letters = spaced.replace(" ", "")
        self.starts = [0, *accumulate(map(len, self.words))]

    def word_after(self, position: int) -> int | None:
        """The index just past the word that ends at this position of `letters`, if one ends there."""
        index = bisect_left(self.starts, position)
        return index if index < len(self.starts) and self.starts[index] == position else None

    def span(self, first: int, after: int) -> tuple[int, int]:
        """Where the words from `first` up to `after` stand in the text."""
        start, end = self.starts[first] + first, self.starts[after] + after - 1
        if self._offsets is None:
            return start, end
        return self._offsets[start], max(self._offsets[end], self._offsets[end - 1] + 1)
