"""What the characters around a number say about it."""

import re

from underprompt.core.kinds import Kind
from underprompt.detect.common import PHONE, Hit, lazy
from underprompt.detect.formats import LABELLED_DIGITS
from underprompt.detect.labels import label_before, label_of_letters

_EXTENSION = re.compile(rb",? ?\(?(?:x|ext\.?|extensi[o\xf3]n) ?\d{1,6}\b", re.I)
_UNIT_BEFORE = r"(?<=[€$£¥])|(?<=[€$£¥] )|(?<=EUR|USD|GBP|MXN)|(?<=(?:EUR|USD|GBP|MXN) )"
_UNIT_AFTER = (
    r",\d\d(?![\d.,]| \d)|(?:[.,]\d\d?)? ?"
    r"(?:[€$£%]|(?i:eur|euros?|usd|gbp|mxn|dollars|pesos|kg|km|bytes|units|unidades)\b)"
)
_PHONE_AFTER = (
    r"(?i:[ -]\(?(?:office|mobile|fax|home|work|cell|m[oó]vil|fijo|casa|trabajo)(?:\)|(?![ :]*[\w+(/])))"
)
_unit_before, _unit_after, _phone_after = map(lazy, (_UNIT_BEFORE, _UNIT_AFTER, _PHONE_AFTER))
_joined_before = lazy(rf"(?<=[^\W_][-_])|{_UNIT_BEFORE}")
_joined_after = lazy(rf"[A-Za-wyz_]|(?=-[^\W_])(?!{_PHONE_AFTER})|{_UNIT_AFTER}")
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
    return bool(_phone_after().match(text, end))


def with_extension(raw: bytes, start: int, end: int, kind: Kind) -> Hit:
    """A number's hit, which takes in a phone's extension."""
    extension = kind is PHONE and _EXTENSION.match(raw, end)
    return start, extension.end() if extension else end, kind


def is_amount(text: str, start: int, end: int) -> bool:
    return bool(_unit_before().match(text, start) or _unit_after().match(text, end))


def stands_alone(text: str, start: int, end: int) -> bool:
    """Not an amount, nor part of a longer code."""
    return not (_joined_before().match(text, start) or _joined_after().match(text, end))
