"""The labels that cards and forms print, matched loosely since OCR misspells them, and their values."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

from underprompt.core.kinds import Kind
from underprompt.core.normalise import squeeze
from underprompt.detect import kind_of_label
from underprompt.detect.vocabulary import LABELS
from underprompt.documents.layout import Sheet

_CARD_LABELS = {
    "surname": "surname, surnames, last name, family name, apellidos, apellido, primer apellido, nom, ln",
    "given_names": "given name, given names, first name, first names, forenames, nombres, prenoms, fn",
    "name": "name, full name, nombre, nombre completo, nombre y apellidos, holder, titular",
    "number": """dl, dln, dni, nie, dni num, id no, id number, document no, document number, card no, card number, number,
        numero, num documento, numero de documento, passport no, passport number, pasaporte no, licence no,
        license no, licence number, license number, personal no, identity number""",
    "birth_date": "date of birth, birth date, dob, born, fecha de nacimiento, nacimiento",
    "address": "address, domicilio, direccion",
    "nationality": "nationality, nacionalidad",
    "expiry_date": """date of expiry, expiry date, expiry, expires, valid until, validez, valido hasta, caducidad,
        fecha de caducidad, exp""",
    # Never given, but known, so that they aren't taken for another label's value.
    "other": """sex, sexo, place of birth, lugar de nacimiento, date of issue, emision, fecha de expedicion,
        num soporte, signature, firma, authority, height""",
}
_FIELDS = {squeeze(label): name for name, labels in _CARD_LABELS.items() for label in labels.split(",")}
_KINDS = {
    **{squeeze(label): kind for kind, labels in LABELS.items() for label in labels},
    **dict.fromkeys(("dateofbirth", "fechadenacimiento"), Kind.BIRTH_DATE),
    **dict.fromkeys(
        ("name", "nombre", "customer", "cliente", "cashier", "cajero", "cajera", "servedby", "leatendio",
         "atendidopor", "patient", "paciente", "guest", "huesped", "employee", "empleado", "holder"),
        Kind.NAME,
    ),
}  # fmt: skip
_LICENCE_FIELDS = {
    "1": "surname",
    "2": "given_names",
    "3": "birth_date",
    "4b": "expiry_date",
    "5": "number",
    "8": "address",
}
_NUMBERED = re.compile(rf"(?<!\S)({'|'.join(_LICENCE_FIELDS)})\.\s([^\t\n]+)")
_LOOKALIKES = str.maketrans("0158", "oisb")
_LONGEST_LABEL = 40
_LABEL_WORDS = 4
_ALIKE = 0.82


def _closest(label: str, known: dict[str, str] | dict[str, Kind]) -> str:
    letters = squeeze(label).translate(_LOOKALIKES)
    if letters in known or len(letters) < 6:
        return letters if letters in known else letters.replace("l", "i")
    return next(iter(get_close_matches(letters, known, 1, _ALIKE)), "")


def card_field(label: str) -> str | None:
    """The field that a card's label names. It may be in several languages: "Apellidos / Surname"."""
    if len(label) > 2 * _LONGEST_LABEL:
        return None
    return next(filter(None, (_FIELDS.get(_closest(each, _FIELDS)) for each in label.split("/"))), None)


@lru_cache(maxsize=1024)
def kind_of(label: str, *, loosely: bool) -> Kind | None:
    return kind_of_label(label) or _KINDS.get(_closest(label, _KINDS) if loosely else squeeze(label))


def after_colons(sheet: Sheet) -> Iterator[tuple[str, str, int]]:
    """Each label, its value and where that starts. The value is the rest of the cell, or else the next cell."""
    for row in sheet.rows:
        for position, cell in enumerate(row):
            label, colon, value = cell.text.partition(":")
            if colon and len(label) <= _LONGEST_LABEL:
                if value := value.lstrip():
                    yield label, value, cell.end - len(value)
                elif position + 1 < len(row):
                    yield label, row[position + 1].text, row[position + 1].start


def card_values(sheet: Sheet) -> Iterator[tuple[str, str]]:
    """Each card field's name, with what follows its label, stands under it or stands beside it."""
    for number, row in enumerate(sheet.rows):
        for position, cell in enumerate(row):
            name, rest = _split(cell.text)
            if name:
                near = filter(None, [sheet.below(number, cell), *row[position + 1 : position + 2]])
                yield name, rest or next((other.text for other in near if not _split(other.text)[0]), "")


def licence_values(sheet: Sheet) -> list[tuple[str, str]]:
    """A European driving licence numbers its fields instead of naming them."""
    return [(_LICENCE_FIELDS[number], value) for number, value in _NUMBERED.findall(sheet.text)]


def _split(text: str) -> tuple[str | None, str]:
    """The field that a cell's first words name, and the rest of the cell."""
    label, colon, rest = text.partition(":")
    if colon and (name := card_field(label)):
        return name, rest.strip()
    if "/" in text and not any(map(str.isdigit, text)) and (name := card_field(text)):
        return name, ""
    ends = [word.end() for word in re.finditer(r"\S+", text)][:_LABEL_WORDS]
    # An exact label first, so that a short value isn't taken for a label's misspelt end.
    for end in reversed(ends):
        if name := _FIELDS.get(squeeze(text[:end])):
            return name, text[end:].strip()
    for end in reversed(ends):
        if name := card_field(text[:end]):
            return name, text[end:].strip()
    return None, ""
