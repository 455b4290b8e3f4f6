"""People's names and street addresses, found with no model and no language setting.

Two passes in C pick the candidates: runs of capitalised words, and cue words such as titles, labels and
street types. Python looks only at those.
"""

import re
from bisect import bisect
from functools import cache

from underprompt.core.kinds import Kind, Span
from underprompt.detect.people import lexicon
from underprompt.detect.people.addresses import whole_address
from underprompt.detect.people.introduced import NAME_CUES, introduced_name, lower_case_name
from underprompt.detect.people.letters import flatten
from underprompt.detect.people.names import names_in, repeated_names
from underprompt.detect.people.phrases import RUN, Phrase, Stretch
from underprompt.detect.people.roles import DULL
from underprompt.detect.people.streets import ADDRESS_CUES, shaped_postcodes, street_at_cue, street_at_run

_has_digit = re.compile(r"\d").search
_LOWER_LETTERS = bytes(code | 32 if bytes([code]).isalpha() else 32 for code in range(256))


@cache
def _cues() -> frozenset[bytes]:
    return frozenset([*lexicon.given_names(), *map(str.encode, NAME_CUES | ADDRESS_CUES)])


def _joined(flat: str, stretches: list[Stretch]) -> list[Stretch]:
    """In order, and as one where they overlap or only a space parts them."""
    if len(stretches) < 2:
        return stretches
    joined: list[Stretch] = []
    for start, end in sorted(stretches):
        if not joined or start > joined[-1][1] + (flat[start - 1] == " "):
            joined.append((start, end))
        elif end > joined[-1][1]:
            joined[-1] = joined[-1][0], end
    return joined


def _at_cues(flat: str, encoded: bytes, names: list[Stretch], streets: list[Stretch]) -> None:
    letters = b" %s " % encoded.translate(_LOWER_LETTERS)
    end = 0
    for word in filter(_cues().__contains__, letters.split()):
        start = letters.find(b" %s " % word, end)
        end = start + len(word)
        cue = word.decode()
        if cue in ADDRESS_CUES and (street := street_at_cue(flat, start, end, cue)):
            streets.append(street)
        elif cue in NAME_CUES:
            if name := introduced_name(flat, start, end, cue):
                names.append(name)
        elif flat[start] >= "a" and (name := lower_case_name(flat, start, end)):
            names.append(name)


def _outside(flat: str, names: list[Stretch], taken: list[Stretch]) -> list[Stretch]:
    """What is left of each name once the addresses are taken out."""
    left: list[Stretch] = []
    for start, end in names:
        index = max(bisect(taken, (start, start)) - 1, 0)
        while start < end:
            taken_start, taken_end = taken[index] if index < len(taken) else (end, end)
            rest = flat[start : min(taken_start, end)]
            if kept := rest.strip(" ,."):
                start += rest.index(kept)
                left.append((start, start + len(kept)))
            start, index = max(start, taken_end), index + 1
    return left


def spans_of(flat: str, names: list[Stretch], addresses: list[Stretch], places: list[Stretch]) -> list[Span]:
    """In order and apart: an address, or a place in one, wins over a name."""
    names = _outside(flat, _joined(flat, names), _joined(flat, addresses + places))
    spans = [Span(start, end, Kind.ADDRESS) for start, end in _joined(flat, addresses)]
    return sorted(spans + [Span(start, end, Kind.NAME) for start, end in names])


def find_people(text: str) -> list[Span]:
    """Names and addresses, in order and apart. No span or context crosses a NUL."""
    flat = flatten(text)
    encoded = flat.encode()
    names: list[Stretch] = []
    streets = list(shaped_postcodes(flat, encoded))
    _at_cues(flat, encoded, names, streets)
    name_end = 0
    runs = list(RUN.finditer(flat))
    for run in runs:
        words = run[0]
        if words in DULL or DULL.issuperset(words.split(" ")):
            continue
        start, end = run.span()
        phrase = Phrase(flat, start, end)
        beside = flat[max(start - 3, 0) : start] + flat[end : end + 7]
        if (
            _has_digit(beside)
            and phrase.roles.strip("wrsfpOcPThI")
            and (street := street_at_run(flat, start, end, phrase.roles))
        ):
            streets.append(street)
        for name in names_in(flat, phrase, name_end):
            names.append(name)
            name_end = name[1]
    if names:
        names += list(repeated_names(flat, names, runs))
    if not streets:
        return [Span(start, end, Kind.NAME) for start, end in _joined(flat, names)] if names else []
    hidden: list[Stretch] = []
    places: list[Stretch] = []
    for street in _joined(flat, streets):
        parts, visible = whole_address(flat, *street)
        hidden += parts
        places += visible
    return spans_of(flat, names, hidden, places)
