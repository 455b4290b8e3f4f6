"""From a query as the model wrote it to one that may run. Whatever would leak or mislead is refused."""

from datetime import tzinfo
from typing import Literal, get_args

from underprompt.core.errors import Refusal
from underprompt.policy.catalog import DATES, NUMBERS, REF, FieldType
from underprompt.query import visible
from underprompt.query.checked import CheckedQuery, Column, Measure
from underprompt.query.conditions import Conditions
from underprompt.query.paths import Paths
from underprompt.query.shape import Function, GroupBy, MeasureOf, Query
from underprompt.query.sight import Sight, listed
from underprompt.query.visible import hidden, invalid

_EVERY = "*"
_ORDERED = NUMBERS | DATES | {FieldType.TIME, FieldType.INTERVAL}
# The longest first, since count_distinct_city also starts with count.
_FUNCTIONS: list[Function] = sorted(get_args(Function), key=len, reverse=True)


def check_query(query: Query, sight: Sight, zone: tzinfo) -> CheckedQuery:
    sight.require(query.entity)
    return _Guard(query, sight, zone).check()


class _Guard:
    def __init__(self, query: Query, sight: Sight, zone: tzinfo) -> None:
        self._query = query
        self._sight = sight
        if set(query.with_) & set(query.without):
            raise invalid("A relation can't be in both `with` and `without`. Use two queries.")
        self._many: dict[str, Literal["with", "without"]] = dict.fromkeys(query.with_, "with")
        self._many.update(dict.fromkeys(query.without, "without"))
        self._checked = CheckedQuery(sight.source(query.entity), limit=query.limit, offset=query.offset)
        self._checked.is_grouped = bool(query.group_by or query.measures or query.having)
        self._paths = Paths(sight, self._checked.root, self._many)
        self._conditions = Conditions(self._checked, sight, zone)

    def check(self) -> CheckedQuery:
        query, checked = self._query, self._checked
        for position, group in enumerate(query.group_by):
            self._group(group, f"group_by.{position}")
        for path, clause in self._many.items():
            self._paths.to_many(path, f"An entry of `{clause}`")
        for position, measure in enumerate(query.measures):
            self._measure(measure, f"measures.{position}")
        for position, where in enumerate(query.where):
            if isinstance(checked.outputs.get(where.field), Measure) and not self._is_field(where.field):
                raise invalid(f"where.{position} tests a measure. Move it to having.")
            column = self._paths.column(where.field, f"where.{position}.field")
            self._conditions.add_where(column, where, f"where.{position}")
        for position, having in enumerate(query.having):
            measure = self._named(having.field, f"having.{position}.field")
            if not isinstance(measure, Measure):
                raise invalid(
                    f"having.{position}.field must be a measure, such as count or sum_total. Test a field in where."
                )
            self._conditions.add_having(measure, having, f"having.{position}")
        self._select()
        checked.order = [
            (self._sorted_by(order.field, f"order_by.{position}.field"), order.dir == "desc")
            for position, order in enumerate(query.order_by)
        ]
        return checked

    def _is_field(self, name: str) -> bool:
        return name in self._sight.fields(self._query.entity)

    def _outer(self, path: str, place: str, *, may_fan_out: bool = False) -> Column:
        column = self._paths.column(path, place, may_fan_out=may_fan_out)
        if (inner := column.source.anchor) is not self._checked.root:
            raise invalid(
                f"{place} is inside a to-many relation, which only filters. Query {inner.entity} instead."
            )
        return column

    def _named(self, name: str, place: str) -> Column | Measure:
        """A field of each row. In a grouped query: a group, a measure, or a field of a grouped record."""
        checked = self._checked
        if not checked.is_grouped:
            return self._outer(name, place)
        if name in checked.outputs:
            return checked.outputs[name]
        fn: Function | None = next((fn for fn in _FUNCTIONS if f"{name}_".startswith(f"{fn}_")), None)
        if fn and not self._is_field(name):
            # A measure's name says all of it, so it needn't be declared.
            return self._measure(MeasureOf(fn=fn, field=name[len(fn) + 1 :]), place)
        try:
            column = self._outer(name, place)
        except Refusal as refusal:
            if refusal.code != "unknown_field":
                raise
        else:
            if checked.is_one_per_row(column):
                return column
        raise invalid(
            f"{place} must be a field of a grouped record, or one of: {listed(checked.outputs)}. "
            "Remove it, or add it to group_by or measures."
        )

    def _select(self) -> None:
        entity, checked = self._query.entity, self._checked
        paths = {path: f"select.{position}" for position, path in enumerate(self._query.select)}
        wants_all = paths.pop(_EVERY, None) or not paths
        if not checked.is_grouped:
            own = [REF] if self._sight.has_refs(entity) else []
            paths = (
                dict.fromkeys([*own, *(self._sight.default_paths(entity) if wants_all else ())], "select")
                | paths
            )
        for path, place in paths.items():
            output = self._named(path, place)
            if isinstance(output, Column):
                field = output.field
                if field and field.is_dropped:
                    raise hidden(field, "read")
                is_text = bool(field and field.treatment and field.spec.type is not FieldType.JSON)
                checked.outputs[path] = Column(output.source, field, output.bucket, is_text or output.as_text)
        if not checked.outputs:
            raise Refusal(
                "hidden_field", f"Every field of {entity} is hidden from the assistant. It can be counted."
            )

    def _group(self, group: GroupBy, place: str) -> None:
        column = self._outer(group.field, f"{place}.field", may_fan_out=True)
        visible.require_visible(self._checked, column, "grouped")
        if group.bucket and not (column.field and column.field.spec.type in DATES):
            raise invalid(f"{place}: only a date takes a bucket. Remove it.")
        column = column._replace(bucket=group.bucket)
        if self._checked.outputs.get(group.field, column) != column:
            raise invalid(f"{place} repeats a field. Group by it once, with the finer bucket.")
        # A row counts once for each record that a link table leads it to, so each of those is a group.
        for link in self._checked.root.walk():
            if link.onward and (record := self._paths.onward(link)) not in (column, *self._checked.groups):
                self._add_group(record.source.path, record)
        self._add_group(group.field, column)

    def _add_group(self, name: str, column: Column) -> None:
        self._checked.outputs[name] = column
        if column not in self._checked.groups:
            self._checked.groups.append(column)

    def _measure(self, asked: MeasureOf, place: str) -> Measure:
        path = None if asked.field == _EVERY else asked.field
        if not path and asked.fn != "count":
            raise invalid(f"{place}: {asked.fn} needs a field.")
        name = f"{asked.fn}_{path}" if path else "count"
        if isinstance(self._checked.outputs.get(name), Column):
            raise invalid(f"{place} has the name of a grouped field. Give it another field.")
        column = self._measured(asked.fn, path, place) if path else None
        measure = self._checked.outputs[name] = Measure(asked.fn, column)
        return measure

    def _measured(self, fn: Function, path: str, place: str) -> Column:
        checked = self._checked
        column = self._outer(path, f"{place.removesuffix('.field')}.field")
        visible.require_visible(checked, column, "counted or totalled")
        if fn in ("count", "count_distinct"):
            return column
        field, adds_up = column.field, fn in ("sum", "avg")
        if not field or field.spec.type not in (NUMBERS | {FieldType.INTERVAL} if adds_up else _ORDERED):
            raise invalid(f"{place}: {fn} needs {'a number' if adds_up else 'a number or a date'}.")
        if adds_up and column.source is not checked.root:
            raise invalid(
                f"{place} would count a {field.entity} once for each {self._query.entity} that leads to it. "
                f"Query {field.entity} itself, and filter it through `with`."
            )
        if field.spec.money and field.spec.money.currency_field:
            # Amounts in different currencies don't add up, so each currency gets its own row.
            path = path.removesuffix(field.name) + field.spec.money.currency_field
            currency = self._outer(path, f"The currency of {place}")
            visible.require_visible(checked, currency, "grouped, as totalling this amount requires")
            if currency not in checked.groups:
                checked.split_by = path
                self._add_group(path, currency)
        return column

    def _sorted_by(self, path: str, place: str) -> Column | Measure:
        try:
            target = self._named(path, place)
        except Refusal as refusal:
            if refusal.code == "invalid_query" and self._is_field(path):
                # That it is hidden matters more than that it isn't grouped.
                visible.require_visible(self._checked, self._outer(path, place), "sorted")
            raise
        if isinstance(target, Column):
            visible.require_visible(self._checked, target, "sorted")
        return target
