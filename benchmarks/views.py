"""Our statements through the views, beside hand-written SQL with a tenant filter: python -m benchmarks.views [INVOICES]

There are 1,000,000 invoices by default, in 1,000 tenants. Tenant 1 has a tenth of them, and the rest share equally.
The database's time is measured in two ways, and both are held to the target:

- "plan and run" is planning plus execution in pg_stat_statements. It includes checking the signed scope. It leaves out
  what both sides spend around that: reading the message, binding (where ours enters its scope), starting and ending
  the executor, the commit and the reply.
- "server CPU" is all that the backend spends, from /proc/PID/schedstat, with pg_stat_statements switched off. Our
  statements are compiled beforehand and sent by the same driver, and the sides go first by turns, so that neither
  always finds its rows in the processor's cache.

Both sides bind their values, are prepared by the same driver setting, and take turns over the same tenants.
Ours runs under the planner settings that `apply` gives the reader, and the other under the defaults. Neither uses
JIT or parallel workers. Each figure is the best mean of several rounds, once both sides are seen to give the same rows.
"""

import sys
import tempfile
import time
from functools import partial
from itertools import cycle, product
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

import psycopg

from benchmarks.harness import report
from tests.fixtures import installed
from underprompt import Principal
from underprompt.postgres.connections.pool import Pool
from underprompt.postgres.credentials import Credentials, password_name
from underprompt.postgres.embedded import EmbeddedPostgres
from underprompt.query.guard import check_query
from underprompt.query.shape import Query

TARGET = 1.3
ROUNDS = 7
# A short statement gets more rounds, and more calls in a round of the server's CPU.
LEAST_SECONDS = 0.3
LEAST_ROUND_SECONDS = 0.02
SETTINGS = {
    "shared_preload_libraries": "pg_stat_statements",
    "pg_stat_statements.track_planning": "on",
    "shared_buffers": "512MB",
    "fsync": "off",
    "autovacuum": "off",
}
SCHEMA = """
CREATE EXTENSION pg_stat_statements;
CREATE TABLE organisation AS SELECT n AS id FROM generate_series(1, 1000) n;
CREATE TABLE contact AS
SELECT n AS id, CASE WHEN n <= 5000 THEN 1 ELSE 2 + n % 999 END AS organisation_id, DATE '2020-01-01' + n % 900 AS joined_on
FROM generate_series(1, 50000) n;
CREATE TABLE invoice AS
SELECT n AS id, organisation_id, contact.id AS contact_id, DATE '2024-01-01' + n / 1400 AS issued_on,
  (abs(hashint4(n)) % 90000 / 100.0)::numeric(12, 2) AS total
FROM generate_series(1, {invoices}) n JOIN contact ON contact.id = 1 + n::bigint * 7919 % 50000 ORDER BY n;
CREATE TABLE payment AS SELECT id, id AS invoice_id, total AS amount FROM invoice WHERE id % 3 = 0;
ALTER TABLE organisation ADD PRIMARY KEY (id);
ALTER TABLE contact ADD PRIMARY KEY (id), ADD FOREIGN KEY (organisation_id) REFERENCES organisation;
ALTER TABLE invoice ADD PRIMARY KEY (id), ADD FOREIGN KEY (organisation_id) REFERENCES organisation,
  ADD FOREIGN KEY (contact_id) REFERENCES contact, ALTER issued_on SET NOT NULL;
ALTER TABLE payment ADD PRIMARY KEY (id), ADD FOREIGN KEY (invoice_id) REFERENCES invoice;
CREATE INDEX ON contact (organisation_id, id);
CREATE INDEX ON invoice (organisation_id, issued_on, id);
CREATE INDEX ON invoice (contact_id);
CREATE INDEX ON payment (invoice_id);
ANALYZE;
"""
LATEST = [{"field": "issued_on", "dir": "desc"}]
SUM = [{"fn": "sum", "field": "total"}]
BY_MONTH = {"entity": "invoice", "group_by": [{"field": "issued_on", "bucket": "month"}], "measures": SUM}
# A query, and the same by hand. $1 is the tenant, and $2 one of its invoices.
CASES = {
    "look-up": (
        {"entity": "invoice", "select": ["total"], "where": [{"field": "id", "op": "eq"}]},
        "SELECT id, total FROM invoice WHERE organisation_id = $1 AND id = $2",
    ),
    "page of 50": (
        {"entity": "invoice", "select": ["issued_on", "total"], "order_by": LATEST},
        "SELECT id, issued_on, total FROM invoice WHERE organisation_id = $1 ORDER BY issued_on DESC, id DESC LIMIT 51",
    ),
    "page of 200 with a join": (
        {"entity": "invoice", "select": ["total", "contact.joined_on"], "order_by": LATEST, "limit": 200},
        "SELECT i.id, total, joined_on FROM invoice i LEFT JOIN contact c ON c.id = contact_id "
        "WHERE i.organisation_id = $1 ORDER BY issued_on DESC, i.id DESC LIMIT 201",
    ),
    "page with no index for its order": (
        {"entity": "invoice", "select": ["total"], "order_by": [{"field": "total"}]},
        "SELECT id, total FROM invoice WHERE organisation_id = $1 ORDER BY total, id LIMIT 51",
    ),
    "the same with a join": (
        {"entity": "invoice", "select": ["total", "contact.joined_on"], "order_by": [{"field": "total"}]},
        "SELECT i.id, total, joined_on FROM invoice i LEFT JOIN contact c ON c.id = contact_id "
        "WHERE i.organisation_id = $1 ORDER BY total, i.id LIMIT 51",
    ),
    "sum by month": (
        BY_MONTH,
        "SELECT date_trunc('month', issued_on::timestamp)::date, sum(total) FROM invoice "
        "WHERE organisation_id = $1 GROUP BY 1 ORDER BY 1",
    ),
    "top contacts": (
        {
            "entity": "invoice",
            "group_by": [{"field": "contact"}],
            "measures": SUM,
            "order_by": [{"field": "sum_total", "dir": "desc"}],
            "limit": 10,
        },
        "SELECT contact_id, sum(total) FROM invoice WHERE organisation_id = $1 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 11",
    ),
    "sum by a joined field": (
        {
            "entity": "invoice",
            "group_by": [{"field": "contact.joined_on", "bucket": "year"}],
            "measures": SUM,
        },
        "SELECT date_trunc('year', joined_on::timestamp)::date, sum(total) FROM invoice i "
        "LEFT JOIN contact c ON c.id = contact_id AND c.organisation_id = $1 "
        "WHERE i.organisation_id = $1 GROUP BY 1 ORDER BY 1",
    ),
    "sum through a foreign key": (
        {"entity": "payment", "measures": [{"fn": "sum", "field": "amount"}]},
        "SELECT sum(amount) FROM payment JOIN invoice i ON i.id = invoice_id WHERE organisation_id = $1",
    ),
}
TENANTS = {"small tenants": range(2, 1000, 25), "the large tenant": [1] * 3}


class Sides:
    def __init__(self, project, connection, reader):
        self.gate = project.gate
        self.reader = reader
        self.orders = cycle([(0, 1), (1, 0)])
        self.connection = connection
        self.invoices = dict(connection.execute("SELECT organisation_id, max(id) FROM invoice GROUP BY 1"))

    def ours(self, query, tenant):
        where = [each | {"values": [self.invoices[tenant]]} for each in query.get("where", ())]
        with self.gate.session(Principal("ana", str(tenant), ["member"])) as session:
            request = session.request()
            request.start()
            checked = check_query(Query(**query | {"where": where}), request.sight, ZoneInfo("UTC"))
            return request.reads("reader").fetch(checked, list(checked.outputs.values()))

    def values(self, sql, tenant):
        return [tenant, self.invoices[tenant]][: 1 + ("$2" in sql)]

    def by_hand(self, sql, tenant):
        return self.connection.execute(sql, self.values(sql, tenant)).fetchall()

    def check_rows(self, query, sql, tenant):
        found = self.ours(query, tenant)
        columns = [
            [str(v[0] if isinstance(v, tuple) else v) for v in each] for each in found.columns.values()
        ]
        expected = [tuple(map(str, row)) for row in self.by_hand(sql, tenant)]
        assert expected and list(zip(*columns, strict=True)) == expected[: query.get("limit", 50)]

    def take_turns(self, query, sql, tenants):
        for tenant in tenants:
            self.ours(query, tenant)
            self.by_hand(sql, tenant)

    def plan_and_run(self, query, sql, tenants):
        """The mean seconds for each side."""
        self.connection.execute("SELECT pg_stat_statements_reset()")
        self.take_turns(query, sql, tenants)
        mean = "SELECT sum(total_plan_time + total_exec_time) / sum(calls) / 1000 FROM pg_stat_statements WHERE query"
        tests = "LIKE '%underprompt_reader%'", "~ 'WHERE (i.)?organisation_id'"
        return [
            self.connection.execute(f"{mean} {test} AND query !~ 'pg_stat'").fetchone()[0] for test in tests
        ]

    def server_cpu(self, query, sql, tenants):
        """The mean seconds for each side."""
        connections = self.reader, self.connection
        turns = [(self.sent(query, tenant), (sql, self.values(sql, tenant))) for tenant in tenants]
        before, calls, started = list(map(cpu_seconds, connections)), 0, time.perf_counter()
        while time.perf_counter() - started < LEAST_ROUND_SECONDS:
            for statements in turns:
                for side in next(self.orders):
                    connections[side].execute(*statements[side]).fetchall()
            calls += len(turns)
        return [(cpu_seconds(each) - was) / calls for each, was in zip(connections, before, strict=True)]

    def sent(self, query, tenant):
        """The text and values that a worker sends for the query."""
        with patch.object(Pool, "run", autospec=True, side_effect=partial(_reads_nothing, Pool.run)) as run:
            self.ours(query, tenant)
        return run.call_args.args[1:]

    def track(self, statements):
        self.connection.execute(f"ALTER SYSTEM SET pg_stat_statements.track = '{statements}'")
        self.connection.execute("SELECT pg_reload_conf()")


def _reads_nothing(run, pool, sql, values=()):
    return [] if "underprompt_reader" in sql else run(pool, sql, values)


def cpu_seconds(connection):
    # The kernel brings the count up to date when a process goes to sleep.
    time.sleep(0.0005)
    return int(Path(f"/proc/{connection.info.backend_pid}/schedstat").read_text().split()[0]) / 1e9


def best(measured, *case):
    rounds, started = [], time.perf_counter()
    while len(rounds) < ROUNDS or time.perf_counter() - started < LEAST_SECONDS:
        rounds.append(measured(*case))
    return map(min, zip(*rounds, strict=True))


def measure(project):
    met = []
    options = {"autocommit": True, "prepare_threshold": 2, "cursor_factory": psycopg.RawCursor}
    credentials = Credentials(project.folder)
    login = {"user": credentials.role("reader"), "password": credentials.require(password_name("reader"))}
    with (
        psycopg.connect(project.dsn, **options) as connection,
        psycopg.connect(project.dsn, **options, **login) as reader,
    ):
        connection.execute("VACUUM")
        connection.execute("SET jit = off; SET max_parallel_workers_per_gather = 0")
        sides = Sides(project, connection, reader)
        for how, measured, tracked in (
            ("plan and run", sides.plan_and_run, "top"),
            ("server CPU", sides.server_cpu, "none"),
        ):
            sides.track(tracked)
            for (who, tenants), (name, (query, sql)) in product(TENANTS.items(), CASES.items()):
                sides.check_rows(query, sql, tenants[0])
                ours, theirs = best(measured, query, sql, tenants)
                met.append(report(f"{name}, {who}, {how}", ours, "hand-written SQL", theirs, at_most=TARGET))
    return all(met)


def main(invoices=1_000_000):
    with (
        tempfile.TemporaryDirectory() as folder,
        EmbeddedPostgres(settings=SETTINGS) as server,
        installed(server, Path(folder), SCHEMA.format(invoices=invoices)) as project,
    ):
        return 0 if measure(project) else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
