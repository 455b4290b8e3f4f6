"""Why a column with no kind is still left out. No list holds every personal name, so these ask for a reason to show it."""

import re

from underprompt.policy.catalog import DATES, NUMBERS, FieldType
from underprompt.postgres.discovery import names
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.evidence import are_identifiers, are_prose, mostly, years_spanned
from underprompt.postgres.discovery.schema import Column, Table
from underprompt.postgres.discovery.words import Words, stems_of

# What a business knows of an account, as against of the person who holds it.
_ACCOUNT_FACTS = Words(
    """active activebool inactive enabled disabled verified confirmed validated approved locked blocked banned
    suspended archived deleted hidden visible public private primary default admin staff superuser vip premium
    pro trial test demo internal guest new company business exempt subscribed unsubscribed opt optin newsletter
    marketing consent accept accepted notify notification reminder contact mfa factor onboarded invited imported
    synced delinquent balance credit limit discount total spent spend revenue ltv lifetime value mrr budget due owed
    outstanding paid deposit fee point loyalty reward order purchase visit invoice booking login sign attempt failed
    count version position sort rank rating score priority term day quota seat percent amount""",
    """activo activa inactivo habilitado verificado confirmado bloqueado archivado eliminado borrado baja principal
    exento suscrito boletin publicidad consentimiento acepta saldo credito limite descuento dto gastado pendiente
    deuda cuota punto pedido compra visita intento orden prioridad plazo dia importe recargo""",
)
_TIMES = Words("at time timestamp ts ms millis epoch date fecha")
_ISSUED = Words(
    """id uuid guid ref reference external tracking serial batch lot po slug checksum sha hash etag commit version
    sequence seq""",
    "referencia seguimiento lote expediente localizador",
)
_BIRTHS_SPAN_YEARS = 8
_CARD_PART = "part of a card's number"
_LAST_FOUR = re.compile(r"(?i)(?:last|ultimos)_?(?:4|four|cuatro|digit)")
_LONG_NUMBER = re.compile(r"\d{9,}")
_FILE = r"\S+\.(?i:jpe?g|png|gif|webp|heic|tiff?|pdf|mp[34]|m4a|wav|ogg|mov|webm)(?:\?\S*)?"
_SHAPES = {
    "a device's address": r"(?i)(?:[\da-f]{2}[:-]){5}[\da-f]{2}",
    "a user name": r"@[\w.]{2,30}",
    "a document's machine-readable lines": r"(?=.*<<)[A-Z\d<\s]{20,}",
    _CARD_PART: r"[\d ]*[*xX•][*xX• -]{3,}\d{4}",
    "a file's contents": r"data:[\w/+.-]+;base64,.*|[A-Za-z\d+/]{120,}=*",
    "links that open with no login": r"https?://\S+/(?=[\w-]*\d)(?=[\w-]*[A-Za-z])\w{24,}\b\S*",
}
_UNIQUE_SHAPES = {topic: re.compile(shape) for topic, shape in _SHAPES.items()}
_FILES = re.compile(rf"(?=.*/){_FILE}")
_KEYS = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z\d+/=]{24,}")


def is_account_fact(name: str) -> bool:
    return _ACCOUNT_FACTS.within(name) or _is_issued(name) or _TIMES.ends(name) or words.TENANTS.ends(name)


def doubt_of_a_person(column: Column, values: list[str]) -> str | None:
    """In a table of people, a column shows only if its name says that it is the business's and not the person's."""
    name = column.name
    if column.type in DATES:
        is_birth = years_spanned(values) >= _BIRTHS_SPAN_YEARS and not names.has_another_date(name)
        return "dates as spread as birth dates" if is_birth else None
    if (
        column.type is FieldType.TEXT
        and not column.is_enum
        and are_identifiers(values, 2 if words.CODES.ends(name) else 6)
    ):
        return None if names.is_business_code(name) or _is_issued(name) else "a person's identifier"
    is_worded = column.type not in (*NUMBERS, FieldType.BOOLEAN)
    is_known = (
        is_account_fact(name)
        or names.is_business_code(name)
        or (is_worded and (names.is_explained(name) or are_prose(values)))
    )
    return None if is_known or column.type is FieldType.JSON else "a person's detail of no known sort"


def doubt_of_values(table: Table, column: Column, values: list[str]) -> str | None:
    """In any table but one of goods: values that single out a person, a place or a device."""
    name = column.name
    if _LAST_FOUR.search(name):
        return _CARD_PART
    if column.type in NUMBERS:
        is_figure = words.AMOUNTS.within(name) or names.is_measure(name) or _TIMES.ends(name)
        is_long = mostly(_LONG_NUMBER, values) and not (is_figure or names.has_another_date(name))
        return "unexplained identifiers" if is_long and not _is_ours(table, name) else None
    if column.type is not FieldType.TEXT or len(set(values)) <= len(values) / 2:
        return None
    if topic := next((topic for topic, shape in _UNIQUE_SHAPES.items() if mostly(shape, values)), None):
        return topic
    if mostly(_FILES, values) and not names.is_named_for_things(table):
        return "photos, scans or recordings"
    if mostly(_KEYS, values) and not _is_issued(name):
        return "its values are shaped like keys"
    is_unexplained = are_identifiers(values) and not (_is_ours(table, name) or names.is_explained(name))
    return "unexplained identifiers" if is_unexplained else None


def _is_issued(name: str) -> bool:
    return _ISSUED.ends(name) or _ISSUED.starts(name)


def _is_ours(table: Table, name: str) -> bool:
    """A number that the business gave: `invoice_no`, or `doc_no` on an order. Elsewhere it may be a passport's."""
    if _is_issued(name) or (names.is_named_for_documents(table) and words.CODES.within(name)):
        return True
    own, sorts = (
        stems_of(table.id.name),
        (words.CODES, words.DOCUMENTS, words.GOODS, words.THINGS, words.STOCK),
    )
    return all(stem in own or any(sort.has(stem) for sort in sorts) for stem in stems_of(name))
