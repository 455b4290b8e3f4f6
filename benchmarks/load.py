"""Calls and reveals through two workers and PgBouncer while things break: python -m benchmarks.load [CALLS]

It starts every server itself, on loopback, and stops by itself at a count or a deadline. It reads /proc, so it needs Linux.
"""

import os
import signal
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import psycopg

from benchmarks.load_clients import SCHEMA, TIGHTENED, Clients, Records
from benchmarks.load_worker import Worker
from tests.fixtures import installed
from tests.parts import PgBouncer
from underprompt.gate.policy.saving import save_policy
from underprompt.policy.rules import Policy
from underprompt.postgres.connections.pool import WAIT_SECONDS
from underprompt.postgres.embedded import EmbeddedPostgres

# The last part of the calls runs with no fault. Memory is compared across it.
CALM_SHARE = 0.4
MOST_GROWTH = 1.05
# What a search answers when it has run out of time to bring its index up to date.
INDEXING = "indexing"


class Size(NamedTuple):
    calls: int = 100_000
    clients: int = 64
    tenants: int = 50
    seconds: float = 900
    recovery_seconds: float = 60


class Check(NamedTuple):
    is_met: bool
    evidence: str


class Run:
    def __init__(self, size, server, project, workers, clients):
        self.size, self.server, self.project = size, server, project
        self.workers, self.clients = workers, clients
        self.recoveries = {}

    def kill_a_worker(self):
        self.workers[1].kill()
        self.workers[1].start()

    def crash_postgresql(self):
        """SIGQUIT skips the checkpoint, so a commit that wasn't written out is lost."""
        [(lock_file,)] = self.project.sql("SELECT pg_read_file('postmaster.pid')")
        os.kill(int(lock_file.split()[0]), signal.SIGQUIT)
        time.sleep(1)
        self.server.restart()

    def exhaust_the_pool(self):
        """Every read waits on a lock and keeps its connection, for longer than a call waits to get one."""
        with psycopg.connect(self.project.dsn) as connection:
            connection.execute("LOCK TABLE contact")
            time.sleep(WAIT_SECONDS + 1)

    def rotate_keys(self):
        for options in ((), ("--root",)):
            done = self.project.run("keys", "rotate", *options)
            assert done.returncode == 0, done.stderr

    def tighten_policies(self):
        policy = Policy(rules=[{"pattern": f"contact.{TIGHTENED}", "strategy": "redact"}])
        for tenant in self.clients.records.tenants:
            save_policy(self.project.gate.operator(tenant), policy)
            self.clients.tightened_tenants.add(tenant)

    def wait_for(self, condition, seconds=float("inf")):
        ends = time.monotonic() + seconds
        while not condition() and time.monotonic() < ends and not self.clients.stop.wait(0.02):
            pass
        return condition()

    def survive(self, fault, expected):
        """It has recovered once each worker has served each tenant with no failure in between."""
        before = self.clients.errors.copy()
        fault()
        ended = time.monotonic()
        self.clients.forget_served()
        is_back = self.wait_for(self.clients.are_all_served, self.size.recovery_seconds)
        errors = self.clients.errors - before
        # An outage that nobody noticed proves nothing.
        is_noticed = bool(errors) or expected <= {INDEXING}
        is_met = is_back and is_noticed and errors.keys() <= expected
        how = f"all served again in {time.monotonic() - ended:.1f} s" if is_back else "not served again"
        self.recoveries[f"Recovery: {fault.__name__.replace('_', ' ')}"] = Check(
            is_met, f"{how}; failed requests: {dict(errors) or 'none'}"
        )
        return errors

    def drive(self):
        clients, calls, explained = self.clients, self.size.calls, Counter()
        faults = {
            self.kill_a_worker: {"worker_down"},
            self.crash_postgresql: {"unavailable"},
            self.exhaust_the_pool: {"unavailable", "timeout", INDEXING},
            self.rotate_keys: set(),
            self.tighten_policies: {INDEXING},
        }
        for number, (fault, expected) in enumerate(faults.items(), 1):
            due = calls * (1 - CALM_SHARE) * number / (len(faults) + 1)
            self.wait_for(lambda due=due: clients.served >= due)
            explained += self.survive(fault, expected)
        self.wait_for(lambda: clients.served >= calls * (1 - CALM_SHARE))
        before, last = [worker.megabytes() for worker in self.workers], clients.served + calls * CALM_SHARE
        is_complete = self.wait_for(lambda: clients.served >= last)
        memory = list(zip(before, (worker.megabytes() for worker in self.workers), strict=True))
        others = clients.errors - explained
        return self.recoveries | {
            "Completed in time": Check(is_complete, f"{clients.served:,} calls and reveals"),
            "No failure between faults": Check(not others, f"failed requests: {dict(others) or 'none'}"),
            "Flat memory": Check(
                all(end <= start * MOST_GROWTH for start, end in memory),
                f"{', '.join(f'{start:.0f} to {end:.0f} MB' for start, end in memory)} "
                f"over the last {calls * CALM_SHARE:,.0f}",
            ),
        }


def privacy_checks(project, clients):
    """Each also needs proof that it was looking: values did reach the person, and the model before the tightening."""
    seen = clients.seen
    logged = project.sql("SELECT channel, tenant, tool FROM underprompt.audit_log WHERE outcome = 'ok'")
    unlogged, verified = clients.released - set(logged), project.run("audit", "verify")
    return {
        "No value of another tenant": Check(
            not seen["foreign"] and seen["revealed"] > 0,
            f"in {seen['foreign']} replies; {seen['revealed']:,} reveals held personal values",
        ),
        "No hidden value at the model": Check(not seen["hidden"], f"in {seen['hidden']} replies"),
        "None after the tightening": Check(
            not seen["after tightening"]
            and min(seen["before tightening"], seen["rows after tightening"]) > 0,
            f"the field was in {seen['before tightening']:,} replies before, "
            f"and {seen['after tightening']} of {seen['rows after tightening']:,} after",
        ),
        "Every released result is logged": Check(
            not unlogged, f"{len(unlogged)} of {len(clients.released):,} have no entry"
        ),
        "The log verifies": Check(
            verified.returncode == 0, (verified.stdout or verified.stderr).splitlines()[-1]
        ),
    }


def load(server, size, prepare=None):
    """The checks by name. `prepare` runs in each worker as it starts."""
    records = Records(size.tenants)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        project = stack.enter_context(installed(server, folder, SCHEMA, before=records.fill))
        pooled = stack.enter_context(PgBouncer(server, pool_size=8)).route(project.gate.catalog.database.dsn)
        workers = [stack.enter_context(Worker(project, name, pooled, prepare)) for name in ("one", "other")]
        started = time.monotonic()
        clients = Clients(records, workers, size.calls * 2 + 50_000, started + size.seconds)
        threads = [threading.Thread(target=clients.run, args=(number,)) for number in range(size.clients)]
        for thread in threads:
            thread.start()
        try:
            checks = Run(size, server, project, workers, clients).drive()
        finally:
            clients.stop.set()
            for thread in threads:
                thread.join()
        seconds, centiles = time.monotonic() - started, statistics.quantiles(clients.latencies, n=100)
        print(
            f"{size.clients} clients, {size.tenants} tenants: {clients.served / seconds:,.0f} calls and reveals a second "
            f"for {seconds:.0f} s. Median {centiles[49] * 1000:.0f} ms, 99th percentile {centiles[98] * 1000:.0f} ms."
        )
        return privacy_checks(project, clients) | checks


def main(calls=100_000):
    os.environ["UNDERPROMPT_SEARCH_MODEL"] = "none"
    with EmbeddedPostgres() as server:
        checks = load(server, Size(calls))
    for name, check in checks.items():
        print(f"{name}: {'met' if check.is_met else 'FAILED'} ({check.evidence})")
    return all(check.is_met for check in checks.values())


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
