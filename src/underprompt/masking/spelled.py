"""Whole values in a text, whatever their case, accents and separators. Seen and known values both match this way.

A value is filed under its *terms*, and under its first letters, which give the lengths worth trying in a text.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, compress, count

from underprompt.core.kinds import Kind
from underprompt.core.normalise import spell_all, squeeze_all
from underprompt.core.words import Words
from underprompt.masking.hits import Hit

# Anything shorter is an initial or a count, and stands for nobody.
MIN_LETTERS = 3
MIN_DIGITS = 4
# Below this, other words can spell a value by chance: "a LAN" and Alan, 280.05 and the postcode 28005.
DISTINCTIVE = 8
# Ends the term of a short value that may be written as several words.
SPLIT = "+"
# Texts are read as one, since most are short. No value reaches across this, and no word is a neighbour across it.
BETWEEN_TEXTS = "\0\0"

_IN_A_NUMBER = re.compile(r"\d[.,]\d")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


def terms_of(value: str, kind: Kind) -> list[str]:
    return terms_of_all([value], kind)


def terms_of_all(values: Sequence[str], kind: Kind) -> list[str]:
    terms: list[str] = []
    for value, letters in zip(values, squeeze_all(values), strict=True):
        if len(letters) >= DISTINCTIVE:
            terms.append(letters)
        elif len(letters) >= (MIN_DIGITS if letters.isdigit() else MIN_LETTERS):
            is_one_word = value.isalpha() or value.isdigit()
            terms += [letters] if is_one_word else [letters, letters + SPLIT]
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


def joined(texts: Sequence[str]) -> str:
    return BETWEEN_TEXTS.join([text.replace("\0", " ") for text in texts])


def parted(texts: Sequence[str], hits: Iterable[Hit]) -> list[list[Hit]]:
    """The hits in `joined(texts)`, as each text's own."""
    found: list[list[Hit]] = [[] for _ in texts]
    starts = [0, *accumulate([len(text) + len(BETWEEN_TEXTS) for text in texts])]
    for start, end, kind, treatment in hits:
        number = bisect_right(starts, start) - 1
        found[number].append(Hit(start - starts[number], end - starts[number], kind, treatment))
    return found


def heads_of(words: Words, length: int) -> list[str]:
    """The first letters from each word on. An empty word has none."""
    letters = words.letters
    return [word and letters[at : at + length] for word, at in zip(words.words, words.starts, strict=False)]


def candidates(words: Words, lengths: Sequence[Collection[int] | None]) -> list[tuple[int, int, str]]:
    """The runs of words that have one of their first word's lengths: first word, word after, and term."""
    letters, starts = words.letters, words.starts
    ends = set(starts)
    found: list[tuple[int, int, str]] = []
    for first in compress(count(), lengths):
        at = starts[first]
        for length in lengths[first] or ():
            if (end := at + length) in ends and length > 0:
                after = bisect_left(starts, end, first)
                is_split = length < DISTINCTIVE and after > first + 1
                found.append((first, after, letters[at:end] + SPLIT if is_split else letters[at:end]))
    return found


def is_by_chance(text: str, hit: Hit, term: str) -> bool:
    """Whether it runs into the next text, or a short value's digits are part of an amount, as in 28005,50."""
    if BETWEEN_TEXTS in text[hit.start : hit.end]:
        return True
    if len(term.removesuffix(SPLIT)) >= DISTINCTIVE:
        return False
    before = hit.start > 1 and _IN_A_NUMBER.match(text, hit.start - 2)
    return bool(before or _IN_A_NUMBER.match(text, hit.end - 1))
