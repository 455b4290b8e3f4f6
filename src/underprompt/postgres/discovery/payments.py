"""Finds what has been paid of an invoice, where its payments are rows of another table."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from psycopg.sql import quote

from underprompt.policy.catalog import DATES, STRINGS, Entity, FieldType, Relation
from underprompt.postgres.discovery.samples import ROWS_READ, Sample
from underprompt.postgres.discovery.schema import Table
from underprompt.postgres.discovery.words import Words
from underprompt.postgres.names import quoted
from underprompt.postgres.setup.views import table_alias, table_name

# Each entity's table, and the samples of its columns.
Sampled = Mapping[str, tuple[Table, Mapping[str, Sample]]]

_PAYMENTS = Words(
    "payment receipt remittance allocation payment_application", "pago cobro abono aplicacion_pago"
)
_STATES = Words("status state result outcome", "estado situacion resultado")
_COUNTED = Words(
    """paid succeeded success successful completed complete captured settled cleared confirmed approved posted
    received processed applied reconciled done ok""",
    "pagado pagada cobrado cobrada confirmado completado aprobado aplicado liquidado conciliado recibido",
)
_NOT_COUNTED = """pending processing scheduled authorized authorised draft requires_action failed error declined rejected
    bounced returned expired canceled cancelled void voided refunded reversed pendiente fallido rechazado devuelto anulado
    cancelado reembolsado"""
_UNDONE = Words(
    "failed declined bounced returned canceled cancelled void voided refunded reversed",
    "fallido rechazado devuelto devolucion anulado anulacion cancelado reembolsado",
)
# Beside these, an amount may be a refund's, or not all of what was kept.
_OTHER_SIGNS = Words("refund refunded direction sign is_credit", "reembolso signo")
_SORTS = Words("type kind", "tipo clase")


class Payments(NamedTuple):
    entity: str
    # The FROM and WHERE of one invoice's payments, as `paid`.
    rows: str
    # The fields that those read.
    uses: tuple[str, ...]


def payments_of(name: str, entities: Mapping[str, Entity], sampled: Sampled) -> Payments | None:
    """None unless one table plainly holds them, and it is plain which of its rows count."""
    found = [
        (other, relation)
        for other, entity in entities.items()
        if other != name and _PAYMENTS.heads(other)
        for relation in entity.relations.values()
        if relation.to == name
    ]
    if len(found) != 1:
        return None
    [(other, relation)] = found
    entity, (table, samples), tests = entities[other], sampled[other], dict[str, str]()
    # With no index, each invoice would read every payment.
    if table.estimated_rows > ROWS_READ and not table.is_indexed(relation.columns):
        return None
    for field_name, field in entity.fields.items():
        if field.kind or field.sql or "." in field_name:
            continue
        column = field.column or field_name
        test = _counts_if(column, field.type, samples[column].values)
        if test is None:
            return None
        if test:
            tests[field_name] = test
    if any(map(_STATES.heads, (*entity.relations, *entity.left_out))):
        return None
    where = [*_ties(name, entities[name], entity, relation), *filter(None, [entity.where]), *tests.values()]
    rows = f"FROM {table_name(other, entity)} paid WHERE {' AND '.join(where)}"
    read = (each for each in entity.fields if each in tests or each in re.findall(r"\w+", entity.where or ""))
    return Payments(other, rows, tuple(f"{other}.{each}" for each in read))


def _ties(name: str, invoice: Entity, payment: Entity, relation: Relation) -> Iterator[str]:
    pairs = dict(zip(relation.columns, relation.references or invoice.key, strict=True))
    if payment.tenant_column and invoice.tenant_column:
        pairs[payment.tenant_column] = invoice.tenant_column
    for ours, theirs in pairs.items():
        yield f"paid.{quoted(ours)} = {table_alias(name, invoice)}.{quoted(theirs)}"


def _counts_if(column: str, type_: FieldType, values: list[str]) -> str | None:
    """The test that a column puts a payment to: "" for none, and None where that can't be told."""
    sql = f"paid.{quoted(column)}"
    if _UNDONE.within(column) and type_ in (*DATES, FieldType.BOOLEAN):
        return f"{sql} IS NULL" if type_ in DATES else f"{sql} IS NOT TRUE"
    if _STATES.heads(column):
        uncounted = _NOT_COUNTED.split()
        is_plain = all(value.lower() in uncounted or _COUNTED.is_all_of(value) for value in values)
        test = f"lower(coalesce({sql}::text, '')) NOT IN ({', '.join(map(quote, uncounted))})"
        return test if is_plain and type_ in STRINGS else None
    has_other_signs = _SORTS.heads(column) and any(
        _OTHER_SIGNS.within(v) or _UNDONE.within(v) for v in values
    )
    return None if has_other_signs or (_OTHER_SIGNS.within(column) and type_ not in STRINGS) else ""
