"""Drafts the two amounts that everyday questions need and a query can't work out: a line's, and what is owed."""

from collections.abc import Mapping

from underprompt.policy.catalog import NUMBERS, Entity, Field, FieldType
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.payments import Sampled, payments_of
from underprompt.postgres.discovery.words import Words, split, stems_of
from underprompt.postgres.names import quoted
from underprompt.postgres.setup.views import table_alias

_PRICES = Words("price unit_price price_each unit_amount precio precio_unitario precio_unidad")
_QUANTITIES = Words("quantity qty units quantity_ordered cantidad unidades")
_TOTALS = Words("total amount total_amount amount_total grand_total importe importe_total monto monto_total")
_CHARGED = Words("amount_due total_due gross total_gross gross_total gross_amount a_pagar")
_PAID = Words("paid amount_paid paid_amount total_paid pagado cobrado importe_pagado importe_cobrado")
_SUMS = Words("value sum cantidad valor")
_LINE_AMOUNTS = Words("total subtotal amount importe monto")
_OWED = Words("balance due owed outstanding unpaid remaining saldo pendiente")


def _numbers(entity: Entity) -> dict[str, str]:
    """Each visible number, to its name without `_cents`."""
    return {
        name: "_".join(word for word in split(name) if not words.CENTS.is_all_of(word))
        for name, field in entity.fields.items()
        if field.type in NUMBERS and not field.kind and name not in entity.key and "." not in name
    }


def _only(numbers: dict[str, str], sort: Words) -> str | None:
    found = [name for name, plain in numbers.items() if sort.is_all_of(plain)]
    return found[0] if len(found) == 1 else None


def _total(name: str, numbers: dict[str, str]) -> str | None:
    """`total`, or `invoice_total` in `invoices`. Beside `total`, an `amount` is before tax."""
    own = set(stems_of(name))
    plain = {
        field: "_".join(word for word in split(spelt) if not own.issuperset(stems_of(word)))
        for field, spelt in numbers.items()
    }
    totals = {field: spelt for field, spelt in plain.items() if "total" in split(spelt)}
    return _only(totals, _TOTALS) or _only(plain, _TOTALS) or _only(plain, _CHARGED)


def _less_payments(name: str, entities: Mapping[str, Entity], total: str, sampled: Sampled) -> Field | None:
    if not (payments := payments_of(name, entities, sampled)):
        return None
    invoice, other = entities[name], entities[payments.entity]
    numbers = _numbers(other)
    amount = _only(numbers, _PAID) or _total(payments.entity, numbers) or _only(numbers, _SUMS)
    money, paid_in = invoice.fields[total].money, amount and other.fields[amount].money
    if not amount or (money.scale if money else 0) != (paid_in.scale if paid_in else 0):
        return None
    rows, uses, which = payments.rows, (total, f"{payments.entity}.{amount}", *payments.uses), ""
    if paid_in and (theirs := paid_in.currency_field) in other.fields:
        if not money or (ours := money.currency_field) not in invoice.fields:
            return None
        rows += f" AND paid.{quoted(theirs)}::text = {table_alias(name, invoice)}.{quoted(ours)}::text"
        uses, which = (*uses, ours, f"{payments.entity}.{theirs}"), " in its currency"
    paid = f"SELECT sum(paid.{quoted(other.fields[amount].column or amount)}::numeric) {rows}"
    return Field(
        type=FieldType.DECIMAL,
        description=f"{total} less its {payments.entity}{which} that went through, whatever the row's status.",
        money=money,
        sql=f"{quoted(invoice.fields[total].column or total)}::numeric - coalesce(({paid}), 0)",
        uses=uses,
    )


def _computed(entity: Entity, template: str, amount: str, other: str, description: str) -> Field:
    columns = (quoted(entity.fields[name].column or name) for name in (amount, other))
    return Field(
        type=FieldType.DECIMAL,
        description=description,
        money=entity.fields[amount].money,
        sql=template.format(*columns),
        uses=(amount, other),
    )


def with_worked_out(name: str, entities: Mapping[str, Entity], sampled: Sampled) -> Entity:
    """Nothing is drafted where the table has its own column for it."""
    entity = entities[name]
    numbers, added = _numbers(entity), dict[str, Field]()
    price, quantity = _only(numbers, _PRICES), _only(numbers, _QUANTITIES)
    has_amount = any(_LINE_AMOUNTS.within(plain) for field, plain in numbers.items() if field != price)
    # A product's quantity is its stock.
    if price and quantity and not has_amount and not words.GOODS.is_all_of(name):
        about = f"{price} times {quantity}, before any discount or tax."
        added["line_total"] = _computed(entity, "{}::numeric * {}::numeric", price, quantity, about)
    total, paid = _total(name, numbers), _only(numbers, _PAID)
    if total and not any(_OWED.within(plain) for field, plain in numbers.items() if field != total):
        if not paid and (unpaid := _less_payments(name, entities, total, sampled)):
            added["unpaid"] = unpaid
        elif paid and entity.fields[total].money == entity.fields[paid].money and not _OWED.within(total):
            about = f"{total} less {paid}, whatever the row's status."
            added["unpaid"] = _computed(entity, "{}::numeric - coalesce({}::numeric, 0)", total, paid, about)
    taken = {*entity.fields, *entity.relations, *entity.left_out}
    return entity.model_copy(
        update={"fields": entity.fields | {n: f for n, f in added.items() if n not in taken}}
    )
