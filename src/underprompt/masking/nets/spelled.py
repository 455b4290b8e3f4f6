"""Whole values in a text, whatever their case, accents and separators. Seen and known values both match this way.

A value is filed under its *terms*, and under its first letters, which give the lengths worth trying in a text.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate

from underprompt.core.kinds import Kind
from underprompt.core.normalise import spell_all, squeeze_all
from underprompt.core.words import Words
from underprompt.masking.hits import Hit
from underprompt.policy.treatment import Treatment

# Anything shorter is an initial or a count, and stands for nobody.
MIN_LETTERS = 3
MIN_DIGITS = 4
# Below this, other words can spell a value by chance: "a LAN" and Alan, 280.05 and the postcode 28005.
DISTINCTIVE = 8
# Ends the term of a short value that may be written as several words.
SPLIT = "+"
# Texts are read as one, since most are short. No value reaches across this, and no word is a neighbour across it.
BETWEEN_TEXTS = "\0\0"

How = tuple[Kind, Treatment]
# A start and an end in joined texts.
Found = tuple[int, int, How]
# Where some words start in the letters, and the lengths of the values that may start there.
Opening = tuple[Iterable[int], Iterable[int]]

# Half the cost of calling `Hit`.
_new_hit: Callable[[tuple[int, int, Kind, Treatment]], Hit] = partial(tuple.__new__, Hit)  # pyright: ignore
_IN_A_NUMBER = re.compile(r"\d[.,]\d")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


def terms_of(value: str, kind: Kind) -> list[str]:
    return terms_of_all([value], kind)


def terms_of_all(values: Sequence[str], kind: Kind) -> list[str]:
    terms = squeeze_all(values)
    if min(map(len, terms), default=0) < DISTINCTIVE:
        short = [pair for pair in zip(values, terms, strict=True) if len(pair[1]) < DISTINCTIVE]
        terms = [letters for letters in terms if len(letters) >= DISTINCTIVE]
        for value, letters in short:
            if len(letters) >= (MIN_DIGITS if letters.isdigit() else MIN_LETTERS):
                terms.append(letters)
                if not (value.isalpha() or value.isdigit()):
                    terms.append(letters + SPLIT)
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


def parted(texts: Sequence[str], found: Iterable[Found]) -> list[list[Hit]]:
    """What was found in `joined(texts)`, as each text's own hits."""
    hits: list[list[Hit]] = [[] for _ in texts]
    starts = [0, *accumulate([len(text) + len(BETWEEN_TEXTS) for text in texts])]
    for start, end, (kind, treatment) in found:
        offset = starts[number := bisect_right(starts, start) - 1]
        hits[number].append(_new_hit((start - offset, end - offset, kind, treatment)))
    return hits


def runs(words: Words, opened: Iterable[Opening]) -> Iterator[tuple[int, int, str]]:
    """The runs of whole words that have one of their opening's lengths: first word, word after, and term."""
    letters, starts, last = words.letters, words.starts, len(words.words)
    for places, lengths in opened:
        for at in places:
            for length in lengths:
                after = bisect_left(starts, end := at + length, 0, last)
                if starts[after] == end and length > 0:
                    first = bisect_right(starts, at, 0, after) - 1
                    is_split = length < DISTINCTIVE and after > first + 1
                    yield first, after, letters[at:end] + SPLIT if is_split else letters[at:end]


def is_by_chance(text: str, start: int, end: int, term: str) -> bool:
    """Whether it runs into the next text, or a short value's digits are part of an amount, as in 28005,50."""
    if BETWEEN_TEXTS in text[start:end]:
        return True
    if len(term.removesuffix(SPLIT)) >= DISTINCTIVE:
        return False
    return bool((start > 1 and _IN_A_NUMBER.match(text, start - 2)) or _IN_A_NUMBER.match(text, end - 1))
