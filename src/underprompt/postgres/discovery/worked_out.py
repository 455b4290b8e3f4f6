"""Drafts the two amounts that everyday questions need and a query can't work out: a line's, and what is owed."""

from psycopg import sql

from underprompt.policy.catalog import NUMBERS, Entity, Field, FieldType
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.words import Words, split

_UNITS = Words("cents cent pence minor centimos centavos")
_PRICES = Words("price unit_price price_each unit_amount precio precio_unitario precio_unidad")
_QUANTITIES = Words("quantity qty units quantity_ordered cantidad unidades")
_TOTALS = Words("total amount total_amount amount_total grand_total importe importe_total monto")
_PAID = Words("paid amount_paid paid_amount total_paid pagado cobrado importe_pagado importe_cobrado")
_LINE_AMOUNTS = Words("total subtotal amount importe monto")
_OWED = Words("balance due owed outstanding unpaid remaining saldo pendiente")


def _numbers(entity: Entity) -> dict[str, str]:
    """Each visible number, to its name without `_cents`."""
    return {
        name: "_".join(word for word in split(name) if not _UNITS.is_all_of(word))
        for name, field in entity.fields.items()
        if field.type in NUMBERS and not field.kind and name not in entity.key and "." not in name
    }


def _only(numbers: dict[str, str], sort: Words) -> str | None:
    found = [name for name, plain in numbers.items() if sort.is_all_of(plain)]
    return found[0] if len(found) == 1 else None


def _computed(entity: Entity, template: str, amount: str, other: str, description: str) -> Field:
    columns = (sql.Identifier(entity.fields[name].column or name).as_string() for name in (amount, other))
    return Field(
        type=FieldType.DECIMAL,
        description=description,
        money=entity.fields[amount].money,
        sql=template.format(*columns),
        uses=(amount, other),
    )


def with_worked_out(name: str, entity: Entity) -> Entity:
    """Nothing is drafted where the table has its own column for it."""
    numbers, added = _numbers(entity), dict[str, Field]()
    price, quantity = _only(numbers, _PRICES), _only(numbers, _QUANTITIES)
    has_amount = any(_LINE_AMOUNTS.within(plain) for field, plain in numbers.items() if field != price)
    # A product's quantity is its stock.
    if price and quantity and not has_amount and not words.GOODS.is_all_of(name):
        about = f"{price} times {quantity}, before any discount or tax."
        added["line_total"] = _computed(entity, "{}::numeric * {}::numeric", price, quantity, about)
    total, paid = _only(numbers, _TOTALS), _only(numbers, _PAID)
    is_comparable = total and paid and entity.fields[total].money == entity.fields[paid].money
    if total and paid and is_comparable and not any(map(_OWED.within, numbers.values())):
        about = f"{total} less {paid}, whatever the row's status."
        added["unpaid"] = _computed(entity, "{}::numeric - coalesce({}::numeric, 0)", total, paid, about)
    taken = {*entity.fields, *entity.relations, *entity.left_out}
    return entity.model_copy(
        update={"fields": entity.fields | {n: f for n, f in added.items() if n not in taken}}
    )
