"""One search for all the words that announce a value. The detectors behind them run only where one stands."""

from collections.abc import Callable
from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from underprompt.core.kinds import Kind
from underprompt.detect import birth_dates, emails, fields, ibans, secrets
from underprompt.detect.common import LOWER, Hit, byte_table

# Takes the text, its lower-case twin and where a stem starts. Returns how far it has read.
_Reader = Callable[[str, str, int, list[Hit]], int]

_READERS: dict[Kind | None, tuple[str, _Reader]] = {
    None: (fields.STEMS, fields.read_named_value),  # for any kind
    Kind.IBAN: (ibans.STEMS, ibans.read_account),
    Kind.EMAIL: (emails.STEMS, emails.read_spelled_email),
    Kind.BIRTH_DATE: (birth_dates.STEMS, birth_dates.read_birth_date),
    Kind.SECRET: (secrets.STEMS, secrets.read_secret),
}
# Stems are written for this form of the text, in which "pin " can't be found in "shipping".
# The library searches four times as fast, with SIMD, if there are at most 64 stems and none is under 4 bytes.
# So it reads "v" as "c", which gives cvv and cvc the same stems.
_LETTERS = LOWER.translate(byte_table(lambda char: char if char.isalpha() else " ")).replace(b"v", b"c")


class _Cues:
    def __init__(self, kinds: frozenset[Kind]) -> None:
        readers = {
            stem.encode().translate(_LETTERS): reader
            for kind, (stems, reader) in _READERS.items()
            if kind is None or kind in kinds
            for stem in stems.split("|")
        }
        self._readers = list(readers.values())
        automaton = BytesAhoCorasick(list(readers), MatchKind.LeftmostFirst, Implementation.DFA)
        self._search = automaton.find_matches_as_indexes

    def find(self, text: str, raw: bytes, hits: list[Hit]) -> None:
        if stems := self._search(raw.translate(_LETTERS)):
            lower = raw.translate(LOWER).decode("latin-1")
            done: dict[_Reader, int] = {}
            for stem, start, _ in stems:
                reader = self._readers[stem]
                if start >= done.get(reader, 0):
                    done[reader] = reader(text, lower, start, hits)


cues_for = cache(_Cues)
