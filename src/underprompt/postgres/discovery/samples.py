"""A few values of each column. They stay in memory, and never reach the catalog or the terminal."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import psycopg
from psycopg import Connection, sql

from underprompt.policy.catalog import FieldType
from underprompt.postgres.discovery.schema import Column, Table, TableId

ROWS_READ = 5_000
VALUES_KEPT = 120
_TEXT_LENGTH = 300
_JSON_LENGTH = 20_000
_NEVER_SAMPLED = {None, FieldType.BOOLEAN, FieldType.TIME, FieldType.INTERVAL}
_LIMITS = """SET TRANSACTION READ ONLY; SET LOCAL jit = off;
SET LOCAL statement_timeout = '15s'; SET LOCAL lock_timeout = '5s'"""


@dataclass(frozen=True)
class Sample:
    # As text, and JSON text for arrays.
    values: list[str] = field(default_factory=list[str], repr=False)
    has_nulls: bool = False


Samples = Mapping[TableId, Mapping[str, Sample]]


def try_query(conn: Connection[Any], query: sql.Composed) -> list[Any] | None:
    """The rows, or None if this one query timed out or failed, as an unfilled materialized view does."""
    try:
        # A transaction for each, so that no lock on the host's tables outlives its query.
        with conn.transaction(force_rollback=True):
            conn.execute(_LIMITS, prepare=False)
            return conn.execute(query, prepare=False).fetchall()
    except psycopg.Error:
        if conn.closed:
            raise
        return None


def _sample_of(column: Column) -> sql.Composed:
    if column.type is FieldType.JSON:
        template = sql.SQL("left(to_jsonb({0})::text, {1})").format(sql.Identifier(column.name), _JSON_LENGTH)
    else:
        template = sql.SQL("left({0}::text, {1})").format(sql.Identifier(column.name), _TEXT_LENGTH)
    # Each column looks for its own values, so one that is mostly empty still gets some.
    return sql.SQL(
        "(ARRAY(SELECT {0} FROM sampled WHERE {0} NOT IN ('', '{{}}', '[]', 'null') LIMIT {1}), {2})"
    ).format(
        template,
        VALUES_KEPT,
        sql.SQL("false" if column.not_null else "EXISTS (SELECT FROM sampled WHERE {} IS NULL)").format(
            sql.Identifier(column.name)
        ),
    )


def sample_table(conn: Connection[Any], table: Table) -> dict[str, Sample] | None:
    """One query, of bounded cost. None if the table couldn't be read."""
    samples = dict.fromkeys(table.columns, Sample())
    columns = [column for column in table.columns.values() if column.type not in _NEVER_SAMPLED]
    if not columns:
        return samples
    spread = sql.SQL("")
    if not table.is_view and table.estimated_rows > 2 * ROWS_READ:
        percent = 100 * ROWS_READ / table.estimated_rows
        spread = sql.SQL("TABLESAMPLE SYSTEM ({}) REPEATABLE (0)").format(percent)
    query = sql.SQL("WITH sampled AS MATERIALIZED (SELECT {} FROM {} {} LIMIT {}) VALUES {}").format(
        sql.SQL(", ").join(sql.Identifier(column.name) for column in columns),
        table.id.sql,
        spread,
        ROWS_READ,
        sql.SQL(", ").join(map(_sample_of, columns)),
    )
    rows = try_query(conn, query)
    if rows is None:
        return None
    return samples | {column.name: Sample(*row) for column, row in zip(columns, rows, strict=True)}
