"""What the characters around a number say about it."""

import re

from underprompt.core.kinds import Kind
from underprompt.detect.common import Hit, lazy
from underprompt.detect.formats import LABELLED_DIGITS
from underprompt.detect.labels import label_before, label_of_letters

_PHONE = Kind.PHONE

_EXTENSION = re.compile(rb",? ?\(?(?:x|ext\.?|extensi[o\xf3]n) ?\d{1,6}\b", re.I)
_UNIT_AFTER = re.compile(
    r",\d\d(?![\d.,]| \d)|(?:[.,]\d\d?)? ?"
    r"(?:[€$£%]|(?i:eur|euros?|usd|gbp|mxn|dollars|pesos|kg|km|bytes|units|unidades)\b)"
)
_UNITS_BEFORE = tuple(
    unit + gap for unit in ("€", "$", "£", "¥", "EUR", "USD", "GBP", "MXN") for gap in ("", " ")
)
_PHONE_AFTER = lazy(
    r"[ -]\(?(?:office|mobile|fax|home|work|cell|m[oó]vil|fijo|casa|trabajo)(?:\)|(?![ :]*[\w+(/]))", re.I
)
_AND = lazy(r" ?(?:[;/] |, |,? ?(?:and|or|y|o|ó) |/|\r?\n(?:[-*•] )?)(?:el |al )?")


def label_for(text: str, raw: bytes, start: int, hits: list[Hit]) -> Kind | None:
    """The value's own label, or that of the list which it continues."""
    if label := label_before(raw, start):
        return label
    if hits and 0 < start - hits[-1][1] < 9 and _AND().fullmatch(text, hits[-1][1], start):
        return hits[-1][2]
    return None


def ends_with_label(raw: bytes, end: int) -> bool:
    return label_of_letters(raw[max(end - 12, 0) : end].rpartition(b" ")[2]) in LABELLED_DIGITS


def phone_label_follows(text: str, end: int) -> bool:
    return bool(_PHONE_AFTER().match(text, end))


def with_extension(raw: bytes, start: int, end: int) -> Hit:
    extension = _EXTENSION.match(raw, end)
    return start, extension.end() if extension else end, _PHONE


def is_amount(text: str, start: int, end: int) -> bool:
    return text.endswith(_UNITS_BEFORE, 0, start) or bool(_UNIT_AFTER.match(text, end))


def stands_alone(text: str, start: int, end: int) -> bool:
    """Not an amount, nor part of a longer code."""
    before, after = text[start - 1], text[end]
    if before in "-_" and text[start - 2].isalnum():
        return False
    if after.isascii() and (after.isalpha() or after == "_") and after != "x":
        return False
    if after == "-" and text[end + 1].isalnum() and not phone_label_follows(text, end):
        return False
    return not is_amount(text, start, end)
