"""Marks amounts, and ties each to the currency of its row or its parent, so that no sum mixes currencies."""

from collections.abc import Mapping
from functools import partial

from underprompt.policy.catalog import NUMBERS, Entity, Field, FieldType, Money
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.words import Words, stems_of

_RATES = Words("rental_rate hourly_rate daily_rate unit_price unit_cost tarifa")
_CODES = Words("code iso iso_code codigo")
_NOT_AMOUNTS = Words(
    """id count quantity qty number percent percentage pct rate ratio days hours minutes seconds items units
    weight points pages score rating year month day bytes size type status version position stock""",
    "cantidad numero porcentaje tipo tasa dias horas unidades peso puntos",
)
_IN_UNITS = "Read and filtered in whole units of its currency: 12.50, not 1250."
_MAX_HOPS = 3


def _is_amount(name: str, field: Field, has_currency: bool) -> bool:
    if field.type not in NUMBERS or field.kind or field.visible:
        return False
    if words.CENTS.ends(name) or _RATES.ends(name) or words.PRICES.ends(name):
        return True
    if _NOT_AMOUNTS.within(name):
        return False
    if field.type is FieldType.INTEGER:
        return has_currency and words.AMOUNTS.within(name)
    return words.AMOUNTS.within(name) or (has_currency and field.type is FieldType.DECIMAL)


def _own_currencies(entity: Entity, entities: Mapping[str, Entity]) -> dict[str, str]:
    """The name of each currency column or relation, to the field that holds its value."""
    found = {
        name: name
        for name, field in entity.fields.items()
        if words.CURRENCIES.heads(name) and not field.kind and name not in entity.key[-1:]
    }
    for name, relation in entity.relations.items():
        if words.CURRENCIES.heads(name):
            fields = entities[relation.to].fields
            shown = [n for n, f in fields.items() if f.visible or n not in entities[relation.to].key]
            if code := next(iter([n for n in shown if _CODES.ends(n)] or shown), None):
                found[name] = f"{name}.{code}"
    return found


def _currency_of(
    amount: str, entity: Entity, entities: Mapping[str, Entity], tenant_table: str | None
) -> str | None:
    level = [("", entity)]
    seen = {tenant_table}
    for _ in range(_MAX_HOPS):
        for prefix, holder in level:
            if own := _own_currencies(holder, entities):
                # `price_currency` is `price_cents`'s, and a bare `currency` is every other amount's.
                stems = set(stems_of(amount))
                best = max(own, key=lambda n: (len(stems & set(stems_of(n))), words.CURRENCIES.is_all_of(n)))
                return prefix + own[best]
        parents: list[tuple[str, Entity]] = []
        for prefix, holder in level:
            for name in sorted(holder.relations, key=partial(_parent_rank, holder, entities)):
                to = holder.relations[name].to
                if to not in seen and not words.PLACES.heads(to):
                    seen.add(to)
                    parents.append((f"{prefix}{name}.", entities[to]))
        level = parents
    return None


def _parent_rank(entity: Entity, entities: Mapping[str, Entity], relation: str) -> tuple[bool, bool, bool]:
    """A line is in its invoice's currency before its product's or its customer's."""
    to = entity.relations[relation].to
    return (words.GOODS.heads(to), entities[to].person, relation != entity.tenant_via)


def with_money(entity: Entity, entities: Mapping[str, Entity], tenant_table: str | None) -> Entity:
    """The tenant's own currency is the same on every row that a call sees, so it needs no join."""
    has_currency = bool(_own_currencies(entity, entities))
    fields = dict(entity.fields)
    for name, field in entity.fields.items():
        if name not in entity.key and _is_amount(name, field, has_currency):
            scale = 2 if words.CENTS.within(name) else 0
            money = Money(scale=scale, currency_field=_currency_of(name, entity, entities, tenant_table))
            fields[name] = field.model_copy(update={"money": money})
            if scale:
                # The model would take the column's name at its word.
                description = " ".join(filter(None, (field.description, _IN_UNITS)))
                fields[name] = Field(type=FieldType.DECIMAL, description=description, money=money)
    return entity.model_copy(update={"fields": fields})
