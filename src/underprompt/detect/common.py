"""What the detectors share: one byte a character, so that offsets hold and searches run at C speed."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from underprompt.core.kinds import Kind
from underprompt.core.normalise import fold

# A plain tuple, since a Span costs several times as much to make.
Hit = tuple[int, int, Kind]

_Value = TypeVar("_Value")

# Reaching a member through its enum costs as much as a short regex match.
PHONE, CARD, IBAN, IP, EMAIL, SECRET = Kind.PHONE, Kind.CARD, Kind.IBAN, Kind.IP, Kind.EMAIL, Kind.SECRET
NATIONAL_ID, PASSPORT = Kind.NATIONAL_ID, Kind.PASSPORT

# Stands before, between and after the texts of a scan. Nothing reaches across it, and a detector
# may look two characters to either side of a value with no bounds check.
EDGE = "\0\0"


def latin_1(text: str) -> bytes:
    """One byte for each character, which is "?" for those beyond Latin-1."""
    return text.encode("latin-1", "replace")


def byte_table(convert: Callable[[str], str]) -> bytes:
    """A `bytes.translate` table over Latin-1."""
    return "".join(convert(chr(code)) for code in range(256)).encode("latin-1")


def _lower(char: str) -> str:
    if char in "ºª":
        return "°"
    return fold(char)[:1] if char.isalpha() and fold(char).isascii() else char


def _shape(char: str) -> str:
    if char.isascii() and char.isdigit():
        return "0"
    if char.isalpha() and char not in "ºª":
        return "a"
    return char if char in "\0\n ./()-+:" else "_"


# Lower case with no accents.
LOWER = byte_table(_lower)
# Every digit is "0", every letter "a", and every mark that no number holds "_".
SHAPE = byte_table(_shape)
LETTER = ord("a")
has_two_digits = re.compile(r"\d\D*+\d").search


def lazy(pattern: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    """A regex that is compiled at first use, to keep start-up short."""
    return cache(lambda: re.compile(pattern, flags))


class Memo(dict[str | bytes, _Value]):
    """What a function gives for each word, short phrase or shape. A hit costs a third of `lru_cache`'s."""

    __slots__ = ("_function", "_longest", "_most")

    def __init__(self, function: Callable[[Any], _Value], most: int = 20_000, longest: int = 60) -> None:
        self._function, self._most, self._longest = function, most, longest

    def __missing__(self, key: str | bytes) -> _Value:
        value = self._function(key)
        if len(key) <= self._longest:
            if len(self) >= self._most:
                self.clear()
            self[key] = value
        return value
