"""Reading the log: pages by keyset, counts over time, and the values that a filter can take."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from underprompt.core.audit import Key
from underprompt.postgres.compiler.statement import Statement
from underprompt.postgres.database import Database
from underprompt.postgres.log.ledger import HAS_REASON

# As a filter's outcome: any but "ok".
REFUSED = "refused"
Bucket = Literal["hour", "day", "week", "month"]
Facet = Literal["actor", "tool", "channel", "outcome"]

_SEALED = (
    "(SELECT sealed FROM underprompt.audit_records kept WHERE kept.tenant = log.tenant AND entry = log.id)"
)
_REASON = f"CASE WHEN strpos(arguments::text, '{HAS_REASON}') > 0 THEN {_SEALED} END"
_COLUMNS = """log.id, log.at, actor, channel, tool, purpose, policy_version, outcome, latency_ms, arguments::text,
  masked, denied, records::text"""
_ACTIVITY = """
WITH counted AS (
  SELECT date_trunc($4, period, $5) AS start, sum(reads) AS reads, sum(refusals) AS refusals FROM (
    SELECT period, reads, refusals FROM underprompt.audit_counts WHERE tenant = $1
    UNION ALL SELECT period, reads, refusals FROM underprompt.audit_chains WHERE tenant = $1
  ) quarters WHERE period >= date_trunc($4, $2::timestamptz, $5) AND period < $3::timestamptz GROUP BY 1
), buckets AS (
  SELECT DISTINCT date_trunc($4, moment, $5) AS start
  FROM generate_series(date_trunc($4, $2::timestamptz, $5), $3::timestamptz - interval '1 us', '1 hour') moment
)
SELECT start, coalesce(reads, 0), coalesce(refusals, 0) FROM buckets FULL JOIN counted USING (start) ORDER BY 1
"""
# One index probe for each distinct value, however long the log is.
_DISTINCT = """
WITH RECURSIVE found (value) AS (
  SELECT min({column}) FROM underprompt.audit_log WHERE {rows}
  UNION ALL SELECT (SELECT min({column}) FROM underprompt.audit_log WHERE {rows} AND {column} > value)
  FROM found WHERE value IS NOT NULL
) SELECT value FROM found WHERE value IS NOT NULL
"""


@dataclass(frozen=True, repr=False)
class LogFilter:
    """Every part that is set must hold. `until` is exclusive, and a time with no zone is the viewer's."""

    user: str | None = None
    tool: str | None = None
    outcome: str | None = None
    channel: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    # An entity and a key: who saw this customer?
    record: tuple[str, str | int | Key] | None = None


class Activity(NamedTuple):
    start: datetime
    reads: int
    refusals: int


def entry_rows(
    database: Database,
    tenant: str,
    wanted: LogFilter,
    record: int | None,
    after: tuple[datetime, int] | None,
    limit: int,
    *,
    oldest_first: bool,
    with_keys: bool,
) -> list[tuple[Any, ...]]:
    """Each filter has an index in the page's own order, so no page sorts or skips."""
    statement = Statement()
    bind = statement.bind
    source, at, entry = "underprompt.audit_log log", "log.at", "log.id"
    tests = [f"log.tenant = {bind(tenant)}"]
    if record is not None:
        # OFFSET keeps the record's own index in the lead.
        source = """underprompt.audit_sightings seen, LATERAL (
          SELECT * FROM underprompt.audit_log WHERE tenant = seen.tenant AND id = seen.entry OFFSET 0) log"""
        at, entry = "seen.at", "seen.entry"
        tests = [f"seen.tenant = $1 AND seen.record = {bind(record)}"]
    outcome = None if wanted.outcome == REFUSED else wanted.outcome
    equal = {"actor": wanted.user, "tool": wanted.tool, "channel": wanted.channel, "outcome": outcome}
    tests += [f"{column} = {bind(value)}" for column, value in equal.items() if value]
    if wanted.outcome and wanted.outcome != "ok":
        tests.append("outcome <> 'ok'")
    tests += [f"{at} {op} {bind(time)}" for op, time in ((">=", wanted.since), ("<", wanted.until)) if time]
    beyond, direction = (">", "ASC") if oldest_first else ("<", "DESC")
    if after:
        tests.append(f"({at}, {entry}) {beyond} ({bind(after[0])}, {bind(after[1])})")
    return database.keeper.run(
        f"SELECT {_COLUMNS}, {_SEALED if with_keys else _REASON} FROM {source} WHERE {' AND '.join(tests)}"
        f" ORDER BY {at} {direction}, {entry} {direction} LIMIT {int(limit)}",
        statement.values,
    )


def activity(
    database: Database, tenant: str, since: datetime, until: datetime, bucket: Bucket, zone: str
) -> list[Activity]:
    return [Activity(*row) for row in database.keeper.run(_ACTIVITY, [tenant, since, until, bucket, zone])]


def distinct(database: Database, tenant: str, column: Facet) -> list[str]:
    rows = "tenant = $1 AND outcome <> 'ok'" if column == "outcome" else "tenant = $1"
    found = database.keeper.run(_DISTINCT.format(column=column, rows=rows), [tenant])
    return [value for (value,) in found]


def logged_tenants(database: Database) -> list[str]:
    return [tenant for (tenant,) in database.keeper.run(_DISTINCT.format(column="tenant", rows="true"))]
