"""The entries of `where` and `having`, checked against what they compare."""

from datetime import date, datetime, tzinfo
from typing import Any

from underprompt.core.errors import Refusal
from underprompt.core.tokens import TOKEN, prefix_of, token_prefix
from underprompt.policy.catalog import DATES, NUMBERS, STRINGS, Field, FieldType
from underprompt.policy.treatment import PSEUDONYMIZE
from underprompt.query import visible
from underprompt.query.checked import CheckedQuery, Column, Condition, Measure
from underprompt.query.constants import as_stored, day_of, read_constant
from underprompt.query.shape import Where
from underprompt.query.sight import Sight
from underprompt.query.visible import invalid

_EQUALITY = ("eq", "in", "ne")
_EMPTINESS = ("is_empty", "not_empty")
_TEXT_OPERATORS = ("contains", "starts_with")
_ANY_NUMBER = Field.model_construct(type=FieldType.DECIMAL)


class Conditions:
    def __init__(self, checked: CheckedQuery, sight: Sight, zone: tzinfo) -> None:
        self._checked = checked
        self._sight = sight
        self._zone = zone

    def add_where(self, column: Column, where: Where, place: str) -> None:
        condition, others = self._where(column, where, place), column.source.anchor.conditions
        for other in others if condition.op == "eq" else ():
            if (other.target, other.op) == (condition.target, "eq") and _exclude_each_other(other, condition):
                raise invalid(
                    f"{other.place} and {place} can't both hold. For either value, use one condition with in."
                )
        others.append(condition)

    def add_having(self, measure: Measure, having: Where, place: str) -> None:
        field = None if measure.fn.startswith("count") else measure.column and measure.column.field
        spec = field.spec if field and field.spec.type not in NUMBERS else _ANY_NUMBER
        self._checked.having.append(self._comparison(measure, spec, having, place))

    def _where(self, column: Column, where: Where, place: str) -> Condition:
        source, field, values = column.source, column.field, where.values
        tokens = [value for value in values if isinstance(value, str) and TOKEN.fullmatch(value)]
        key = self._sight.visible_key(source)
        if where.op in ("eq", "in") and tokens and len(tokens) == len(values):
            if field is None or (field is key and prefix_of(tokens[0]) == token_prefix(source.entity)):
                return Condition(Column(source), "eq", tokens, place, has_tokens=True)
            if field.treatment == PSEUDONYMIZE and field.spec.type is not FieldType.JSON:
                return Condition(column._replace(as_text=True), "eq", tokens, place, has_tokens=True)
        if field is None:
            if where.op in _EMPTINESS:
                return self._comparison(column, _ANY_NUMBER, where, place)
            if tokens or not key:
                raise Refusal(
                    "hidden_field",
                    f"{place}: a {source.entity} is matched only with eq or in, against its refs. "
                    "Get them from search or a query, or filter on one of its fields.",
                )
            # "Invoice 98", however the model spells the way to it.
            column, field = Column(source, key), key
        constants = map(str, values) if where.op in _EQUALITY else () if where.op in _EMPTINESS else None
        visible.require_visible(self._checked, column, "filtered", constants)
        if tokens and field.spec.public:
            raise invalid(
                f"{place}: {field.entity}.{field.name} is never masked, so no pseudonym matches it. "
                "Group by it to list its values, or use search."
            )
        return self._comparison(column, field.spec, where, place)

    def _comparison(self, target: Column | Measure, spec: Field, where: Where, place: str) -> Condition:
        op = "eq" if where.op == "in" else where.op
        if op in _EMPTINESS:
            if any(str(value).lower() == "false" for value in where.values):
                raise invalid(f"{place}: is_empty and not_empty take no values. Use the one that you mean.")
            return Condition(target, op, [], place)
        if not where.values or (op not in _EQUALITY and len(where.values) > 1):
            raise invalid(
                f"{place}: {where.op} takes {'one value or more' if op in _EQUALITY else 'one value'}."
            )
        if op in _TEXT_OPERATORS and spec.type not in STRINGS:
            raise invalid(f"{place}: {op} works on labels only. Use eq, gte or lt.")
        values: list[Any] = [read_constant(value, spec.type, place) for value in where.values]
        if spec.type not in DATES:
            return Condition(target, op, values, place)
        moments: list[date] = values
        # Against a timestamp, a date means the whole of that day where the person is.
        if spec.type is FieldType.DATE or all(isinstance(each, datetime) for each in moments):
            return Condition(target, op, [as_stored(each, spec, self._zone) for each in moments], place)
        days = [day_of(each, spec, self._zone) for each in moments]
        if op in _EQUALITY:
            return Condition(target, op, days, place)
        return Condition(target, op, [days[0].last if op in ("lte", "gt") else days[0].first], place)


def _exclude_each_other(first: Condition, second: Condition) -> bool:
    is_text = all(isinstance(value, str) for value in (*first.values, *second.values))
    return is_text and set(first.values).isdisjoint(second.values)
