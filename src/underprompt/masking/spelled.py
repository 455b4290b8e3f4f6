"""Whole values in a text, whatever their case, accents and separators. Seen and known values both match this way.

A value is filed under its *terms*, and under its first letters, which give the lengths worth trying in a text.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection
from itertools import compress, count

from underprompt.core.kinds import Kind
from underprompt.core.normalise import speller, squeeze
from underprompt.core.words import Words
from underprompt.masking.hits import Hit

# Anything shorter is an initial or a count, and stands for nobody.
MIN_LETTERS = 3
MIN_DIGITS = 4
# Below this, other words can spell a value by chance: "a LAN" and Alan, 280.05 and the postcode 28005.
DISTINCTIVE = 8
# Ends the term of a short value that may be written as several words.
SPLIT = "+"

_IN_A_NUMBER = re.compile(r"\d[.,]\d")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")

# A negative length says to ask again with that many letters.
Lengths = Callable[[str], Collection[int] | None]


def terms_of(value: str, kind: Kind) -> list[str]:
    letters = squeeze(value)
    if len(letters) < DISTINCTIVE:
        if len(letters) < (MIN_DIGITS if letters.isdigit() else MIN_LETTERS):
            return []
        is_one_word = value.isalpha() or value.isdigit()
        terms = [letters] if is_one_word else [letters, letters + SPLIT]
    else:
        terms = [letters]
    if kind is Kind.PHONE and len(national := speller(kind)(value)) >= MIN_DIGITS:
        terms += [national, "0" + national]
        if len(national) < DISTINCTIVE:
            terms.append(national + SPLIT)
    elif kind is Kind.BIRTH_DATE and (date := _ISO_DATE.match(value)):
        year, month, day = date.groups()
        terms += [year + month + day, day + month + year, month + day + year]
    return terms


def candidates(words: Words, lengths_of: Lengths, head: int) -> list[tuple[int, int, str]]:
    """The runs of words that start as some value does and are as long: first word, word after, and term."""
    letters, starts, each_word = words.letters, words.starts, words.words
    lengths = list(map(lengths_of, [letters[at : at + head] for at in starts]))
    found: list[tuple[int, int, str]] = []
    for first in compress(count(), lengths):
        if not each_word[first]:
            continue
        at, worth_trying = starts[first], [*(lengths[first] or ())]
        for length in worth_trying:
            if length < 0:
                if longer := lengths_of(letters[at : at - length]):
                    worth_trying += [each for each in longer if each > 0]
            elif (end := at + length) <= len(letters) and starts[
                after := bisect_left(starts, end, first)
            ] == end:
                is_split = length < DISTINCTIVE and after > first + 1
                found.append((first, after, letters[at:end] + SPLIT if is_split else letters[at:end]))
    return found


def is_by_chance(text: str, hit: Hit, term: str) -> bool:
    """Whether a short value's digits are only part of an amount, as in 1.28005 or 28005,50."""
    if len(term.removesuffix(SPLIT)) >= DISTINCTIVE:
        return False
    before = hit.start > 1 and _IN_A_NUMBER.match(text, hit.start - 2)
    return bool(before or _IN_A_NUMBER.match(text, hit.end - 1))
