"""Counts the rows that a route gives to no tenant, and those that its rivals would give to another."""

from typing import Any, NamedTuple

from psycopg import Connection, sql

from underprompt.postgres.discovery.routes import Chain
from underprompt.postgres.discovery.samples import try_query
from underprompt.postgres.discovery.schema import Table

_ROWS_COUNTED = 100_000


class RouteCounts(NamedTuple):
    rows: int
    without_tenant: int
    # One count for each rival.
    disagreeing: list[int]


def _joined(chain: Chain, prefix: str) -> tuple[sql.Composed, sql.Identifier]:
    joins: list[sql.Composed] = []
    alias = "counted"
    for number, key in enumerate(chain.hops):
        source, alias = alias, f"{prefix}_{number}"
        pairs = (
            sql.SQL("{} = {}").format(sql.Identifier(source, column), sql.Identifier(alias, reference))
            for column, reference in zip(key.columns, key.references, strict=True)
        )
        on = sql.SQL(" AND ").join(pairs)
        joins.append(sql.SQL(" LEFT JOIN {} {} ON {}").format(key.to.sql, sql.Identifier(alias), on))
    return sql.Composed(joins), sql.Identifier(alias, chain.column or "")


def count_routes(
    conn: Connection[Any], table: Table, taken: Chain, rivals: list[Chain]
) -> RouteCounts | None:
    joins, tenant = _joined(taken, "taken")
    counts = [sql.SQL("count(*)").format(), sql.SQL("count(*) FILTER (WHERE {} IS NULL)").format(tenant)]
    for number, rival in enumerate(rivals):
        more_joins, other = _joined(rival, f"rival{number}")
        joins += more_joins
        counts.append(sql.SQL("count(*) FILTER (WHERE {}::text <> {}::text)").format(tenant, other))
    query = sql.SQL("SELECT {} FROM (SELECT * FROM {} LIMIT {}) counted{}").format(
        sql.SQL(", ").join(counts), table.id.sql, _ROWS_COUNTED, joins
    )
    rows = try_query(conn, query)
    return RouteCounts(rows[0][0], rows[0][1], list(rows[0][2:])) if rows else None
