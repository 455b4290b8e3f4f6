"""Everything with digits in it. One pass finds the runs; shape, checksum and label then decide."""

import re

from underprompt.core.kinds import Kind
from underprompt.detect.codes import code_at, labelled_document, spanish_id
from underprompt.detect.common import SHAPE, Hit, lazy
from underprompt.detect.formats import LABELLED_DIGITS
from underprompt.detect.labels import BUSINESS, label_before
from underprompt.detect.readings import Reading, Test, read

NUMBER_KINDS = frozenset({*LABELLED_DIGITS, Kind.IP})

_LONGEST_REMEMBERED = 64
_MOST_REMEMBERED = 20_000
_NOT_DIGITS = b" ./()-+"
_LETTER, _SPACE, _DASH = b"a -"

# Six or more digits and separators, or the digits of a code. It opens with a literal, which `re` finds fastest.
_RUN = re.compile(rb"0(?:[0 ./()-]{4,}0|(?<=a0)(?:[0a]{3,}|(?<=aa0)0(?=[ -]aaaa[ -]?[0a]*0)))")
_EXTENSION = re.compile(rb",? ?\(?(?:x|ext\.?|extension|extensi\xf3n) ?\d{1,6}\b", re.I)
_UNIT_AFTER = lazy(
    r"[.,]\d\d?(?![\d.,])\s?(?:[€$£%]|eur|usd)|,\d\d(?![\d.,])| ?(?:[€$£%]|(?:eur|euros?|usd|gbp|mxn|dollars|pesos|kg|km|bytes|units|unidades)\b)",
    re.I,
)
_UNIT_BEFORE = lazy(r"(?:[€$£¥]|\b(?:EUR|USD|GBP|MXN)) ?\Z")
_PHONE_AFTER = lazy(
    r"[ -]\(?(?:office|mobile|fax|home|work|cell|m[oó]vil|fijo|casa|trabajo)(?:\)|(?![ :]*[\w+(]))", re.I
)
_AND = lazy(r" ?(?:[,;/]|,? ?(?:and|or|y|o|ó)) ?(?:el |al )?")

# By region, then by shape. A shape holds no digit of the value.
_readings: dict[str, dict[bytes, tuple[Reading, ...]]] = {}


class Numbers:
    def __init__(self, region: str, *, check: bool) -> None:
        self._region = region
        self._check = check
        self._known = _readings.setdefault(region, {})

    def find(self, text: str, raw: bytes, hits: list[Hit]) -> None:
        shapes = raw.translate(SHAPE)
        known = self._known
        done = 0
        for run in _RUN.finditer(shapes):
            start, end = run.span()
            if end <= done:
                continue
            shape = shapes[start - 2 : end + 2]
            if start < done:
                start, shape = done, b"  " + shapes[done : end + 2]
            elif shape[1] == _LETTER or (shape[0] == _LETTER and shape[1] in b" -"):
                if found := self._code(text, raw, shapes, start):
                    hits.append(found)
                    start = done = found[1]
                    if end <= done:
                        continue
                    shape = b"  " + shapes[done : end + 2]
                elif shape[:2] == b"aa" and _is_label(raw, start):
                    shape = b"  " + shape[2:]  # tel612345678
            readings = known.get(shape)
            if readings is None:
                readings = self._learn(shape)
            for reading in readings:
                if found := self._number(text, raw, start - 2, reading, hits):
                    hits.append(found)
                    done = found[1]

    def _learn(self, shape: bytes) -> tuple[Reading, ...]:
        readings = read(shape, self._region)
        if len(shape) <= _LONGEST_REMEMBERED:
            if len(self._known) > _MOST_REMEMBERED:
                self._known.clear()
            self._known[shape] = readings
        return readings

    def _code(self, text: str, raw: bytes, shapes: bytes, digits_start: int) -> Hit | None:
        """The code, if any, that opens with the letters before a run."""
        glued = shapes[digits_start - 1] == _LETTER
        letters_end = digits_start if glued else digits_start - 1
        window = shapes[letters_end - 12 if letters_end > 12 else 0 : letters_end]
        start = letters_end - len(window) + len(window.rstrip(b"a0" if glued else b"a"))
        if glued:
            too_long = letters_end - start == 12
            return None if too_long else code_at(text, raw, start, digits_start, check=self._check)
        letters = raw[start:letters_end]
        if len(letters) > 3 or not (letters.isupper() or letters in b"xyz"):
            return None
        # In "DNI 12345678" the letters are the label.
        if len(letters) > 1 and label_before(raw, letters_end) is not label_before(raw, start):
            return None
        return code_at(text, raw, start, digits_start, check=self._check)

    def _number(self, text: str, raw: bytes, base: int, reading: Reading, hits: list[Hit]) -> Hit | None:
        start, end, count, tests, parts, may_have_letter = reading
        start += base
        end += base
        if may_have_letter and count <= 8 and (found := spanish_id(raw, start, check=self._check)):
            return found
        test = self._passed(raw[start:end], tests) if tests else None
        if test and test.sure:
            return _whole(raw, start, end, test.kind)
        if not test and count < 6:
            return None
        label = label_before(raw, start) or _listed(text, start, hits)
        if label in LABELLED_DIGITS and count in LABELLED_DIGITS[label]:
            if label is Kind.NATIONAL_ID or label is Kind.PASSPORT:
                if found := labelled_document(text, start, label):
                    return start, max(end, found[1]), label
                if raw[start].to_bytes().isdigit():
                    return None
            if test and test.kind is not Kind.PHONE:
                return start, end, test.kind
            if test or not (_is_amount(text, start, end) or (parts and raw[start : start + 9].isdigit())):
                return _whole(raw, start, end, label)
        elif test:
            if test.kind is Kind.IP and label is not BUSINESS:
                return start, end, Kind.IP
            if label is not BUSINESS and _stands_alone(text, start, end):
                return _whole(raw, start, end, test.kind)
            return None
        elif count in LABELLED_DIGITS[Kind.PHONE] and _PHONE_AFTER().match(text, end):
            return start, end, Kind.PHONE
        if parts or label in LABELLED_DIGITS:
            self._parts(text, raw, base, reading, label, hits)
        return None

    def _parts(
        self, text: str, raw: bytes, base: int, reading: Reading, label: Kind | None, hits: list[Hit]
    ) -> None:
        """Numbers that stand side by side, such as a card and its expiry date, or two phones."""
        first, last = base + reading.start, base + reading.end
        taken = bytearray(last - first)
        rest_kind = label if label in LABELLED_DIGITS else None
        for start, end, tests in reading.parts:
            start += base
            end += base
            if taken.find(1, start - first, end - first) >= 0:
                continue
            test = self._passed(raw[start:end], tests)
            if not test:
                continue
            if not test.sure:
                # In a row of figures, any three or four could pass for a phone.
                at_an_end = start == first or end == last or taken[start - first - 2]
                loose = b" " in raw[start:end] and (
                    label is BUSINESS or not at_an_end or _is_amount(text, first, last)
                )
                if loose or (start == first and label is BUSINESS) or not _stands_alone(text, start, end):
                    continue
            elif test.kind is Kind.PHONE:
                rest_kind = Kind.PHONE  # Where it ends is a guess.
            taken[start - first : end - first] = b"\1" * (end - start)
            hits.append(_whole(raw, start, end, test.kind))
        if rest_kind and (any(taken) or reading.digit_count > LABELLED_DIGITS[rest_kind][-1]):
            for gap in re.finditer(rb"\x00{6,}", taken):
                rest = raw[first + gap.start() : first + gap.end()]
                if len(rest.translate(None, _NOT_DIGITS)) >= 6:
                    start = first + gap.end() - len(rest.lstrip(b" ./-"))
                    hits.append((start, first + gap.start() + len(rest.rstrip(_NOT_DIGITS)), rest_kind))

    def _passed(self, number: bytes, tests: tuple[Test, ...]) -> Test | None:
        digits = number.translate(None, _NOT_DIGITS)
        for test in tests:
            kind, opening, checksum, _ = test
            if kind is Kind.IP:
                if max(map(int, number.split(b"."))) < 256:
                    return test
            elif (not opening or opening(digits)) and (not checksum or not self._check or checksum(digits)):
                return test
        return None


def _whole(raw: bytes, start: int, end: int, kind: Kind) -> Hit:
    if kind is Kind.PHONE and (extension := _EXTENSION.match(raw, end)):
        end = extension.end()
    return start, end, kind


def _is_label(raw: bytes, end: int) -> bool:
    """Whether the letters that end here are a label themselves."""
    letters = raw[max(end - 12, 0) : end].rpartition(b" ")[2]
    return label_before(letters, len(letters)) in LABELLED_DIGITS


def _listed(text: str, start: int, hits: list[Hit]) -> Kind | None:
    """The kind of the value just before, when this one continues a list of them."""
    if hits and 0 < start - hits[-1][1] < 9 and _AND().fullmatch(text, hits[-1][1], start):
        # A bare comma parts the cells of a row.
        return hits[-1][2] if start - hits[-1][1] > 1 else None
    return None


def _is_amount(text: str, start: int, end: int) -> bool:
    return bool(_UNIT_AFTER().match(text, end) or _UNIT_BEFORE().search(text, max(start - 4, 0), start))


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Not an amount, nor part of a longer code."""
    before, after = text[start - 1], text[end]
    if before in "-_" and text[start - 2].isalnum():
        return False
    if after.isascii() and (after.isalpha() or after == "_") and after != "x":
        return False
    if after == "-" and text[end + 1].isalnum() and not _PHONE_AFTER().match(text, end):
        return False
    return not _is_amount(text, start, end)
