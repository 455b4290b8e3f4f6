"""Recognising an ID card or passport, its fields, and wherever else its holder's details stand."""

import re
from collections.abc import Iterator
from datetime import date
from difflib import get_close_matches
from typing import NamedTuple

from underprompt.core.kinds import Kind
from underprompt.core.normalise import fold, squeeze
from underprompt.detect.people.words import PARTICLES
from underprompt.documents.dates import DATE, figures, may_be_same
from underprompt.documents.labels import card_field, card_values, licence_values
from underprompt.documents.layout import Sheet
from underprompt.documents.zones import Zone, find_zones

# Both sides of a card, or a passport's page, with labels in three languages.
_MOST_WORDS = 150
_PROSE_WORDS = 9
_TITLE = re.compile(
    r"(?P<passport>\bpas+[ae]?porte?\b)|identity ?card|\bid card|identification card|de identidad|residence permit"
    r"|permiso de residencia|(?P<licence>driv(?:ing|er.?s?) ?licen[cs]e|(?:permiso|licencia) de conduc)"
)
_NUMBER = re.compile(r"\b(?=(?:[A-Z-]*\d){5})[A-Z0-9][A-Z0-9-]{5,19}\b")
_DNI = re.compile(r"\b[XYZ\d]\d{7}[A-Z]\b")
_COUNTRY = re.compile(r"[A-Z]{3}\b")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_CODE = re.compile(r"[^\W_]+(?:[-. ]?\d[^\W_]*)*")
_NAMES = ("name", "given_names", "surname")
_ALIKE = 0.75


class Identity(NamedTuple):
    sort: str
    fields: dict[str, str]
    zones: list[Zone]
    # Whether the sheet is the card and nothing else. Its stray text is then never given.
    is_whole_sheet: bool


def find_identity(sheet: Sheet) -> Identity | None:
    zones = find_zones(sheet)
    is_short = len(sheet.words) <= _MOST_WORDS
    labelled = list(card_values(sheet)) if is_short else []
    labels = {label for label, _ in labelled}
    cells = [cell.text for row in sheet.rows for cell in row]
    title = _TITLE.search(fold("\n".join(filter(_may_be_title, cells)))) if is_short else None
    has_labels = (
        len(labels) > 3 and labels & {"nationality", "expiry_date"} and labels & {"birth_date", "surname"}
    )
    is_card = bool(has_labels or (title and (len(labels) > 1 or len(sheet.words) < _MOST_WORDS / 4)))
    if not (zones or is_card):
        return None
    if title and title["licence"]:
        labelled += licence_values(sheet)
    fields: dict[str, str] = {}
    for name, value in labelled:
        if shaped := _shaped(name, value):
            fields.setdefault(name, shaped)
    if "surname" in fields and "name" in fields:
        # Beside a surname, "Nombre" is the first name.
        fields.setdefault("given_names", fields.pop("name"))
    if is_card and (dni := _DNI.search(sheet.text)):
        fields.setdefault("number", dni[0])
    _doubt_expiry(fields)
    if zones:
        # Printed names keep their accents.
        printed = {name: value for name, value in fields.items() if name in _NAMES}
        coded = {name: value for name, value in zones[0].fields.items() if not (name == "name" and printed)}
        if "number" in fields and not _corrects(coded.get("number", ""), fields["number"]):
            printed["number"] = fields["number"]
        fields |= coded | printed
    is_passport = zones[0].is_passport if zones else bool(title and title["passport"])
    has_prose = any(
        len(_LETTERS.findall(cell)) >= _PROSE_WORDS and "/" not in cell and "<" not in cell for cell in cells
    )
    is_whole_sheet = is_card or (is_short and not has_prose)
    return Identity("passport" if is_passport else "national_id", fields, zones, is_whole_sheet)


def _corrects(coded: str, printed: str) -> bool:
    """A check digit passes one wrong reading in ten, so it settles a character or two and no more."""
    return len(coded) == len(printed) and sum(a != b for a, b in zip(coded, printed, strict=True)) <= 2


def _may_be_title(cell: str) -> bool:
    is_heading = cell.isupper() or bool(_TITLE.fullmatch(fold(cell)))
    return is_heading and not any(map(str.isdigit, cell)) and not card_field(cell)


def _shaped(name: str, value: str) -> str | None:
    """A label may have been paired with the wrong value, so whatever can be shown must have its field's shape."""
    if name in (*_NAMES, "address"):
        return value if _LETTERS.search(value) else None
    if name == "number":
        found = _NUMBER.search(DATE.sub("", value).replace(".", ""))
    elif name == "nationality":
        found = _COUNTRY.fullmatch(value)
    else:
        found = DATE.search(value) if name != "other" else None
    return found[0] if found else None


def _doubt_expiry(fields: dict[str, str]) -> None:
    """It is shown as it stands, so it must be plain that it isn't the birth date."""
    expiry, birth = (
        re.search(r"(19|20)\d\d\b", fields.get(name, "")) for name in ("expiry_date", "birth_date")
    )
    if not expiry or int(expiry[0]) <= (int(birth[0]) if birth else date.today().year):
        fields.pop("expiry_date", None)


def echoes(identity: Identity, text: str) -> Iterator[tuple[int, int, tuple[str, ...], Kind]]:
    """Where the holder's names, numbers and birth date stand in a text, even misread: with the fields they echo."""
    fields, zones = identity.fields, identity.zones
    names = {squeeze(word) for name in _NAMES for word in _LETTERS.findall(fields.get(name, ""))}
    names = names.union(squeeze(name) for zone in zones for name in zone.names) - PARTICLES
    is_name = {word: _is_among(squeeze(word), names) for word in set(_LETTERS.findall(text))}
    for word in _LETTERS.finditer(text):
        if is_name[word[0]]:
            yield *word.span(), _NAMES, Kind.NAME
    numbers = {squeeze(number) for zone in zones for number in zone.numbers}
    numbers.add(squeeze(fields.get("number", "")))
    for code in _CODE.finditer(text):
        if sum(map(str.isdigit, code[0])) > 2 and _is_among(squeeze(code[0]), numbers):
            yield *code.span(), ("number",), Kind(identity.sort)
    births = [zone.birth_date for zone in zones] or [fields.get("birth_date")]
    for printed in DATE.finditer(text):
        # If the birth date couldn't be read, any date may be it.
        if any(birth is None or may_be_same(printed[0], figures(birth)) for birth in births):
            yield *printed.span(), ("birth_date",), Kind.BIRTH_DATE


def _is_among(word: str, values: set[str]) -> bool:
    if len(word) <= 3 or word in values:
        return word in values
    # A zone cuts long names short, and OCR joins its words where it misreads a filler.
    is_part = any(word in value or (len(value) > 5 and value in word) for value in values)
    return is_part or bool(get_close_matches(word, values, 1, _ALIKE))
