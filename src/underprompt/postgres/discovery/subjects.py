"""Whom each table's rows are about. The nearer they are to a person, the better a reason a column needs to show."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from underprompt.core.kinds import Kind
from underprompt.postgres.discovery import names
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.schema import Schema, Table, TableId
from underprompt.postgres.discovery.words import Words

# Whoever is only in charge of a row isn't its subject.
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


def subjects_of(
    schema: Schema, people: Collection[TableId], kinds: Mapping[TableId, Mapping[str, Kind]]
) -> dict[TableId, Subject]:
    """`kinds` has each table's own personal columns."""
    whom = {table.id: found for table in schema.values() if (found := _whom(table, people))}
    patients = {table.id for table in schema.values() if names.is_of_patients(table)}
    patients.update(table for table, found in whom.items() if any(map(words.PATIENTS.is_all_of, found)))
    outsiders = [table for table, found in whom.items() if not all(map(words.STAFF.may_head, found))]
    pointers: defaultdict[TableId, list[TableId]] = defaultdict(list)
    for table in schema.values():
        for key in () if table.id in people else table.foreign_keys:
            if not (_IN_CHARGE.within(key.columns[-1]) or words.TENANTS.heads(key.to.name)):
                pointers[key.to].append(table.id)
    someones, clinical, not_staff = (_leading_to(ends, pointers) for ends in (whom, patients, outsiders))
    # What hangs on someone's project or car is about that.
    direct = _leading_to(
        whom, {to: found for to, found in pointers.items() if to in people or not _is_thing(schema[to])}
    )

    def subject(table: Table) -> Subject:
        held = {kind for name, kind in kinds.get(table.id, {}).items() if not _IN_CHARGE.within(name)} - {
            Kind.SECRET
        }
        is_someones = table.id in someones
        is_clinical = table.id in clinical or (is_someones and words.MEASUREMENTS.heads(table.id.name))
        if table.id in people or _extends_a_person(table, people):
            nearness = Nearness.PERSON
        elif table.is_view:
            nearness = Nearness.NOBODY  # It is judged by the columns that it reads.
        elif is_clinical or ((held or table.id in direct) and not _is_of_dealings(table, held)):
            nearness = Nearness.RECORDS
        elif is_someones or held or any(key.to in people for key in table.foreign_keys):
            nearness = Nearness.DEALINGS
        else:
            nearness = Nearness.NOBODY
        return Subject(nearness, is_clinical, is_someones and table.id not in not_staff)

    return {table.id: subject(table) for table in schema.values()}


def _whom(table: Table, people: Collection[TableId]) -> list[str]:
    """What its people are called, or those whom it numbers with no constraint: `patient_no`."""
    if table.id in people:
        return [table.id.name]
    return list(
        filter(None, (names.numbered_person(name) for name in table.columns if not table.is_link(name)))
    )


def _leading_to(ends: Iterable[TableId], pointers: Mapping[TableId, list[TableId]]) -> set[TableId]:
    found, newest = set[TableId](), set(ends)
    while newest:
        found |= newest
        newest = {source for table in newest for source in pointers.get(table, ())} - found
    return found


def _extends_a_person(table: Table, people: Collection[TableId]) -> bool:
    """Row for row, or with what was found out about them."""
    keys = (key for key in table.foreign_keys if key.to in people)
    extends = any(table.is_unique(key.columns) or words.VETTING.heads(table.id.name) for key in keys)
    return extends and not names.is_named_for_things(table)


def _is_of_dealings(table: Table, held: set[Kind]) -> bool:
    """`order_items`, but not `lab_orders`."""
    name = table.id.name
    is_listed = names.is_named_for_documents(table) or words.LINES.heads(name)
    is_ledger = is_listed and names.is_all_plain(name) and not _ENCOUNTERS.heads(name)
    is_home = Kind.ADDRESS in held and Kind.NAME not in held
    is_about_wares = any(_WARES.is_all_of(key.to.name) for key in table.foreign_keys)
    return is_ledger or _LEDGERS.is_all_of(name) or is_home or is_about_wares or _is_thing(table)


def _is_thing(table: Table) -> bool:
    """`support_tickets`, but not `care_plans` or `employee_files`."""
    name = table.id.name
    is_plain = names.is_all_plain(name) and not words.STAFF.within(name)
    return _BELONGINGS.is_all_of(name) or (is_plain and names.is_named_for_things(table))
