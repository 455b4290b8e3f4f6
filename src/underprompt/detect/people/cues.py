"""The words that announce a name or an address: titles, labels, street types and lower-case given names."""

from collections.abc import Callable
from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation

from underprompt.detect.common import byte_table
from underprompt.detect.people import lexicon
from underprompt.detect.people.addresses import Addresses
from underprompt.detect.people.introduced import NAME_READERS, lower_case_name
from underprompt.detect.people.phrases import Stretch
from underprompt.detect.people.streets import STREET_READERS

_CUES = [
    (cue, STREET_READERS.get(cue, ()), NAME_READERS.get(cue))
    for cue in sorted({*NAME_READERS, *STREET_READERS})
]
_FIRST_GIVEN_NAME = len(_CUES)
# A long text's matches, all at once, would set off the garbage collector.
_BLOCK = 4096
_LETTERS = byte_table(lambda char: char.lower() if char.isascii() and char.isalpha() else " ")


@cache
def _search() -> Callable[[bytes, bool], list[tuple[int, int, int]]]:
    words = [f" {cue} ".encode() for cue, _, _ in _CUES] + lexicon.given_names()
    # A DFA of this size searches no faster, and takes twice as long to build.
    return BytesAhoCorasick(words, implementation=Implementation.ContiguousNFA).find_matches_as_indexes


def read_cues(flat: str, encoded: bytes, addresses: Addresses) -> list[Stretch]:
    """Adds the addresses, and returns the names."""
    names: list[Stretch] = []
    letters = encoded.translate(_LETTERS)
    street_end = last = 0
    while last < len(letters) - 1:
        # Two blocks share the space between them, so no word is cut.
        base, last = last, letters.find(b" ", last + _BLOCK) % len(letters)
        for index, start, end in _search()(letters[base : last + 1], True):
            start, end = base + start + 1, base + end - 1
            if start < street_end:
                continue
            if index >= _FIRST_GIVEN_NAME:
                if flat[start] > "Z" and (name := lower_case_name(flat, start, end)):
                    names.append(name)
                continue
            cue, street_readers, name_reader = _CUES[index]
            for reader in street_readers:
                if street := reader(flat, start, end, cue):
                    reach = addresses.add(*street)
                    if street[0] <= start:  # After a mere label, the street's own type may show more of it.
                        street_end = reach
                    break
            else:
                if name_reader and (name := name_reader(flat, start, end, cue)):
                    names.append(name)
    return names
