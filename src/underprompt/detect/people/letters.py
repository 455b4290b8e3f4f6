"""Any text as ASCII of the same length and case, so that offsets hold and patterns stay small."""

import re
from functools import partial

from underprompt.core.normalise import fold
from underprompt.detect.common import lazy

# For patterns over flattened text: with this flag, each test of a character class is quicker.
flat_pattern = partial(lazy, flags=re.ASCII)

_BEYOND_LATIN_1 = re.compile("[^\x00-\xff]+")
_MARKS = {
    **dict.fromkeys("’‘´ʼ", "'"),
    **dict.fromkeys("“”«»", '"'),
    **dict.fromkeys("‐‑–", "-"),
    **dict.fromkeys("\u2028\u2029", "\n"),
    # The ordinal signs of "3º 2ª" and "nº" become one mark that no word holds.
    **dict.fromkeys("ºª°", "^"),
}


class _Plain(dict[int, str]):
    """A `str.translate` table that fills itself in as characters are met."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        if code < 128:
            plain = char
        elif char in _MARKS:
            plain = _MARKS[char]
        elif char.isalpha() and char.upper() != char.lower():
            base = fold(char)[:1]
            base = base if base.isascii() and base.isalpha() else "x"
            plain = base if char.islower() else base.upper()
        else:
            plain = " " if char.isspace() else "~"
        if code < 0x10000:
            self[code] = plain
        return plain


_PLAIN = _Plain()
_LATIN_1 = "".join(_PLAIN[code] for code in range(256)).encode()


def _plain_match(match: re.Match[str]) -> str:
    return match[0].translate(_PLAIN)


def flatten(text: str) -> str:
    if text.isascii():
        return text
    try:
        latin = text.encode("latin-1")
    except UnicodeEncodeError:
        latin = _BEYOND_LATIN_1.sub(_plain_match, text).encode("latin-1")
    return latin.translate(_LATIN_1).decode()
