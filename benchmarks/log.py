"""The log's first page with 10M entries, beside 10k: python -m benchmarks.log [ENTRIES]"""

import sys
import tempfile
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.harness import medians, report
from tests.fixtures import ANA, OWNER, installed
from tests.parts import quick_postgres
from underprompt.gate.log import REFUSED, Log, LogFilter
from underprompt.postgres.log.records import record_hashes

SMALL = 10_000
# One tenant, over 100 days. At any size, 100 entries are by "rare", and saw contact 1.
FILL = """
INSERT INTO underprompt.audit_log
  (tenant, at, actor, channel, tool, purpose, policy_version, outcome, latency_ms, arguments, masked, denied,
   records, chain, position, link)
SELECT '1', now() - interval '100 days' * (1 - n::float8 / {entries}),
  CASE WHEN is_rare THEN 'rare' ELSE 'user' || n % 47 END,
  CASE WHEN is_rare THEN 'cli' ELSE (ARRAY['python', 'mcp'])[n % 2 + 1] END,
  CASE WHEN is_rare THEN 'export' ELSE (ARRAY['query', 'read', 'reveal'])[n % 3 + 1] END, 'general', 0,
  CASE WHEN is_rare THEN 'timeout' WHEN n % 19 = 0 THEN 'hidden_field' ELSE 'ok' END, 1.5,
  '{{"entity":"contact"}}', 4, 0, '{{"contact":2}}', n % 16, n, sha256(int8send(n))
FROM generate_series(1, {entries}) n, LATERAL (SELECT n % ({entries} / 100) = 0 AS is_rare) kind;
INSERT INTO underprompt.audit_sightings
SELECT tenant, CASE WHEN actor = 'rare' THEN {rare} WHEN id % 7 = 0 THEN {common} ELSE id % 5000 END, at, id
FROM underprompt.audit_log WHERE chain = 0 OR id % 7 = 0 OR actor = 'rare';
INSERT INTO underprompt.audit_counts
SELECT tenant, date_bin('15 minutes', at, '2000-01-01Z'), count(*) FILTER (WHERE outcome = 'ok'),
  count(*) FILTER (WHERE outcome <> 'ok') FROM underprompt.audit_log GROUP BY 1, 2
"""
INDEXES = """
SELECT indexname, indexdef FROM pg_indexes
WHERE schemaname = 'underprompt' AND tablename IN ('audit_log', 'audit_sightings') AND indexname NOT LIKE '%pkey'
"""
LONG_AGO = datetime.now(UTC) - timedelta(days=60)
FILTERS = {
    "unfiltered": LogFilter(),
    "a busy person": LogFilter(user="user5"),
    "a rare person": LogFilter(user="rare"),
    "a rare tool": LogFilter(tool="export"),
    "a rare channel": LogFilter(channel="cli"),
    "refusals": LogFilter(outcome=REFUSED),
    "a rare outcome": LogFilter(outcome="timeout"),
    "a day long ago": LogFilter(since=LONG_AGO, until=LONG_AGO + timedelta(days=1)),
    "a person's queries long ago": LogFilter(user="user5", tool="query", until=LONG_AGO + timedelta(days=30)),
    "a record seen rarely": LogFilter(record=("contact", 1)),
    "a record seen often": LogFilter(record=("contact", 2)),
}


def filled(project, entries):
    request = project.gate.session(ANA).request()
    request.start()
    rare, common = record_hashes(request.state.keyring, "contact", [("1",), ("2",)])
    indexes = project.sql(INDEXES)
    # Building the indexes afterwards only shortens the fill.
    project.sql(";".join(f"DROP INDEX underprompt.{name}" for name, _ in indexes))
    project.sql(FILL.format(entries=entries, rare=rare, common=common))
    project.sql("SET maintenance_work_mem = '512MB';" + ";".join(definition for _, definition in indexes))
    project.sql("ANALYZE")
    return Log(project.gate.session(OWNER).request())


def first_page(log, wanted):
    assert len(log.page(wanted, limit=40).entries) == 40


def main(entries=10_000_000):
    with (
        tempfile.TemporaryDirectory() as one,
        tempfile.TemporaryDirectory() as other,
        quick_postgres() as server,
        installed(server, Path(one)) as small,
        installed(server, Path(other)) as large,
    ):
        logs = filled(large, entries), filled(small, SMALL)
        jobs = {f"first page, {name}": partial(first_page, wanted=each) for name, each in FILTERS.items()}
        jobs["chart of 30 days"] = partial(Log.activity, since=datetime.now(UTC) - timedelta(days=30))
        jobs["filter menus"] = Log.choices
        for name, job in jobs.items():
            ours, theirs = medians(*(partial(job, log) for log in logs), rounds=40)
            report(f"{entries:,} entries, {name}", ours, f"{SMALL:,} entries", theirs, at_most=2)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
