"""What a column's name says of it, given its type and its table."""

from underprompt.core.kinds import Kind
from underprompt.detect import kind_of_label
from underprompt.policy.catalog import DATES, FieldType
from underprompt.postgres.discovery import words
from underprompt.postgres.discovery.schema import Column, Table
from underprompt.postgres.discovery.words import Words, words_of

# `email_status` and `phone_type` are about a personal value, and hold none.
_ABOUT = Words(
    "type kind status state count format provider brand template subject method source tipo estado"
)
_BLAND = Words("number value line text numero valor linea")
_ADDRESS_PARTS = Words("floor door apartment apt suite unit building house piso puerta portal escalera via")
_NUMERIC_KINDS = {Kind.PHONE, Kind.ADDRESS, Kind.CARD, Kind.IBAN, Kind.NATIONAL_ID, Kind.PASSPORT, Kind.IP}
_KINDS_OF_TYPE: dict[FieldType | None, set[Kind]] = {
    **{date: {Kind.BIRTH_DATE} for date in DATES},
    FieldType.INTEGER: {*_NUMERIC_KINDS, Kind.BIRTH_DATE, Kind.SECRET},
    FieldType.DECIMAL: {*_NUMERIC_KINDS, Kind.SECRET},
    FieldType.FLOAT: _NUMERIC_KINDS,
    FieldType.UUID: {Kind.SECRET},
    FieldType.TEXT: set(Kind),
    FieldType.JSON: set(Kind),
    None: {Kind.SECRET},
}
_PERSON_NAME_PARTS = Words("first_name last_name given_name family_name surname firstname lastname apellido")
_MEASURES = Words("count total attempts length used limit amount fee cost price balance intentos")
_ID = Words("id")


def named_kind(name: str, field_type: FieldType | None) -> Kind | None:
    if _ABOUT.ends(name) or _ABOUT.starts(name) or words.OWN_NAME.is_all_of(name):
        return None
    kind = kind_of_label(name)
    if field_type not in (FieldType.TEXT, FieldType.JSON):
        is_reference = _ID.ends(name) and kind is not Kind.NATIONAL_ID
        if is_reference or _MEASURES.within(name):
            return None
    return kind if kind in _KINDS_OF_TYPE.get(field_type, ()) else None


def declared_kind(table: Table, column: Column) -> Kind | None:
    """The kind that the column's name, type or domain gives, or its table's: `phones.number`."""
    if column.base_type in ("inet", "cidr"):
        return Kind.IP
    if column.is_enum:
        return None
    kind = named_kind(column.name, column.type)
    if kind is None and column.domain:
        kind = named_kind(column.domain, column.type)
    if kind is None and (_BLAND.is_all_of(column.name) or _ADDRESS_PARTS.starts(column.name)):
        subject = words.singular(table.id.name)
        kind = named_kind(subject, column.type) or named_kind(f"{subject}_{column.name}", column.type)
    return kind


def names_someone(name: str) -> bool:
    """`composer`, `signed_by`, `customer_name`, `nombre_cliente`."""
    stems = words_of(name)
    if words.BY_SOMEONE.ends(name) or _SENT_TO.ends(name):
        return not _ORDERING.starts(name)
    rest = [stem for stem in stems if not _NAME.has(stem)]
    if len(rest) < len(stems):
        return any(words.PEOPLE.has(stem) or _PARTIES.has(stem) for stem in rest[-1:])
    return words.PEOPLE.ends(name) and not (_ABOUT.starts(name) or _FLAGS.starts(name))


_NAME = Words("name nombre")
_PARTIES = Words("ship shipping bill billing delivery to from card account emergency envio facturacion")
_SENT_TO = Words("assigned_to bill_to ship_to sold_to paid_to reports_to attn attention asignado_a")
_ORDERING = Words("sort order group filter")
_FLAGS = Words("is has es")


def sensitive_topic(name: str, of_person: bool) -> str | None:
    """What a column is about, if it may be personal and has no kind."""
    for topics in (words.SENSITIVE_COLUMNS, words.SENSITIVE_OF_PEOPLE if of_person else {}):
        for topic, telling in topics.items():
            if telling.within(name):
                return topic
    return None


def is_named_for_people(table: Table) -> bool:
    """By the table's name or its columns' names. A `customer_address` is no person, nor a `store`."""
    name = table.id.name
    if words.PEOPLE.ends(name):
        return not table.only_links
    own = [column for column in table.columns.values() if column.type is not FieldType.BOOLEAN]
    if any(_PERSON_NAME_PARTS.is_all_of(column.name) for column in own):
        return True
    if words.TENANTS.ends(name) or words.THINGS.ends(name) or words.GOODS.ends(name):
        return False
    kinds = {declared_kind(table, column) for column in own}
    has_name = any(words.OWN_NAME.is_all_of(column.name) for column in own)
    return has_name and bool(kinds & {Kind.EMAIL, Kind.PHONE, Kind.BIRTH_DATE, Kind.NATIONAL_ID})
