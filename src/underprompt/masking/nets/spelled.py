"""Whole values in a text, whatever their case, accents and separators. Seen and known values both match this way.

A value is filed under its *terms*, and under its first letters, which give the lengths worth trying in a text.
"""

import re
from collections.abc import Sequence

from underprompt.core.kinds import Kind
from underprompt.core.normalise import spell_all, squeeze_all

# How many of its first letters a value is filed under.
HEAD = 4
# Anything shorter is an initial or a count, and stands for nobody.
MIN_LETTERS = 3
MIN_DIGITS = 4
# Below this, other words can spell a value by chance: "a LAN" and Alan, 280.05 and the postcode 28005.
DISTINCTIVE = 8
# Ends the term of a short value that may be written as several words.
SPLIT = "+"
# No value reaches across this, and no word is a neighbour across it.
BETWEEN_TEXTS = "\0\0"

_IN_A_NUMBER = re.compile(r"\d[.,]\d")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


def terms_of(value: str, kind: Kind) -> list[str]:
    return terms_of_all([value], kind)


def terms_of_all(values: Sequence[str], kind: Kind) -> list[str]:
    terms = squeeze_all(values)
    if min(map(len, terms), default=0) < DISTINCTIVE:
        several = [
            letters
            for value, letters in zip(values, terms, strict=True)
            if not value.isalpha() and len(letters) < DISTINCTIVE and not value.isdigit()
        ]
        terms = _long_enough(terms) + [letters + SPLIT for letters in _long_enough(several)]
    if kind is Kind.PHONE:
        for national in spell_all(kind, values):
            if len(national) >= MIN_DIGITS:
                terms += [national, "0" + national]
                if len(national) < DISTINCTIVE:
                    terms.append(national + SPLIT)
    elif kind is Kind.BIRTH_DATE:
        for date in filter(None, map(_ISO_DATE.match, values)):
            year, month, day = date.groups()
            terms += [year + month + day, day + month + year, month + day + year]
    return terms


def _long_enough(terms: list[str]) -> list[str]:
    return [
        term for term in terms if len(term) >= MIN_DIGITS or (len(term) >= MIN_LETTERS and not term.isdigit())
    ]


def is_by_chance(text: str, start: int, end: int, term: str) -> bool:
    """Whether it runs into the next text, or a short value's digits are part of an amount, as in 28005,50."""
    if BETWEEN_TEXTS in text[start:end]:
        return True
    if term.isalpha() or len(term.removesuffix(SPLIT)) >= DISTINCTIVE:
        return False
    return bool((start > 1 and _IN_A_NUMBER.match(text, start - 2)) or _IN_A_NUMBER.match(text, end - 1))
