"""Postcodes and floors whose shape shows an address, with no street type or label to announce it."""

import re

from underprompt.detect.people.addresses import END, LETTERED_POSTCODE, Addresses, is_known_place
from underprompt.detect.people.letters import flat_pattern
from underprompt.detect.people.phrases import RUN, Stretch, word_before
from underprompt.detect.people.streets import line_before

# With a literal first, `re` skips everything but digits.
_CANDIDATE = re.compile(
    rb"9(?<!99)(?:(?<= 9)AA|(?<=A 9)(?:A9|9999)|(?P<town>9999 A)|(?<=\(9)(?P<bracket>9999\))"
    rb"|(?<=[9,-] 9)(?P<floor>9?\.?\^ ?(?:A(?![Aa-z])|9|[id][zc])))"
)
# British and Canadian postcodes, and ZIP codes after a city and state.
_LETTERED = flat_pattern(
    rf"(?<![\w-])(?:{LETTERED_POSTCODE}|(?<=[a-z], [A-Z]{{2}} )\d{{5}}(?:-\d{{4}})?){END}"
)
# The last line of a US address, as a parcel's label prints it with no comma.
_TOWN_AND_ZIP = flat_pattern(r"\n([A-Z][A-Za-z. ]{3,30}) [A-Z]{2} (\d{5}(?:-\d{4})?) *[\r\n\0]")
_DIGITS = 5
_OPENERS = '\0\n\t,.;:-(|"'


def _before_town(flat: str, start: int) -> list[Stretch]:
    """As in "28013 Madrid", where a line or a field starts or a street ends."""
    town = RUN.match(flat, start + _DIGITS + 1)
    if not town or len(town[0]) <= 3 or flat[max(start - 2, 0) : start].rstrip(" ")[-1:] not in _OPENERS:
        return []
    postcode = start, start + _DIGITS
    is_town = is_known_place(town[0])
    if (is_town or is_known_place(town[0].partition(" ")[0])) and (street := line_before(flat, start)):
        return [street, postcode]
    return [postcode] if is_town else []


def _on_a_parcel(flat: str, start: int) -> list[Stretch]:
    line = _TOWN_AND_ZIP().match(flat, flat.rfind("\n", max(start - 40, 0), start))
    if not line or not is_known_place(line[1]):
        return []
    return [part for part in (line_before(flat, line.start(1)), line.span(2)) if part]


def read_shapes(flat: str, addresses: Addresses) -> None:
    for candidate in _CANDIDATE.finditer(addresses.unread):
        at, sort = candidate.start(), candidate.lastgroup
        if sort == "town":
            for part in _before_town(flat, at):
                addresses.add(*part)
        elif sort == "bracket":
            if len(town := word_before(flat, at - 1)) > 3 and is_known_place(town):
                addresses.add(at, at + _DIGITS)
        elif sort == "floor":
            if street := line_before(flat, at):
                addresses.add(*street)
        elif (
            (postcode := _LETTERED().search(flat, at - 6, at + 14))
            and postcode.start() <= at
            and not postcode[0].endswith(("GB", "TB", "MB"))
        ):
            addresses.add(*postcode.span())
        elif candidate.end() - at == _DIGITS:
            for part in _on_a_parcel(flat, at):
                addresses.add(*part)
