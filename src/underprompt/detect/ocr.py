"""Putting back the digits that OCR read as letters."""

import re

from underprompt.detect.common import lazy
from underprompt.detect.ibans import LENGTHS

_DIGITS = str.maketrans("OoIl|SB", "0011158")

# S and B are taken for digits only between digits, since a DNI may end in either.
_DOUBTFUL = lazy(r"[0-9OoIl]++(?>[SB|][0-9OoIl]++)*+")


def with_digits_restored(text: str) -> str:
    """A text of the same length, with O, l and the like turned into digits where they stand among digits."""

    def restore(run: re.Match[str]) -> str:
        start, end = run.span()
        if not any(map(str.isdigit, run[0])):
            # A whole group may have been misread, as in "2100 OOOO 4502".
            between_digits = text[start - 2].isdigit() and text[start - 1] in " -" and not text[end].isalpha()
            return run[0].translate(_DIGITS) if between_digits and end - start > 1 else run[0]
        # The I of FI21 and the O of NO93 belong to the IBAN's country.
        kept = int(
            text[start - 1 : start + 1].lower().encode(errors="replace") in LENGTHS and run[0][0].isupper()
        )
        return run[0][:kept] + run[0][kept:].translate(_DIGITS)

    return _DOUBTFUL().sub(restore, text)
