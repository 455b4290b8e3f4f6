"""The words that announce a name or an address: titles, labels, street types and lower-case given names."""

from collections.abc import Callable, Iterable, Iterator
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
# Its matches stay in the processor's cache, where those of a whole long text would not.
_BLOCK = 16 * 1024
_Match = tuple[int, int, int]
_LETTERS = byte_table(lambda char: char.lower() if char.isascii() and char.isalpha() else " ")


@cache
def _search() -> Callable[[bytes, bool], list[_Match]]:
    words = [f" {cue} ".encode() for cue, _, _ in _CUES] + lexicon.given_names()
    # A DFA searches a little faster, but takes twice as long to build.
    return BytesAhoCorasick(words, implementation=Implementation.ContiguousNFA).find_matches_as_indexes


def _in_blocks(letters: bytes) -> Iterator[_Match]:
    """Two blocks share the space between them, so no word is cut."""
    base = 0
    while base < len(letters) - 1:
        last = letters.find(b" ", base + _BLOCK) % len(letters)
        for index, start, end in _search()(letters[base : last + 1], True):
            yield index, base + start, base + end
        base = last


def _matches(encoded: bytes) -> Iterable[_Match]:
    # The space in front shifts every offset by one, so a match starts where its word does in the text.
    letters = b" %s " % encoded.translate(_LETTERS)
    return _search()(letters, True) if len(letters) <= _BLOCK else _in_blocks(letters)


def read_cues(flat: str, encoded: bytes, addresses: Addresses) -> list[Stretch]:
    """Adds the addresses, and returns the names."""
    names: list[Stretch] = []
    street_end = 0
    for index, start, end in _matches(encoded):
        if start < street_end:
            continue
        if index >= _FIRST_GIVEN_NAME:
            if flat[start] > "Z" and (name := lower_case_name(flat, start, end - 2)):
                names.append(name)
            continue
        cue, street_readers, name_reader = _CUES[index]
        for reader in street_readers:
            if street := reader(flat, start, end - 2, cue):
                reach = addresses.add(*street)
                if street[0] <= start:  # After a mere label, the street's own type may show more of it.
                    street_end = reach
                break
        else:
            if name_reader and (name := name_reader(flat, start, end - 2, cue)):
                names.append(name)
    return names
