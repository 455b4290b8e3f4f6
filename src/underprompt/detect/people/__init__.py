"""People's names and street addresses, found with no model and no language setting.

Three passes in C pick the candidates: postcodes and floors, cue words such as titles, labels and street types,
and runs of capitalised words. Python looks only at those.
"""

from bisect import bisect

from underprompt.core.kinds import Kind
from underprompt.detect.common import Hit
from underprompt.detect.people.addresses import whole_address
from underprompt.detect.people.cues import read_cues
from underprompt.detect.people.letters import flatten
from underprompt.detect.people.phrases import Stretch
from underprompt.detect.people.postcodes import shaped_addresses
from underprompt.detect.people.runs import read_runs

# Reaching a member through its enum is slow, and this is the hot path.
_NAME, _ADDRESS = Kind.NAME, Kind.ADDRESS


def _joined(flat: str, stretches: list[Stretch]) -> list[Stretch]:
    """In order, and as one where they overlap or only a space parts them."""
    if len(stretches) < 2:
        return stretches
    joined: list[Stretch] = []
    reach = -2
    for stretch in sorted(stretches):
        start, end = stretch
        if start > reach + 1 or (start > reach and flat[reach] != " "):
            joined.append(stretch)
            reach = end
        elif end > reach:
            joined[-1] = joined[-1][0], (reach := end)
    return joined


def _outside(flat: str, names: list[Stretch], taken: list[Stretch]) -> list[Stretch]:
    """What is left of each name once the addresses are taken out."""
    left: list[Stretch] = []
    for start, end in names:
        last = bisect(taken, (end,))
        if not last or taken[last - 1][1] <= start:
            left.append((start, end))
            continue
        index = max(bisect(taken, (start, start)) - 1, 0)
        while start < end:
            taken_start, taken_end = taken[index] if index < len(taken) else (end, end)
            rest = flat[start : min(taken_start, end)]
            if kept := rest.strip(" ,."):
                start += rest.index(kept)
                left.append((start, start + len(kept)))
            start, index = max(start, taken_end), index + 1
    return left


def spans_of(flat: str, names: list[Stretch], addresses: list[Stretch], places: list[Stretch]) -> list[Hit]:
    """In order and apart: an address, or a place in one, wins over a name."""
    addresses = _joined(flat, addresses)
    names = _outside(flat, _joined(flat, names), _joined(flat, addresses + places) if places else addresses)
    hits: list[Hit] = [(start, end, _ADDRESS) for start, end in addresses]
    return sorted(hits + [(start, end, _NAME) for start, end in names])


def find_people(text: str) -> list[Hit]:
    """Names and addresses, in order and apart. No span or context crosses a NUL."""
    flat = flatten(text)
    encoded = flat.encode()
    names: list[Stretch] = []
    streets = shaped_addresses(flat, encoded)
    read_cues(flat, encoded, names, streets)
    read_runs(flat, names, streets)
    if not streets:
        return [(start, end, _NAME) for start, end in _joined(flat, names)] if names else []
    hidden: list[Stretch] = []
    places: list[Stretch] = []
    parts: list[Stretch] = []
    for street in _joined(flat, streets):
        if any(start <= street[0] and street[1] <= end for start, end in parts):
            continue  # The flat or postcode of the address before.
        parts, visible = whole_address(flat, *street)
        hidden += parts
        places += visible
    return spans_of(flat, names, hidden, places)
