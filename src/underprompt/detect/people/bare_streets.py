"""Streets with no type to show them: capitalised words beside a number."""

import re

from underprompt.detect.people import street_words as kinds
from underprompt.detect.people.addresses import NUMBERS_BEFORE, follows_number, goes_on, is_known_place
from underprompt.detect.people.phrases import Stretch, word_after, word_before
from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.streets import (
    BEFORE_ADDRESS,
    HOUSE_AFTER,
    NUMBERED_THING,
    YEAR,
    past_the_sentence,
)


def _is_joined(word: str) -> bool:
    """ "Hauptstraße" or "Anna-Seghers-Weg", but not "Spring"."""
    proper = ROLES[word] in "USA" or ("-" in word and ROLES[word] == "G")
    return proper and len(word) > 6 and word.lower().endswith(kinds.JOINED)


def _is_doubtful(house: re.Match[str]) -> bool:
    """A year, or a number after a mark, is too weak a sign of a street."""
    return house[0][0] != " " or bool(YEAR.search(house[0]))


def _is_introduced(flat: str, start: int, roles: str, house: re.Match[str]) -> bool:
    """Many languages drop the street's type: "en Joaquín Suárez 2906", "to Plzeňská 70"."""
    before, after = word_before(flat, start), word_after(flat, house.end())
    if _is_doubtful(house) or (after and ROLES[after] not in "fp") or roles[-1] not in "GSU" or "f" in roles:
        return False
    if len(roles) == 1:
        return before in BEFORE_ADDRESS and roles != "G" and house.start() - start > 6
    return before in BEFORE_ADDRESS


def street_at_run(flat: str, start: int, end: int, roles: str) -> Stretch | None:
    """A street with no separate type: capitalised words beside a number."""
    words = flat[start:end]
    if house := HOUSE_AFTER().match(flat, end):
        if _is_joined(last := words.rpartition(" ")[2]):
            return end - len(last), house.end()
        if NUMBERED_THING().search(flat, start, end := house.end()):
            return None
    numbers = follows_number(flat, start) and NUMBERS_BEFORE().search(flat, start - 20, start)
    if numbers and not house and is_known_place(words):
        return None
    if (house or numbers) and goes_on(flat, end):
        return past_the_sentence(flat, start, start + len(words)), end
    if numbers:
        introduced = word_before(flat, numbers.start()) in ("at", "to") and len(roles) + bool(house) > 1
        return (start, end) if introduced and roles[0] in "GSU" else None
    return (start, end) if house and _is_introduced(flat, start, roles, house) else None


def street_at_place(flat: str, start: int, end: int) -> Stretch | None:
    """Words that are known to be a place, with the house number after them."""
    house = HOUSE_AFTER().match(flat, end)
    if not house or _is_doubtful(house) or flat[start].islower() or is_known_place(flat[start:end]):
        return None
    return start, house.end()
