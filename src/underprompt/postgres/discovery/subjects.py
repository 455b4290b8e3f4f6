"""Whom each table's rows are about. The nearer they are to a person, the better a reason a column needs to show."""

from collections.abc import Callable, Collection, Mapping
from enum import Enum, auto
from typing import NamedTuple

from underprompt.core.kinds import Kind
from underprompt.postgres.discovery import names
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.schema import Schema, Table, TableId
from underprompt.postgres.discovery.words import Words

_IN_CHARGE = Words(
    "by assignee assigned manager supervisor rep author creator approver reviewer",
    "por asignado responsable encargado autor",
)
_LEDGERS = Words("sale purchase bill expense refund return rental", "venta compra gasto devolucion alquiler")
_BELONGINGS = Words("vehicle car bike device equipment machine", "vehiculo coche equipo maquina")
_WARES = Words("product sku variant film movie book album track", "producto articulo")
# Documents that say something of the person, as an invoice doesn't.
_ENCOUNTERS = Words("appointment review contract", "cita contrato")


class Nearness(Enum):
    NOBODY = auto()
    # Someone's orders, things or home.
    DEALINGS = auto()
    # A table of no known sort that leads to someone, or names them: it may say anything of them.
    RECORDS = auto()
    # People, or what extends them row for row.
    PERSON = auto()


class Subject(NamedTuple):
    nearness: Nearness
    # It leads to a patient.
    is_clinical: bool
    # It leads to employees, and to nobody else.
    is_of_staff: bool


def subject_of(
    table: Table, schema: Schema, people: Collection[TableId], kinds: Mapping[str, Kind]
) -> Subject:
    """`kinds` has the table's own personal columns."""
    reached = _reached(table, schema, lambda each: each.id in people)
    whom = _whom(reached, people)
    held = {kind for name, kind in kinds.items() if kind is not Kind.SECRET and not _IN_CHARGE.within(name)}
    is_measured = bool(whom) and words.MEASUREMENTS.heads(table.id.name)
    is_clinical = (
        is_measured or any(map(names.is_of_patients, reached)) or any(map(words.PATIENTS.is_all_of, whom))
    )
    # What hangs on someone's project or car is about that.
    is_direct = _whom(_reached(table, schema, lambda each: each.id in people or _is_thing(each)), people)
    if table.id in people or _extends_a_person(table, people):
        nearness = Nearness.PERSON
    elif table.is_view:
        nearness = Nearness.NOBODY  # It is judged by the columns that it reads.
    elif is_clinical or ((held or is_direct) and not _is_of_dealings(table, held)):
        nearness = Nearness.RECORDS
    elif whom or held or any(key.to in people for key in table.foreign_keys):
        nearness = Nearness.DEALINGS
    else:
        nearness = Nearness.NOBODY
    return Subject(nearness, is_clinical, bool(whom) and all(map(words.STAFF.may_head, whom)))


def _extends_a_person(table: Table, people: Collection[TableId]) -> bool:
    """Row for row, or with what was found out about them."""
    keys = (key for key in table.foreign_keys if key.to in people)
    extends = any(table.is_unique(key.columns) or words.VETTING.heads(table.id.name) for key in keys)
    return extends and not names.is_named_for_things(table)


def _reached(table: Table, schema: Schema, stops_at: Callable[[Table], bool]) -> list[Table]:
    """The table and those that it leads to. Whoever is only in charge of a row isn't its subject."""
    reached = [table]
    for source in reached:
        for key in () if stops_at(source) else source.foreign_keys:
            is_subject = not (_IN_CHARGE.within(key.columns[-1]) or words.TENANTS.heads(key.to.name))
            if is_subject and all(each.id != key.to for each in reached):
                reached.append(schema[key.to])
    return reached


def _whom(tables: list[Table], people: Collection[TableId]) -> list[str]:
    """What the people among these are called, and those whom a column numbers with no constraint: `patient_no`."""
    numbered = (
        names.numbered_person(name) for table in tables for name in table.columns if not table.is_link(name)
    )
    return [*(table.id.name for table in tables if table.id in people), *filter(None, numbered)]


def _is_of_dealings(table: Table, held: set[Kind]) -> bool:
    """`order_items`, but not `lab_orders`."""
    name = table.id.name
    is_listed = (names.is_named_for_documents(table) or words.LINES.heads(name)) and not _ENCOUNTERS.heads(
        name
    )
    is_ledger = _LEDGERS.is_all_of(name) or (is_listed and names.is_all_plain(name))
    is_home = Kind.ADDRESS in held and Kind.NAME not in held
    return (
        is_ledger
        or is_home
        or _is_thing(table)
        or any(_WARES.is_all_of(key.to.name) for key in table.foreign_keys)
    )


def _is_thing(table: Table) -> bool:
    """`support_tickets`, but not `care_plans` or `employee_files`."""
    name = table.id.name
    is_plain = names.is_all_plain(name) and not words.STAFF.within(name)
    return _BELONGINGS.is_all_of(name) or (is_plain and names.is_named_for_things(table))
