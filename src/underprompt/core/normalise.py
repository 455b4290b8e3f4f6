"""One spelling for a value, whatever its case, accents and separators."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from underprompt.core.kinds import Kind

# Letters that Unicode doesn't decompose, as people type them on a plain keyboard.
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_ASCII_SEPARATORS = bytes(code for code in range(128) if not chr(code).isalnum())
_SEPARATORS = re.compile(r"[\W_]+")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_NORTH_AMERICAN = re.compile(r"1[ .(-]+\d{3}\D*\d{3}\D?\d{4}$")
_COUNTRY_CODE = re.compile(r"[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3}")


class _Folded(dict[int, str]):
    """A `str.translate` table that fills itself in as characters are met."""

    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        kept = (part for part in parts if unicodedata.category(part) not in ("Mn", "Cf"))
        self[code] = folded = "".join(_PLAIN_LETTERS.get(part, part) for part in kept)
        return folded


_FOLDED = _Folded()


def fold(text: str) -> str:
    """Lower case, with no accents or invisible marks. The length may change."""
    return text.lower() if text.isascii() else text.translate(_FOLDED)


def squeeze(text: str) -> str:
    """The folded letters and digits alone."""
    plain = text.encode("utf-8", "surrogatepass").lower().translate(None, _ASCII_SEPARATORS)
    letters = plain.decode("utf-8", "surrogatepass")
    return letters if letters.isascii() else _NON_ASCII.sub(_squeezed_run, letters)


def _squeezed_run(run: re.Match[str]) -> str:
    return _SEPARATORS.sub("", run[0].translate(_FOLDED))


# `squeeze` as a table for Latin-1, which keeps NUL. A character that gives more than one letter stays as it is.
_LATIN = [squeeze(chr(code)).encode() for code in range(256)]
_LATIN_LETTERS = bytes(letters[0] if len(letters) == 1 else code for code, letters in enumerate(_LATIN))
_LATIN_SEPARATORS = bytes(code for code, letters in enumerate(_LATIN) if code and not letters)
_ASCII = bytes(range(128))
_FEW_CHARACTERS = 64


def squeeze_all(texts: Sequence[str]) -> list[str]:
    """`squeeze` for each text, and for most columns in one pass."""
    joined = "\0".join(texts)
    latin = joined.encode("latin-1", "ignore")
    letters = latin.translate(_LATIN_LETTERS, _LATIN_SEPARATORS)
    if len(latin) < len(joined) or not letters.isascii():
        # A euro sign or a ß is no reason to take the texts one by one.
        others = set(joined.encode(errors="ignore").translate(None, _ASCII).decode())
        if len(others) > _FEW_CHARACTERS or not squeeze("".join(others)).isascii():
            return list(map(squeeze, texts))
        for other in others:
            if len(plain := squeeze(other)) > (other <= "\xff"):
                joined = joined.replace(other, plain)
        letters = joined.encode("latin-1", "ignore").translate(_LATIN_LETTERS, _LATIN_SEPARATORS)
    if letters.isascii() and letters.count(0) == len(texts) - 1:
        return letters.decode().split("\0")
    return list(map(squeeze, texts))


def _national_number(phone: str, digits: str | None = None) -> str:
    digits = digits or squeeze(phone)
    if phone.lstrip(" (").startswith(("+", "＋", "00")):
        digits = digits.lstrip("0")
        if country := _COUNTRY_CODE.match(digits):
            digits = digits[country.end() :]
    elif _NORTH_AMERICAN.match(phone):
        digits = digits[1:]
    return digits.lstrip("0") or digits


def _trimmed(text: str) -> str:
    return fold(text).strip()


# Separators carry meaning in these: ana.b@x.es is not anab@x.es, nor 1.11.1.1 11.1.1.1.
_SPELLINGS: dict[Kind, Callable[[str], str]] = {
    Kind.EMAIL: _trimmed,
    Kind.IP: _trimmed,
    Kind.VALUE: _trimmed,
    Kind.PHONE: _national_number,
}


def speller(kind: Kind) -> Callable[[str], str]:
    """The function that gives every spelling of one value of this kind the same text."""
    return _SPELLINGS.get(kind, squeeze)


def spell_all(kind: Kind, values: Sequence[str]) -> list[str]:
    """`speller(kind)` for each value."""
    if kind is Kind.PHONE:
        return list(map(_national_number, values, squeeze_all(values)))
    return list(map(_SPELLINGS[kind], values)) if kind in _SPELLINGS else squeeze_all(values)
