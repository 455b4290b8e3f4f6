"""A text as folded words, for finding values whatever their case, accents and separators."""

import re
from bisect import bisect_left
from functools import cached_property
from itertools import accumulate

from underprompt.core.normalise import fold

# How many of its first letters a value is filed under.
HEAD = 4

_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_SEPARATOR = re.compile(r"[\W_]")
# Latin-1 letters that fold to more than one letter, to none, or to another script.
_IRREGULAR = 0


def _latin_byte(char: str) -> int:
    folded = fold(char)
    if len(folded) != 1 or (folded.isalnum() and not folded.isascii()):
        return _IRREGULAR
    return ord(folded) if folded.isalnum() else ord(" ")


_LATIN_WORDS = bytes(_latin_byte(chr(code)) for code in range(256))


class Words:
    """`letters` is the words run together, and word `i` starts at `starts[i]` in it.

    Each separator ends a word, so two in a row give an empty one. That keeps offsets a sum.
    """

    def __init__(self, text: str) -> None:
        self._offsets: list[int] | None = None
        self.text = text
        latin = text.encode("latin-1", "ignore").translate(_LATIN_WORDS)
        if len(latin) == len(text) and _IRREGULAR not in latin:
            spaced, self.letters = latin.decode(), latin.translate(None, b" ").decode()
        else:
            spaced = self._spaced()
            self.letters = spaced.replace(" ", "")
        self.words = spaced.split(" ")
        self.starts = [0, *accumulate(map(len, self.words))]

    def _spaced(self) -> str:
        text = self.text
        spellings = {char: fold(char) for char in set(_NON_ASCII.findall(text))}
        if all(len(spelling) == 1 for spelling in spellings.values()):
            folded = _NON_ASCII.sub(lambda char: spellings[char[0]], text)
        else:
            folded = fold(text)
            self._offsets = [at for at, char in enumerate(text) for _ in spellings.get(char, char)]
            self._offsets.append(len(text))
        return _SEPARATOR.sub(" ", folded.lower())

    @cached_property
    def heads(self) -> list[str]:
        """The first letters from each word on."""
        letters = self.letters
        return [letters[at : at + HEAD] for at in self.starts[:-1]]

    @cached_property
    def distinct_heads(self) -> set[str]:
        return set(self.heads)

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
