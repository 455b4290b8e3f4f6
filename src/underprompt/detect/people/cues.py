"""The words that announce a name or an address: titles, labels, street types and lower-case given names."""

from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation

from underprompt.detect.common import byte_table
from underprompt.detect.people import lexicon
from underprompt.detect.people.introduced import NAME_CUES, introduced_name, lower_case_name
from underprompt.detect.people.phrases import Stretch
from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.streets import STREET_READERS

_CUES = [
    (cue, STREET_READERS.get(cue, ()), cue in NAME_CUES) for cue in sorted({*NAME_CUES, *STREET_READERS})
]
_LETTERS = byte_table(lambda char: char if char.isascii() and char.isalpha() else " ")


@cache
def _cue_search() -> BytesAhoCorasick:
    return BytesAhoCorasick([f" {cue} ".encode() for cue, _, _ in _CUES], implementation=Implementation.DFA)


@cache
def _given_names() -> set[bytes]:
    return set(lexicon.given_names()).difference(map(str.encode, NAME_CUES))


def read_cues(flat: str, encoded: bytes, names: list[Stretch], streets: list[Stretch]) -> None:
    # The space in front shifts every offset by one, so a match starts where its word does in `flat`.
    letters = b" %s " % encoded.translate(_LETTERS)
    for index, start, end in _cue_search().find_matches_as_indexes(letters.lower(), overlapping=True):
        cue, readers, introduces_name = _CUES[index]
        for reader in readers:
            if street := reader(flat, start, end - 2, cue):
                streets.append(street)
                break
        else:
            if introduces_name and (name := introduced_name(flat, start, end - 2, cue)):
                names.append(name)
    given, end = _given_names(), 0
    for word in filter(given.__contains__, letters.split()):
        if ROLES[word.decode()] not in "Gg":
            given.discard(word)  # It opens no name anywhere. Sorting the list out at the start would be slow.
            continue
        start = letters.find(b" %s " % word, end)
        end = start + len(word)
        if name := lower_case_name(flat, start, end):
            names.append(name)
