"""The guard: no filter, order, group or total may depend on a value that the model can't see."""

from datetime import date, datetime, timedelta, tzinfo
from typing import Any, Literal

from underprompt.core.errors import Refusal
from underprompt.core.tokens import TOKEN
from underprompt.policy.catalog import DATES, NUMBERS, REF, STRINGS, Field, FieldType
from underprompt.policy.rulebook import RuledField
from underprompt.policy.treatment import PSEUDONYMIZE
from underprompt.query.checked import CheckedQuery, Column, Condition, Measure
from underprompt.query.constants import as_stored, read_constant
from underprompt.query.shape import MeasureOf, Query, Where
from underprompt.query.sight import Paths, Sight, listed

_EQUALITY = ("eq", "in", "ne")
_EMPTINESS = ("is_empty", "not_empty")
_TEXT_OPERATORS = ("contains", "starts_with")
_ORDERED = NUMBERS | DATES | {FieldType.TIME, FieldType.INTERVAL}
_ANY_NUMBER = Field.model_construct(type=FieldType.DECIMAL)


def check_query(query: Query, sight: Sight, zone: tzinfo) -> CheckedQuery:
    sight.require(query.entity)
    return _Guard(query, sight, zone).check()


def _invalid(message: str) -> Refusal:
    return Refusal("invalid_query", message)


def _hidden(field: RuledField, verb: str) -> Refusal:
    hint = " It can be matched only with eq or in, against pseudonyms from this conversation."
    return Refusal(
        "hidden_field",
        f"{field.entity}.{field.name} is hidden from the assistant, so it can't be {verb}."
        + (hint if field.treatment == PSEUDONYMIZE and verb == "filtered" else ""),
    )


def _are_tokens(values: tuple[object, ...]) -> bool:
    return all(isinstance(value, str) and TOKEN.fullmatch(value) for value in values)


class _Guard:
    def __init__(self, query: Query, sight: Sight, zone: tzinfo) -> None:
        self._query = query
        self._sight = sight
        self._zone = zone
        if set(query.with_) & set(query.without):
            raise _invalid("A relation can't be in both `with` and `without`. Use two queries.")
        self._many: dict[str, Literal["with", "without"]] = dict.fromkeys(query.with_, "with")
        self._many.update(dict.fromkeys(query.without, "without"))
        self._checked = CheckedQuery(sight.source(query.entity), limit=query.limit, offset=query.offset)
        self._paths = Paths(sight, self._checked.root, self._many)

    def check(self) -> CheckedQuery:
        query, checked = self._query, self._checked
        for path, clause in self._many.items():
            self._paths.to_many(path, f"An entry of `{clause}`")
        for position, where in enumerate(query.where):
            column = self._paths.column(where.field, f"where.{position}.field")
            column.source.anchor.conditions.append(self._condition(column, where, f"where.{position}"))
        if query.group_by or query.measures or query.having:
            self._group()
        else:
            self._select()
        checked.order = [
            (self._sorted_by(order.field, f"order_by.{position}.field"), order.dir == "desc")
            for position, order in enumerate(query.order_by)
        ]
        return checked

    def _outer(self, path: str, place: str) -> Column:
        column = self._paths.column(path, place)
        if (inner := column.source.anchor) is not self._checked.root:
            raise _invalid(
                f"{place} is inside a to-many relation, which only filters. Query {inner.entity} instead."
            )
        return column

    def _select(self) -> None:
        entity, outputs = self._query.entity, self._checked.outputs
        own_ref = [REF] if self._sight.has_refs(entity) else []
        for position, path in enumerate(
            [*own_ref, *(self._query.select or self._sight.default_paths(entity))]
        ):
            column = self._outer(path, f"select.{position - len(own_ref)}")
            field = column.field
            if field and field.is_dropped:
                raise _hidden(field, "read")
            is_text = bool(field and field.treatment and field.spec.type is not FieldType.JSON)
            outputs[path] = column._replace(as_text=True) if is_text else column

    def _group(self) -> None:
        query, checked = self._query, self._checked
        checked.is_grouped = True
        for position, group in enumerate(query.group_by):
            column = self._outer(group.field, f"group_by.{position}.field")
            self._require_visible(column, "grouped")
            if group.bucket and not (column.field and column.field.spec.type in DATES):
                raise _invalid(f"group_by.{position}: only a date takes a bucket. Remove it.")
            if group.field in checked.outputs:
                raise _invalid(
                    f"group_by.{position} repeats a field. Group by it once, with the finer bucket."
                )
            self._add_group(group.field, column._replace(bucket=group.bucket))
        for position, measure in enumerate(query.measures):
            name = f"{measure.fn}_{measure.field}" if measure.field else measure.fn
            if isinstance(checked.outputs.get(name), Column):
                raise _invalid(f"measures.{position} has the name of a grouped field. Give it a field.")
            checked.outputs[name] = self._measure(measure, f"measures.{position}")
        for position, path in enumerate(query.select):
            if path not in checked.outputs:
                raise _invalid(f"select.{position} is neither grouped nor a measure. Move it to group_by.")
        for position, having in enumerate(query.having):
            measure = checked.outputs.get(having.field)
            if not isinstance(measure, Measure):
                names = listed(
                    name for name, output in checked.outputs.items() if isinstance(output, Measure)
                )
                raise _invalid(f"having.{position}.field must be one of this query's measures: {names}.")
            checked.having.append(self._comparison(measure, _spec_of(measure), having, f"having.{position}"))

    def _add_group(self, name: str, column: Column) -> None:
        self._checked.outputs[name] = column
        self._checked.groups.append(column)

    def _measure(self, measure: MeasureOf, place: str) -> Measure:
        if not measure.field:
            if measure.fn != "count":
                raise _invalid(f"{place}: {measure.fn} needs a field.")
            return Measure("count")
        column = self._outer(measure.field, f"{place}.field")
        self._require_visible(column, "counted or totalled")
        if measure.fn in ("count", "count_distinct"):
            return Measure(measure.fn, column)
        field, adds_up = column.field, measure.fn in ("sum", "avg")
        if not field or field.spec.type not in (NUMBERS | {FieldType.INTERVAL} if adds_up else _ORDERED):
            raise _invalid(f"{place}: {measure.fn} needs {'a number' if adds_up else 'a number or a date'}.")
        if adds_up and column.source is not self._checked.root:
            raise _invalid(
                f"{place} would count a {field.entity} once for each {self._query.entity} that points at it. "
                f"Query {field.entity} itself, and filter it through `with`."
            )
        if field.spec.money and field.spec.money.currency_field:
            # Amounts in different currencies don't add up, so each currency gets its own row.
            path = measure.field.removesuffix(field.name) + field.spec.money.currency_field
            currency = self._outer(path, f"The currency of {place}")
            self._require_visible(currency, "grouped, as totalling this amount requires")
            if currency not in self._checked.groups:
                self._add_group(path, currency)
        return Measure(measure.fn, column)

    def _sorted_by(self, path: str, place: str) -> Column | Measure:
        checked = self._checked
        if checked.is_grouped and path in checked.outputs:
            return checked.outputs[path]
        try:
            column = self._outer(path, place)
        except Refusal as refusal:
            if not checked.is_grouped or refusal.code != "unknown_field":
                raise
        else:
            self._require_visible(column, "sorted")
            if not checked.is_grouped or column in checked.groups:
                return column
        raise _invalid(f"{place} must be a group or a measure of this query: {listed(checked.outputs)}.")

    def _require_visible(self, column: Column, verb: str, constants: list[str] | None = None) -> None:
        """Every use but selecting passes here. A label is noted, to be compared as the model would see it."""
        field = column.field
        if field is None:
            return
        if field.treatment:
            raise _hidden(field, verb)
        name = f"{field.entity}.{field.name}"
        if field.spec.type is FieldType.JSON:
            raise Refusal("hidden_field", f"{name} is JSON, which can be selected but not {verb}.")
        if field.spec.public or field.spec.type not in STRINGS:
            return
        if field.spec.type is FieldType.TEXT and field.spec.kind is None:
            raise Refusal("hidden_field", f"{name} is free text, so it can't be {verb}. Use search.")
        compared = self._checked.compared_labels
        known = compared.get(field, set[str]())
        compared[field] = None if known is None or constants is None else known | set(constants)

    def _condition(self, column: Column, where: Where, place: str) -> Condition:
        field = column.field
        by_token = where.op in ("eq", "in") and bool(where.values) and _are_tokens(where.values)
        if field is None:
            if where.op in _EMPTINESS:
                return Condition(column, where.op, [])
            if not by_token:
                message = (
                    f"{place}: a {column.source.entity} is matched only with eq or in, against its refs."
                )
                raise Refusal("hidden_field", message)
            return Condition(column, "eq", list(where.values), has_tokens=True)
        if by_token and field.treatment == PSEUDONYMIZE and field.spec.type is not FieldType.JSON:
            return Condition(column._replace(as_text=True), "eq", list(where.values), has_tokens=True)
        is_exact = where.op in _EQUALITY or where.op in _EMPTINESS
        self._require_visible(
            column, "filtered", [str(value) for value in where.values] if is_exact else None
        )
        return self._comparison(column, field.spec, where, place)

    def _comparison(self, target: Column | Measure, spec: Field, where: Where, place: str) -> Condition:
        op = "eq" if where.op == "in" else where.op
        if op in _EMPTINESS:
            return Condition(target, op, [])
        if not where.values or (op not in _EQUALITY and len(where.values) > 1):
            raise _invalid(
                f"{place}: {where.op} takes {'one value or more' if op in _EQUALITY else 'one value'}."
            )
        if op in _TEXT_OPERATORS and spec.type not in STRINGS:
            raise _invalid(f"{place}: {op} works on labels only. Use eq, gte or lt.")
        values: list[Any] = [read_constant(value, spec.type, place) for value in where.values]
        if spec.type not in DATES:
            return Condition(target, op, values)
        # Against a timestamp, a date means the whole of that day where the person is.
        if spec.type is not FieldType.DATE and not any(isinstance(value, datetime) for value in values):
            if op in _EQUALITY and isinstance(target, Column):
                return Condition(target._replace(bucket="day"), op, values)
            if op in ("lte", "gt"):
                day: date = values[0]
                op, values = ("lt" if op == "lte" else "gte"), [day + timedelta(days=1)]
        return Condition(target, op, [as_stored(value, spec, self._zone) for value in values])


def _spec_of(measure: Measure) -> Field:
    field = measure.column and measure.column.field
    return (
        field.spec
        if field and field.spec.type not in NUMBERS and not measure.fn.startswith("count")
        else _ANY_NUMBER
    )
