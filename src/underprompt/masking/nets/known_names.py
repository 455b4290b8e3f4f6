"""When a word of a known name counts as one. Three surnames in ten are also ordinary words."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache

from underprompt.core.words import Words
from underprompt.detect import kind_of_label
from underprompt.detect.people.lexicon import CITY, COUNTRY, EVERYDAY, USUAL_GIVEN, USUAL_SURNAME, WORD
from underprompt.detect.people.words import (
    CALENDAR_WORDS,
    FUNCTION_WORDS,
    LEGAL_FORMS,
    PARTICLES,
    TITLES,
    describe,
    word_set,
)
from underprompt.masking.nets.spelled import BETWEEN_TEXTS

# The particles that are hardly ever a name themselves, as Ben and Van are.
_JOINERS = word_set("de del la las los el da das do dos di du")
_AROUND_A_NAME = _JOINERS | TITLES | LEGAL_FORMS | word_set("the of and")
_NOT_ALONE = CALENDAR_WORDS | FUNCTION_WORDS | _AROUND_A_NAME
_GREETINGS = word_set("hi hello hey dear thanks cheers regards sincerely birthday hola gracias saludos")
# What follows a sentence's subject, and not an order such as "Mark it paid".
_DID_SOMETHING = re.compile(
    r"['’]s\b| (?:\w+(?:ed|ó)|is|was|has|had|will|said|says|wants|needs|reports|owes|paid"
    r"|ha|es|está|dice|dijo|quiere|tiene|debe)\b"
)
_NOTHING_MORE = re.compile(r"[^\w\0]{0,12}(?:\0|\Z)")
_PAIR_REACH = 4
# Counted in separators and words.
_LONGEST_GAP = 12
_PARTS_TWO_NAMES = re.compile(r"[()\[\]{}<>;:|!?&\0]|\s[-–—/]|[-–—/]\s")
_OPENS_A_SENTENCE = frozenset('.!?¿¡\n\r"“«•*-—>#|')


class Sign(Enum):
    """What a word needs, on its own, to be taken for a name."""

    NOTHING = auto()
    CAPITAL = auto()
    TITLE = auto()


def name_words(name: str) -> list[str]:
    """Less initials, titles and particles, unless the name has nothing else."""
    words = [word for word in Words(name).words if len(word) > 1 and not word.isdigit()]
    return [word for word in words if word not in _AROUND_A_NAME] or words


def pair(one: str, other: str) -> str:
    """The term for two words of one record's name, in either order."""
    return f"{one} {other}" if one < other else f"{other} {one}"


def pairs(length: int) -> Iterator[tuple[int, int]]:
    return ((i, j) for i in range(length) for j in range(i + 1, min(i + 1 + _PAIR_REACH, length)))


def neighbours(words: Words, named: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The known words that have only initials and particles between them."""
    all_words, is_named = words.words, set(named)
    for first in named:
        for last in range(first + 1, min(first + _LONGEST_GAP, len(all_words))):
            word = all_words[last]
            if last in is_named and not _PARTS_TWO_NAMES.search(words.text, *words.span(first, last + 1)):
                yield first, last
            if len(word) > 1 and word not in PARTICLES:
                break


@lru_cache(maxsize=16_384)
def sign_needed(word: str) -> Sign:
    flags = describe(word)
    is_usual = flags & (USUAL_GIVEN | USUAL_SURNAME)
    if word in _NOT_ALONE or (flags & (CITY | COUNTRY) and not is_usual) or kind_of_label(word):
        return Sign.TITLE
    if len(word) < 3 or word in PARTICLES or (flags & WORD and (flags & EVERYDAY or not is_usual)):
        return Sign.CAPITAL
    return Sign.NOTHING


def counts_alone(words: Words, index: int) -> bool:
    needed = sign_needed(words.words[index])
    if needed is Sign.NOTHING:
        return True
    text, (start, end) = words.text, words.span(index, index + 1)
    is_first_name = text[start:end].istitle() and describe(words.words[index]) & USUAL_GIVEN
    if is_first_name and needed is Sign.CAPITAL and _DID_SOMETHING.match(text, end):
        return True
    before = word_before(words, index)
    if before is None:
        return needed is Sign.CAPITAL and _is_a_one_word_reply(words, index)
    before_start, before_end = words.span(before, before + 1)
    gap, is_capital = text[before_end:start], text[start].isupper()
    if words.words[before] in TITLES and gap.strip() in ("", "."):
        return is_capital or (needed is Sign.CAPITAL and text[before_start].islower())
    if is_first_name and words.words[before] in _GREETINGS:
        return True
    if needed is Sign.TITLE or not is_capital or not _OPENS_A_SENTENCE.isdisjoint(gap):
        return False
    # Among capitals, a capital says nothing.
    return not (text[start:end].isupper() and (end - start < 3 or text[before_start:before_end].isupper()))


def _is_a_one_word_reply(words: Words, index: int) -> bool:
    """As to "Which customer?". The word is a usual name, and no other word follows it in its text."""
    flags, (start, end) = describe(words.words[index]), words.span(index, index + 1)
    is_surname = flags & USUAL_SURNAME and (words.text[start].isupper() or not flags & EVERYDAY)
    return bool((flags & USUAL_GIVEN or is_surname) and _NOTHING_MORE.match(words.text, end))


def word_before(words: Words, index: int) -> int | None:
    at = next((at for at in range(index - 1, max(index - _LONGEST_GAP, -1), -1) if words.words[at]), None)
    return None if at is None or BETWEEN_TEXTS in words.text[slice(*words.span(at, index + 1))] else at
