"""The SQL compiler. Names come from the catalog and values are bound: the model writes no SQL."""

from collections.abc import Collection, Mapping, Sequence

import orjson

from underprompt.core.tokens import TOKEN
from underprompt.policy.catalog import DATES, Catalog, FieldType
from underprompt.postgres.compiler.predicates import COMPARISONS, key_test, value_test
from underprompt.postgres.compiler.sources import Sources
from underprompt.postgres.compiler.statement import Statement
from underprompt.postgres.names import Viewer, quoted
from underprompt.query.checked import (
    Admitted,
    CheckedQuery,
    Column,
    Condition,
    Labels,
    Measure,
    Output,
    Source,
)


class Compiler:
    """Compiles one statement. It casts no column: a failed cast would tell something of a row."""

    def __init__(
        self,
        checked: CheckedQuery,
        catalog: Catalog,
        not_null: Mapping[str, Collection[str]],
        viewer: Viewer,
        *,
        zone: str,
        salt: str,
    ) -> None:
        self._checked = checked
        self._entities = catalog.entities
        self._viewer = viewer
        self._zone = zone
        self._salt = salt
        self._not_null = not_null
        self._statement = Statement()
        self._sources = Sources(catalog, not_null, viewer, self._statement)

    def compile(self, outputs: Sequence[Output]) -> tuple[Statement, list[int]]:
        """The statement, and how many SQL columns each output takes. It reads one row past the limit."""
        checked, sources = self._checked, self._sources
        tests, order = self._tests(checked.root), _clause("ORDER BY", ", ", self._order())
        page = f"{order} LIMIT {'ALL' if checked.limit is None else checked.limit + 1}"
        if checked.offset:
            page += f" OFFSET {self._statement.bind(checked.offset)}"
        choosing = sources.joins(checked.root)
        selected = [self._selected(output) for output in outputs]
        if checked.is_grouped:
            page = (
                _clause("GROUP BY", ", ", self._groups(outputs, selected))
                + _clause("HAVING", " AND ", list(map(self._condition, checked.having)))
                + page
            )
        if checked.is_grouped or checked.limit is None or sources.joins(checked.root) == choosing:
            rows = sources.from_where(checked.root, tests) + page
        else:
            # PostgreSQL would join every row and then sort, so what is only selected is joined to the page.
            rows = sources.from_page(checked.root, choosing, tests, page) + order
        inner = [sql for each in selected for sql in each]
        forms = [form for output in outputs for form in self._forms(output)]
        # Values are made ready to load only for the rows of the page. Where all are ready, `page` is planned away.
        self._statement.text = (
            f"SELECT {', '.join(f'c{n}{form}' for n, form in enumerate(forms))} "
            f"FROM (SELECT {', '.join(f'{sql} AS c{n}' for n, sql in enumerate(inner))} {rows}) page"
        )
        return self._statement, [len(each) for each in selected]

    def _forms(self, output: Output) -> list[str]:
        """What follows each of its columns so that it loads: a key as text or an integer, and UTC as UTC."""
        if isinstance(output, Column) and output.field is None:
            entity = self._entities[output.source.entity]
            integers = {
                f.column or name
                for name, f in entity.fields.items()
                if f.type is FieldType.INTEGER and not f.sql
            }
            return ["" if column in integers else "::text" for column in entity.key]
        column = output.column if isinstance(output, Measure) and output.fn in ("min", "max") else output
        if isinstance(column, Column) and column.field and not (column.as_text or column.bucket):
            return [
                " AT TIME ZONE 'UTC'" if column.field.spec.utc and column.field.spec.type in DATES else ""
            ]
        return [""]

    def _tests(self, anchor: Source) -> list[str]:
        tests = [self._condition(condition) for condition in anchor.conditions]
        for source in anchor.walk():
            if source.many and source.parent and source.parent.anchor is anchor:
                rows = self._sources.from_where(source, self._tests(source))
                tests.append(f"{'NOT ' if source.many == 'without' else ''}EXISTS (SELECT {rows})")
        return tests

    def _selected(self, output: Output) -> list[str]:
        if isinstance(output, Admitted):
            return [self._sources.admits(output.source, output.rules)]
        if isinstance(output, Measure):
            return [self._measure(output)]
        if output.field is None:
            return self._sources.key(output.source)
        value = self._value(output)
        if output in self._checked.groups and self._labels(output):
            # Labels that look the same to the model are one group.
            return [f"min({value})" if self._viewer == "reader" else f"string_agg(DISTINCT {value}, ', ')"]
        return [value]

    def _value(self, column: Column) -> str:
        assert column.field
        spec = column.field.spec
        sql = f"{self._sources.alias(column.source)}.{quoted(column.field.name)}"
        if column.bucket:
            if spec.utc:
                sql += " AT TIME ZONE 'UTC'"
            if spec.utc or spec.type is FieldType.TIMESTAMPTZ:
                # Without the colon, CET would be read as an abbreviation, which has no summer time.
                sql += f" AT TIME ZONE {self._statement.bind_once('zone', f':{self._zone}')}"
            return f"date_trunc('{column.bucket}', ({sql})::timestamp)::date"
        return f"{sql}::text" if column.as_text else sql

    def _labels(self, column: Column) -> Labels | None:
        return self._checked.labels.get(column.field) if column.field else None

    def _as_seen(self, column: Column, *, comparable: bool = False) -> str:
        """A field as the model would see it, which for a label may be masked."""
        sql = self._value(column)
        if labels := self._labels(column):
            table = labels.comparable if comparable else labels.masked
            return f"coalesce({self._statement.bind_once(id(table), orjson.dumps(table).decode())}::jsonb ->> {sql}, {sql})"
        return sql

    def _identity(self, column: Column) -> list[str]:
        return [self._as_seen(column)] if column.field else self._sources.key(column.source)

    def _measure(self, measure: Measure) -> str:
        if measure.column is None:
            return "count(*)"
        first, *others = self._identity(measure.column)
        if measure.fn == "count_distinct":
            return f"count(DISTINCT ({', '.join([first, *others])})) FILTER (WHERE {first} IS NOT NULL)"
        field = measure.column.field
        if measure.fn == "avg" and field and field.spec.type in (FieldType.INTEGER, FieldType.DECIMAL):
            return f"trim_scale(round(avg({first}), 8))"
        return f"{measure.fn}({first})"

    def _groups(self, outputs: Sequence[Output], selected: list[list[str]]) -> list[str]:
        checked = self._checked
        groups = [sql for column in checked.groups for sql in self._identity(column)]
        groups += (
            self._as_seen(column, comparable=True) for column in checked.groups if self._labels(column)
        )
        # The rest are fields of the grouped records, which split no group.
        position = 1
        for output, columns in zip(outputs, selected, strict=True):
            if not isinstance(output, Measure) and output not in checked.groups:
                groups += map(str, range(position, position + len(columns)))
            position += len(columns)
        for target, _ in checked.order or ():
            if isinstance(target, Column) and target not in checked.groups:
                groups += self._sort_keys(target)
        return list(dict.fromkeys(groups))

    def _order(self) -> list[str]:
        checked = self._checked
        if checked.order is None:
            return []
        # Ties are broken by what the model can see, never by where a row happens to lie.
        if checked.is_grouped:
            ties = [(column, False) for column in checked.groups]
        else:
            # The same way as the last field, so that one index serves both.
            ties = [(Column(checked.root), any(descends for _, descends in checked.order[-1:]))]
        terms: dict[str, str] = {}
        for target, descends in (*checked.order, *ties):
            direction = "" if not descends else " DESC" if self._is_never_null(target) else " DESC NULLS LAST"
            for sql in self._sort_keys(target):
                terms.setdefault(sql, sql + direction)
        masked = [self._as_seen(column) for column in checked.groups if self._labels(column)]
        if masked and not checked.root.is_key_hidden and (key := self._sources.key(checked.root)):
            # Labels that differ only in a pseudonym come in the order of their rows.
            masked.insert(0, f"min(ROW({', '.join(key)})::text)")
        return [*terms.values(), *masked]

    def _sort_keys(self, target: Column | Measure) -> list[str]:
        if isinstance(target, Measure):
            return [self._measure(target)]
        if target.field:
            return [self._as_seen(target, comparable=True)]
        key = self._sources.key(target.source)
        if key and not target.source.is_key_hidden:
            return key
        salt = self._statement.bind_once("salt", self._salt)
        row = f"ROW({', '.join(key)})" if key else self._sources.row_identity(target.source)
        return [f"sha256(convert_to({salt} || {row}::text, 'UTF8'))"]

    def _is_never_null(self, target: Column | Measure) -> bool:
        """`NULLS LAST` would keep an index from serving a descending page."""
        if isinstance(target, Measure) or target.source is not self._checked.root:
            return False
        field = target.field
        conditions = target.source.conditions
        if not field or any(each.target == target and each.op in COMPARISONS for each in conditions):
            return True
        return not field.spec.sql and (field.spec.column or field.name) in self._not_null[field.entity]

    def _condition(self, condition: Condition) -> str:
        target, op, statement = condition.target, condition.op, self._statement
        assert not condition.has_tokens
        if isinstance(target, Measure):
            return value_test(statement, self._measure(target), None, condition)
        if target.field is None:
            return key_test(statement, self._sources.key(target.source), condition)
        names_a_token = any(isinstance(value, str) and TOKEN.search(value) for value in condition.values[:1])
        is_exact = op in ("eq", "ne") or (op not in COMPARISONS and names_a_token)
        type_ = FieldType.TEXT if target.as_text else target.field.spec.type
        return value_test(statement, self._as_seen(target, comparable=not is_exact), type_, condition)


def _clause(word: str, joiner: str, items: list[str]) -> str:
    return f" {word} {joiner.join(items)}" if items else ""
