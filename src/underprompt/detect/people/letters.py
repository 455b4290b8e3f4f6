"""Any text as ASCII of the same length and case, so that offsets hold and patterns stay small."""

import codecs
import re
from functools import partial
from itertools import groupby

from underprompt.core.normalise import fold
from underprompt.detect.common import lazy

# For patterns over flattened text: with this flag, each test of a character class is quicker.
flat_pattern = partial(lazy, flags=re.ASCII)


def any_case(words: str) -> str:
    """A pattern for these spellings. `re` passes over a branch by its first letter, but not under `(?i)`."""
    groups = groupby(sorted(words.split(), key=lambda word: (word[0], -len(word))), key=lambda word: word[0])
    branches = (
        f"[{first}{first.upper()}](?i:{'|'.join(word[1:] for word in group)})" for first, group in groups
    )
    return f"(?:{'|'.join(branches)})"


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


def _beyond_latin_1(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return error.object[error.start : error.end].translate(_PLAIN), error.end


# The encoder passes over Latin-1 many times faster than a regex or `str.translate` would.
codecs.register_error(__name__, _beyond_latin_1)


def flatten(text: str) -> str:
    return text if text.isascii() else text.encode("latin-1", __name__).translate(_LATIN_1).decode()
