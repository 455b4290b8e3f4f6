"""Foreign keys that the schema only implies, and the names of relations."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from psycopg import Connection, sql

from underprompt.postgres.discovery.samples import try_query
from underprompt.postgres.discovery.schema import Column, ForeignKey, Schema, Table, TableId
from underprompt.postgres.discovery.words import Words, singular, stems_of

_ID_AFFIX = re.compile(r"(?i:[_ ](?:id|uuid|fk)$|^(?:id|fk)_)|(?<=[a-z0-9])I[dD]$|^id(?=[A-Z])")
# Tables with no constraint collect a few orphans.
_AGREEING_SHARE = 0.8
_ROWS_COMPARED = 1_000
# `stripe_customer_id` is Stripe's customer, though the column may be empty so far.
_OTHER_SYSTEMS = Words("external legacy old remote stripe paypal provider")
_PARENT = Words("parent", "padre")
_ABBREVIATIONS = {"org": ("organization", "organisation", "organizacion")}


def without_id(column: str) -> str:
    return _ID_AFFIX.sub("", column, count=1) or column


def is_polymorphic(table: Table, column: str) -> bool:
    """`owner_id` beside `owner_type`, or Django's `object_id`: its table differs from row to row."""
    stem = without_id(column)
    siblings = (f"{stem}_type", f"{stem}Type", "content_type_id" if stem == "object" else "")
    return stem != column and any(sibling in table.columns for sibling in siblings)


class ImpliedKeys:
    """Finds the table that a column such as `customer_id` names, and asks the data."""

    def __init__(self, conn: Connection[Any], schema: Schema) -> None:
        self._conn = conn
        self._named: defaultdict[tuple[str, ...], list[Table]] = defaultdict(list)
        self._declared: defaultdict[str, dict[TableId, Table]] = defaultdict(dict)
        for table in schema.values():
            if len(table.key) == 1 and table.readable:
                # Lower-case names lose their word breaks: `customerid`.
                for name in (stems_of(table.id.name), stems_of(f"{singular(table.id.name)}id")):
                    self._named[name].append(table)
            for key in table.foreign_keys:
                if len(key.columns) == 1 and key.references == schema[key.to].key:
                    self._declared[key.columns[0]][key.to] = schema[key.to]

    def of(self, table: Table) -> list[ForeignKey]:
        taken = {key.columns[0] for key in table.foreign_keys if len(key.columns) == 1}
        found: list[ForeignKey] = []
        for column in table.columns.values():
            if column.name in taken or is_polymorphic(table, column.name):
                continue
            target = self._target(table, column)
            if target and self._data_agrees(table, column, target):
                found.append(ForeignKey((column.name,), target.id, target.key))
        return found

    def _target(self, table: Table, column: Column) -> Table | None:
        stem = without_id(column.name)
        if stem == column.name and not (len(stem) > 4 and stem.endswith("id")):
            return None
        stems = stems_of(stem)
        if not stems or (len(stems) > 1 and _OTHER_SYSTEMS.has(stems[0])):
            return None
        # Its name; that with this table's prefix (`crm_`); a constraint on a column of the same name; its
        # last words (`billing_address_id`).
        for tables in (
            [table] if _PARENT.is_all_of(stem) and len(table.key) == 1 else self._named[stems],
            self._named[stems_of(table.id.name)[:1] + stems],
            list(self._declared[column.name].values()),
            *(self._named[stems[start:]] for start in range(1, len(stems))),
            *(self._named[stems_of(full)] for full in _ABBREVIATIONS.get(stem.lower(), ())),
        ):
            if column.name in table.key and any(other is table for other in tables):
                return None
            fitting = [other for other in tables if other.columns[other.key[0]].type is column.type]
            near = [other for other in fitting if other.id.schema == table.id.schema] or fitting
            if len(near) == 1:
                return near[0]
        return None

    def _data_agrees(self, table: Table, column: Column, target: Table) -> bool:
        query = sql.SQL(
            "SELECT count(*), count(*) FILTER (WHERE EXISTS (SELECT FROM {} t WHERE t.{} = s.value))"
            " FROM (SELECT {column} AS value FROM {} WHERE {column} IS NOT NULL LIMIT {}) s"
        ).format(
            target.id.sql,
            sql.Identifier(target.key[0]),
            table.id.sql,
            _ROWS_COMPARED,
            column=sql.Identifier(column.name),
        )
        rows = try_query(self._conn, query)
        return rows is not None and rows[0][1] >= _AGREEING_SHARE * rows[0][0]


def relation_name(key: ForeignKey, taken: Collection[str]) -> str:
    """Its column without `_id`. A key of several columns is named by the one that isn't a shared prefix."""
    own = [column for column, other in zip(key.columns, key.references, strict=True) if column != other]
    column = (own or key.columns)[-1]
    target = singular(key.to.name)
    is_plain = len(key.columns) == 1 or without_id(column) != column
    first = without_id(column) if is_plain else target
    first, target = first.replace(".", "_"), target.replace(".", "_")
    choices = (first, target, f"{first}_ref", f"{target}_by_{'_'.join(key.columns)}")
    return next((name for name in choices if name not in taken and name != "ref"), choices[-1])
