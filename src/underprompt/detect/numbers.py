"""Everything with digits in it. One pass finds the runs; shape, checksum and label then decide."""

import re

from underprompt.core.kinds import Kind
from underprompt.detect.codes import (
    DOCUMENTS,
    code_before,
    labelled_document,
    mistyped_spanish_id,
    spanish_id,
)
from underprompt.detect.common import CARD, EDGE, IP, LETTER, PASSPORT, PHONE, SHAPE, Hit
from underprompt.detect.formats import LABELLED_DIGITS, Format
from underprompt.detect.labels import BUSINESS, VERSION, label_before
from underprompt.detect.readings import Reading, formats_for, readings_in
from underprompt.detect.surroundings import (
    ends_with_label,
    is_amount,
    label_for,
    phone_label_follows,
    stands_alone,
    with_extension,
)

NUMBER_KINDS = frozenset({*LABELLED_DIGITS, IP})

_NOT_DIGITS = b" ./()-+\r\n"
_DIGIT = ord("0")
_LONGEST_RUN = 2_000
_OVERLAP = 64
# Letters apart from their digits open a code if they are capitals, or an NIE's in lower case.
_LEADS_A_CODE = frozenset(b"ABCDEFGHIJKLMNOPQRSTUVWXYZxyz")

# Six or more digits and separators, or the digits of a code. `re` is fastest with a literal first.
_RUN = re.compile(
    rb"0(?<!00)(?:[0 ./()-]{4,}0|(?<=a0)(?:[0a]{3,}|(?<=aa0)0(?=[ .-](?:[0a]{4}[ .-]?){1,2}[0a]{0,3}0)))"
)
_LINE_BREAK = re.compile(rb"\n00(?:(?<=0\n00)|(?<=0[ _]\n00))0{0,2}+(?:[ -]0{2,6}+){0,4}")


class Numbers:
    def __init__(self, region: str, *, check: bool) -> None:
        self._region = region
        self._check = check
        self._readings = readings_in(region)

    def find(self, text: str, raw: bytes, hits: list[Hit]) -> None:
        if _DIGIT not in (shapes := raw.translate(SHAPE)):
            return
        done = 0
        for run in _RUN.finditer(shapes):
            start, end = run.span()
            if end <= done:
                continue
            if end - start > _LONGEST_RUN:
                self._in_windows(text, raw, start, end, hits)
                continue
            shape = shapes[start - 2 : end + 2]
            if start >= done and (
                shape[1] == LETTER or (raw[start - 2] in _LEADS_A_CODE and shape[1] in b" -")
            ):
                if found := code_before(text, raw, shapes, start, hits, check=self._check):
                    hits.append(found)
                    done = found[1]
                    if end <= done:
                        continue
                elif shape[:2] == b"aa" and ends_with_label(raw, start):
                    shape = b"  " + shape[2:]  # tel612345678
            if start < done:
                start, shape = done, b"  " + shapes[done : end + 2]
            for reading in self._readings[shape]:
                if found := self._number(text, raw, start - 2, reading, hits):
                    hits.append(found)
                    done = found[1]
        if "\n" in text and (first := _LINE_BREAK.search(shapes)):
            for rest in _LINE_BREAK.finditer(shapes, first.start()):
                self._wrapped(raw, shapes, *rest.span(), hits)

    def _in_windows(self, text: str, raw: bytes, start: int, end: int, hits: list[Hit]) -> None:
        """Reads an endless run in overlapping windows, to bound the memory that it takes."""
        for at in range(start, end, _LONGEST_RUN - 2 * _OVERLAP):
            first = max(at - _OVERLAP, text.rfind("\0", max(at - _OVERLAP, 0), at) + 1)
            last = min(first + _LONGEST_RUN, end + 2)
            found: list[Hit] = []
            self.find(f"{EDGE}{text[first:last]}{EDGE}", b"\0\0%s\0\0" % raw[first:last], found)
            shift = first - len(EDGE)
            hits += [(left + shift, right + shift, kind) for left, right, kind in found]

    def _number(self, text: str, raw: bytes, base: int, reading: Reading, hits: list[Hit]) -> Hit | None:
        start, end, count = base + reading.start, base + reading.end, reading.digit_count
        if reading.may_be_dni and (found := spanish_id(raw, start, check=self._check)):
            return found
        form = self._passed(raw[start:end], reading.formats) if reading.formats else None
        if form:
            if form.sure:
                return with_extension(raw, start, end, form.kind)
        elif count < 6:
            return None
        label = label_for(text, raw, start, hits)
        if (
            reading.may_be_dni
            and label not in (BUSINESS, PASSPORT)
            and (found := mistyped_spanish_id(raw, start))
        ):
            return found
        if label and label in LABELLED_DIGITS and count in LABELLED_DIGITS[label]:
            if label in DOCUMENTS and raw[start] not in b"+(":
                found = labelled_document(text, start, label)
                return found and (start, max(end, found[1]), label)
            if form and form.kind is not PHONE:
                return start, end, form.kind
            # A phone written solid is whole, so what follows it is another number.
            holds_more = reading.parts and raw[start : start + 9].isdigit()
            if form or not (holds_more or is_amount(text, start, end)):
                return with_extension(raw, start, end, label)
        elif form:
            counts = label is not VERSION if form.kind is IP else stands_alone(text, start, end)
            return with_extension(raw, start, end, form.kind) if counts and label is not BUSINESS else None
        elif count > 6 and phone_label_follows(text, end):
            return start, end, PHONE
        if reading.parts or label in LABELLED_DIGITS:
            self._side_by_side(text, raw, base, reading, label, hits)
        return None

    def _side_by_side(
        self, text: str, raw: bytes, base: int, reading: Reading, label: Kind | None, hits: list[Hit]
    ) -> None:
        """Numbers with only a space between them, such as a card and its expiry date, or two phones."""
        first, last = base + reading.start, base + reading.end
        taken = bytearray(last - first)
        kind_of_rest = label if label in LABELLED_DIGITS else None
        for start, end, formats in reading.parts:
            start += base
            end += base
            form = 1 not in taken[start - first : end - first] and self._passed(raw[start:end], formats)
            if not form:
                continue
            if not form.sure:
                spaced = " " in text[start:end]
                silenced = label is BUSINESS or (label is VERSION and form.kind is IP)
                if (silenced and start == first) or not stands_alone(text, start, end):
                    continue
                if spaced and is_amount(text, first, last):
                    continue
                if spaced and form.kind is PHONE and start - first <= len("999 "):
                    start = first  # a country code with no plus
            elif form.kind is PHONE:
                kind_of_rest = PHONE  # Where it ends is a guess, so no half may be left.
            taken[start - first : end - first] = b"\1" * (end - start)
            hits.append(with_extension(raw, start, end, form.kind))
        if kind_of_rest and (any(taken) or reading.digit_count > LABELLED_DIGITS[kind_of_rest][-1]):
            for gap in re.finditer(rb"\x00{4,}", taken):
                rest = raw[first + gap.start() : first + gap.end()]
                if len(rest.translate(None, _NOT_DIGITS)) >= (4 if kind_of_rest is PHONE else 6):
                    start = first + gap.end() - len(rest.lstrip(b" ./-"))
                    hits.append((start, first + gap.start() + len(rest.rstrip(_NOT_DIGITS)), kind_of_rest))

    def _wrapped(self, raw: bytes, shapes: bytes, line_end: int, end: int, hits: list[Hit]) -> None:
        """A card or a phone that the end of a line has cut in two."""
        window = shapes[max(line_end - 24, 0) : line_end].removesuffix(b"_")
        head = window[len(window.rstrip(b"0 ()+-")) :].lstrip(b" -)")
        start = max(line_end - 24, 0) + len(window) - len(head)
        shape = head.rstrip() + b" " + shapes[line_end + 1 : end]
        # The mark that may end the line, such as a return or mail's "=", is no part of the number.
        number = raw[start : start + len(head)] + raw[line_end:end]
        form = self._passed(number, formats_for(shape, self._region))
        unfinished = form and (form.kind is CARD or head.count(b"0") < 9)
        if form and unfinished and (form.sure or label_before(raw, start) is form.kind):
            hits.append((start, end, form.kind))

    def _passed(self, number: bytes, formats: tuple[Format, ...]) -> Format | None:
        digits = number.translate(None, _NOT_DIGITS)
        for form in formats:
            if form.kind is IP:
                # One that ends in .0.0 is a network, or a browser's version.
                if max(map(int, number.split(b"."))) < 256 and not number.endswith(b".0.0"):
                    return form
            elif (not form.digits or form.has_digits(digits)) and (
                not form.checksum or not self._check or form.checksum(digits)
            ):
                return form
        return None
