"""People's names and street addresses, found with no model and no language setting.

Three passes in C pick the candidates: cue words such as titles, labels and street types, postcodes and floors,
and runs of capitalised words. Python looks only at those, and never again at an address that it has read.
"""

import re

from underprompt.detect.common import Hit
from underprompt.detect.people.addresses import Addresses
from underprompt.detect.people.cues import read_cues
from underprompt.detect.people.letters import flatten
from underprompt.detect.people.phrases import ADDRESS, NAME, Stretch
from underprompt.detect.people.postcodes import read_shapes
from underprompt.detect.people.runs import read_runs

_DIGIT = ord("9")
# Markdown's "_Ana Ruiz_" would pass for part of an identifier.
_EMPHASIS = re.compile(r"_(?<!\w_)_?+[^_\n\0]{1,200}+__?+(?!\w)")


def hits_of(flat: str, names: list[Hit], addresses: list[Stretch]) -> list[Hit]:
    """In order and apart. What overlaps an address is part of it, and a space alone parts no two of a kind."""
    hits = names + [(start, end, ADDRESS) for start, end in addresses] if addresses else names
    hits.sort()
    joined: list[Hit] = []
    reach = -2
    for hit in hits:
        start, end, kind = hit
        if start > reach + 1 or (start >= reach and (flat[reach] != " " or kind is not joined[-1][2])):
            joined.append(hit)
            reach = end
        else:
            first, _, other = joined[-1]
            joined[-1] = first, (reach := max(end, reach)), kind if other is NAME else other
    return joined


def find_people(text: str) -> list[Hit]:
    """Names and addresses, in order and apart. The text has an `EDGE` at each end, and nothing crosses one."""
    flat = flatten(text)
    if "_" in flat:
        flat = _EMPHASIS.sub(lambda found: found[0].replace("_", "*"), flat)
    encoded = flat.encode()
    addresses = Addresses(flat, encoded)
    cued = read_cues(flat, encoded, addresses)
    if _DIGIT in addresses.unread:
        read_shapes(flat, addresses)
    names = read_runs(flat, cued, addresses)
    return hits_of(flat, names, addresses.hidden) if addresses.hidden or len(names) > 1 else names
