"""What a document holds, before any policy: each part's fields, its text, and places in it that detectors miss."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from underprompt.core.kinds import Kind
from underprompt.detect.codes import is_company_tax_id
from underprompt.documents import doubts, limits
from underprompt.documents.dates import DATE
from underprompt.documents.doubts import AMOUNT
from underprompt.documents.identity import Identity, echoes, find_identity
from underprompt.documents.labels import after_colons, kind_of
from underprompt.documents.layout import Part, Sheet

_TOTAL = re.compile(
    rf"^(?:grand |importe )?total(?: due| a pagar| to pay| amount| factura| eur| usd| gbp)?\W{{1,6}}?(-?{AMOUNT})",
    re.IGNORECASE | re.MULTILINE,
)
# A line of a postal address has a number and a word, and no amount or label. Another column may stand beside it.
_ADDRESS_LINES = re.compile(
    rf"(?:\t.*)?(?:\n(?=[^\n\t]*\d)(?=[^\n\t]*[^\W\d]{{2}})(?!.*{AMOUNT})[^\n\t:]{{5,60}}(?:\t.*)?(?=\n|$)){{1,3}}"
)
_FIRST_CELLS = re.compile(r"(?<=\n)[^\n\t]+")
_SHAPED_BY_DIGITS = (Kind.PHONE, Kind.IBAN, Kind.CARD, Kind.NATIONAL_ID, Kind.PASSPORT, Kind.BIRTH_DATE)


class Mark(NamedTuple):
    """A value in the text. It is hidden as strictly as its kind, and as the fields at `paths`."""

    start: int
    end: int
    kind: Kind | None
    paths: tuple[str, ...] = ()


class Findings(NamedTuple):
    page: int
    is_scanned: bool
    is_withheld: bool = False
    sort: str | None = None
    fields: dict[str, str] = {}
    text: str = ""
    marks: list[Mark] = []
    # Hidden only where nothing else claims them: what may be a broken identifier, and what OCR doubts.
    suspects: list[Mark] = []
    illegible: list[tuple[int, int]] = []
    # Machine-readable zones, which are never given.
    zones: list[tuple[int, int]] = []

    def __repr__(self) -> str:
        return f"<Findings of page {self.page}>"


def examine(parts: list[Part]) -> list[Findings]:
    """Raises `unreadable_document` if no part has anything to give."""
    sheets = [Sheet(part.rows or []) for part in parts]
    identities = [_identity(*each) for each in zip(parts, sheets, strict=True)]
    holders = list(filter(None, identities))
    found = [_findings(*each, holders) for each in zip(parts, sheets, identities, strict=True)]
    if not any(each.text or each.fields for each in found):
        raise limits.withheld()
    return found


def _identity(part: Part, sheet: Sheet) -> Identity | None:
    """A scan with only a card's title is a card that was misread. Clean text with only that is just text."""
    found = find_identity(sheet)
    return found if found and (part.is_scanned or found.fields or found.zones) else None


def _findings(part: Part, sheet: Sheet, identity: Identity | None, holders: list[Identity]) -> Findings:
    page, is_scanned, text = part.page, part.is_scanned, sheet.text
    if part.rows is None or (identity and identity.is_whole_sheet and not identity.fields):
        return Findings(page, is_scanned, is_withheld=True)
    if identity and identity.is_whole_sheet:
        return Findings(page, is_scanned, sort=identity.sort, fields=identity.fields)
    illegible = doubts.illegible(sheet) if is_scanned else []
    marks = list(_labelled(sheet, is_scanned))
    for holder in holders:
        for start, end, names, kind in echoes(holder, text):
            marks.append(Mark(start, end, kind, tuple(f"{holder.sort}.{name}" for name in names)))
    sort, fields = (identity.sort, identity.fields) if identity else ("receipt", {})
    for name, (start, end) in () if identity else _receipt(text).items():
        if not any(left < end and start < right for left, right in illegible):
            fields[name] = text[start:end]
        same = re.finditer(rf"(?<!\d){re.escape(text[start:end])}(?!\d)", text)
        marks += (Mark(*each.span(), None, (f"receipt.{name}",)) for each in same)
    suspects = [Mark(*span) for span in doubts.suspects(sheet)] if is_scanned else []
    zones = [(zone.start, zone.end) for zone in identity.zones] if identity else []
    return Findings(
        page, is_scanned, False, sort if fields else None, fields, text, marks, suspects, illegible, zones
    )


def _labelled(sheet: Sheet, is_scanned: bool) -> Iterator[Mark]:
    """After OCR a value may have no shape left, so all after its label counts. In clean text, only a name needs that."""
    for label, value, start in after_colons(sheet):
        kind = kind_of(label, loosely=is_scanned)
        if kind is None or not (is_scanned or kind is Kind.NAME) or is_company_tax_id(value):
            continue
        if kind not in _SHAPED_BY_DIGITS or any(map(str.isdigit, value)):
            yield Mark(start, start + len(value), kind)


def _receipt(text: str) -> dict[str, tuple[int, int]]:
    totals = [total.span(1) for total in _TOTAL.finditer(text)]
    date = DATE.search(text) if totals else None
    return ({"date": date.span()} if date else {}) | ({"total": totals[-1]} if totals else {})


def address_under(text: str, start: int, end: int) -> Iterator[Mark]:
    """The lines under a name that stands alone, as on an envelope, whatever the street is called."""
    if text[start - 1 : start] in ("", "\n") and (lines := _ADDRESS_LINES.match(text, end)):
        for line in _FIRST_CELLS.finditer(text, *lines.span()):
            if not DATE.search(line[0]):
                yield Mark(*line.span(), Kind.ADDRESS)
