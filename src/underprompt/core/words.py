"""A text as folded words, for finding values whatever their case, accents and separators."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from operator import itemgetter

from underprompt.core.normalise import fold

_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_SEPARATOR = re.compile(r"[\W_]")
# Latin-1 letters that fold to more than one letter, to none, or to another script.
_IRREGULAR = 0


def _latin_byte(char: str) -> int:
    folded = fold(char)
    if len(folded) != 1 or (folded.isalnum() and not folded.isascii()):
        return _IRREGULAR
    return ord(folded) if folded.isalnum() else ord(" ")


_LATIN_WORDS = bytes(_latin_byte(chr(code)) for code in range(256))
# For UTF-8, whose other bytes stay.
_ASCII_WORDS = _LATIN_WORDS[:128] + bytes(range(128, 256))


class _Spaced(dict[int, str]):
    """A `str.translate` table that fills itself in. `resized` has the characters that don't give exactly one."""

    def __init__(self) -> None:
        self.resized: set[str] = set()

    def __missing__(self, code: int) -> str:
        spelling = _SEPARATOR.sub(" ", fold(chr(code)).lower())
        if len(spelling) != 1:
            self.resized.add(chr(code))
        self[code] = spelling
        return spelling


_SPACED = _Spaced()


class Words:
    """`letters` is the words run together, and word `i` starts at `starts[i]` in it.

    Each separator ends a word, so two in a row give an empty one. That keeps offsets a sum.
    """

    def __init__(self, text: str) -> None:
        # For each character that folding resized: where its spelling starts and ends, and where it stood.
        self._resized: list[tuple[int, int, int]] = []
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
        shift = 0

        def spell(run: re.Match[str]) -> str:
            nonlocal shift
            spelling = run[0].translate(_SPACED)
            if not _SPACED.resized.isdisjoint(run[0]):
                for at, char in enumerate(run[0], run.start()):
                    if (length := len(_SPACED[ord(char)])) != 1:
                        self._resized.append((at + shift, at + shift + length, at))
                        shift += length - 1
            return spelling

        plain = self.text.encode(errors="surrogatepass").translate(_ASCII_WORDS)
        return _NON_ASCII.sub(spell, plain.decode(errors="surrogatepass"))

    def word_after(self, position: int) -> int | None:
        """The index just past the word that ends at this position of `letters`, if one ends there."""
        index = bisect_left(self.starts, position)
        return index if index < len(self.starts) and self.starts[index] == position else None

    def span(self, first: int, after: int) -> tuple[int, int]:
        """Where the words from `first` up to `after` stand in the text."""
        start, end = self.starts[first] + first, self.starts[after] + after - 1
        if not self._resized:
            return start, end
        return self._in_text(start), max(self._in_text(end), self._in_text(end - 1) + 1)

    def _in_text(self, position: int) -> int:
        if not (earlier := bisect_right(self._resized, position, key=itemgetter(0))):
            return position
        _, end, stood = self._resized[earlier - 1]
        return stood if position < end else stood + 1 + position - end
