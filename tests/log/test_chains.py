import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psycopg
import pytest

from tests.fixtures import ANA, installed
from tests.log.logs import faults, read, set_clock, tamper
from tests.parts import PgBouncer
from tests.parts.servers import wait_until
from underprompt import Unavailable
from underprompt.gate.log import Log, LogFilter
from underprompt.postgres import rotation
from underprompt.postgres.log import proof as log_proof
from underprompt.postgres.log import records as log_records

LOG = "underprompt.audit_log"
TABLES = ("audit_log", "audit_chains", "audit_records", "tenants")
LONGEST = f"(SELECT chain FROM {LOG} GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1)"
MIDDLE = f"chain = {LONGEST} AND position = 2"
LAST = f"id = (SELECT max(id) FROM {LOG})"
REST = "at, actor, channel, tool, purpose, policy_version, outcome, latency_ms, arguments, masked, denied, records"
REWIND = f"""UPDATE underprompt.audit_chains head SET (position, state) = (
  SELECT coalesce(max(position), 0), coalesce((array_agg(link ORDER BY id DESC))[1], '') FROM {LOG} WHERE chain = head.chain
) WHERE position > (SELECT count(*) FROM {LOG} WHERE chain = head.chain)"""


@pytest.fixture(scope="module")
def filled(postgres, tmp_path_factory):
    with installed(postgres, tmp_path_factory.mktemp("chains")) as project:
        for _ in range(60):
            read(project.gate)
        project.sql(";".join(f"CREATE TABLE copy_{name} AS TABLE underprompt.{name}" for name in TABLES))
        yield project


def restore(project):
    copy = "DELETE FROM underprompt.{0}; INSERT INTO underprompt.{0} OVERRIDING SYSTEM VALUE TABLE copy_{0}"
    tamper(project, *map(copy.format, TABLES))


@pytest.fixture
def log(filled):
    restore(filled)
    assert faults(filled) == []
    return filled


def count(project):
    return project.sql(f"SELECT count(*) FROM {LOG}")[0][0]


def prune(project):
    return log_proof.prune_some(project.gate.services.database, "1")


@pytest.mark.parametrize(
    "statement",
    [
        f"UPDATE {LOG} SET actor = 'x'",
        f"DELETE FROM {LOG}",
        f"TRUNCATE {LOG}",
        f"SET underprompt.pruning = on; DELETE FROM {LOG}",
        "SELECT underprompt.prune_log('1', 5)",
    ],
)
def test_the_database_refuses_its_owner(log, statement):
    with pytest.raises(psycopg.Error, match="append-only"):
        log.sql(statement)
    assert count(log) == 60


@pytest.mark.parametrize(
    "change",
    [
        *(
            "actor = 'luis'",
            "channel = 'x'",
            "tool = 'mask'",
            "purpose = 'x'",
            "policy_version = 9",
            "denied = 1",
        ),
        *("outcome = 'forbidden'", "latency_ms = 0", "arguments = '{}'", "masked = 0", "records = NULL"),
        *("at = at - interval '1 us'", "tenant = '2'", "chain = 99", "position = 50", "link = ''"),
    ],
)
def test_a_change_to_any_column_is_found(log, change):
    tamper(log, f"UPDATE {LOG} SET {change} WHERE {MIDDLE}")
    assert faults(log)


@pytest.mark.parametrize(
    ("statements", "fault"),
    [
        ([f"DELETE FROM {LOG} WHERE {MIDDLE}"], "1 entry is missing from chain"),
        ([f"DELETE FROM {LOG} WHERE {LAST}"], "1 entry is missing from the end"),
        ([f"DELETE FROM {LOG} WHERE {LAST}", REWIND], "The end of chain"),
        ([f"DELETE FROM {LOG} WHERE chain = {LONGEST}", REWIND], "The end of chain"),
        ([f"DELETE FROM {LOG}", "DELETE FROM underprompt.audit_chains"], "Chain 0 was removed"),
        ([f"INSERT INTO {LOG} (tenant, {REST}, chain, position, link) SELECT tenant, {REST}, chain, position, link FROM {LOG} WHERE {LAST}"], "inserted"),  # noqa: E501
        ([f"INSERT INTO {LOG} (tenant, {REST}, chain, position, link) SELECT tenant, {REST}, chain, position + 1, link FROM {LOG} WHERE {LAST}"], "inserted"),  # noqa: E501
        (["DELETE FROM underprompt.audit_records WHERE entry = 7"], "record keys of entry 7"),
        (["UPDATE underprompt.tenants SET log_start = 'x'"], "last prune was changed"),
        (["DELETE FROM underprompt.tenants"], "keys were removed"),
    ],
)  # fmt: skip
def test_a_removal_or_an_insert_is_found(log, statements, fault):
    tamper(log, *statements)
    assert fault in faults(log)[0]


def test_later_entries_do_not_heal_a_chain_that_was_wound_back(log):
    tamper(log, f"DELETE FROM {LOG} WHERE id > 20", REWIND)
    for _ in range(150):
        read(log.gate)
    assert any("just before it was removed" in fault for fault in faults(log))


def test_a_checkpoint_finds_a_restored_backup(log):
    read(log.gate)
    verify = "audit", "verify", "--checkpoint", "ends.json"
    assert log.run(*verify).stdout == "The log is intact. Entries checked: 61.\n"
    restore(log)
    assert faults(log) == []
    after = log.run(*verify)
    assert after.returncode == 1 and "Tenant 1: 1 entry is missing from the end" in after.stdout


def test_open_and_rolled_back_transactions_neither_block_nor_break(log):
    request, database = log.gate.session(ANA).request(), log.gate.services.database
    request.start()
    with suppress(KeyError), ExitStack() as open_ones:
        for _ in range(6):
            assert request.log(request.event("held"), open_ones.enter_context(database.keeper.transaction()))
        for _ in range(30):
            read(log.gate)
        assert faults(log) == []
        raise KeyError
    assert (faults(log), count(log)) == ([], 90)


def _write_until_killed(gate):
    while True:
        read(gate)


def test_forked_and_killed_workers_behind_a_pooler_leave_it_intact(log, postgres, monkeypatch):
    with PgBouncer(postgres, pool_size=3) as pooler:
        monkeypatch.setenv("UNDERPROMPT_DSN", pooler.route(log.gate.catalog.database.dsn))
        gate = log.new_gate()
        read(gate)
        fork = multiprocessing.get_context("fork")
        workers = [fork.Process(target=_write_until_killed, args=[gate]) for _ in range(3)]
        try:
            for worker in workers:
                worker.start()
            with ThreadPoolExecutor(3) as threads:
                list(threads.map(lambda _: read(gate), range(30)))
            wait_until(lambda: count(log) > 250, "the workers have written")
            assert faults(log) == []
            assert all(worker.is_alive() for worker in workers)
        finally:
            for worker in workers:
                os.kill(worker.pid, signal.SIGKILL)
                worker.join()
            gate.close()
    assert faults(log) == []


def test_a_prune_removes_only_old_entries_and_keeps_the_proof(business):
    for days_ago in (200, 100, 0):
        set_clock(business, days_ago)
        for _ in range(20):
            read(business.gate)
    assert (prune(business), prune(business), faults(business)) == (20, 0, [])
    limits = business.gate.catalog.limits
    object.__setattr__(limits, "log_days", 7)
    assert (prune(business), faults(business)) == (20, [])
    assert business.sql("SELECT count(*) FROM underprompt.audit_records") == [(20,)]
    tamper(business, f"DELETE FROM {LOG} WHERE id = (SELECT min(id) FROM {LOG})")
    assert "missing" in faults(business)[0]


def test_the_database_keeps_a_week_whatever_the_worker_is_told(business):
    set_clock(business, 5)
    read(business.gate)
    object.__setattr__(business.gate.catalog.limits, "log_days", 1)
    with pytest.raises(Unavailable):
        prune(business)
    assert count(business) == 1


@pytest.mark.parametrize("held", ["=", "<>"], ids=["on another chain", "on the tampered chain"])
def test_a_prune_tells_of_tampering_that_it_removes(business, held):
    read(business.gate)
    tamper(business, f"UPDATE {LOG} SET at = at - interval '1 year'")
    with psycopg.connect(business.dsn) as other:
        chains = f"{LOG}, generate_series(0, 15) each WHERE each {held} chain"
        other.execute(f"SELECT pg_advisory_xact_lock(hashtextextended(tenant, each)) FROM {chains}")
        assert prune(business) == 1
    assert "prunes met 1 faults" in business.run("audit", "verify").stdout


def test_a_log_of_many_batches_is_exported_rotated_erased_verified_and_pruned(business):
    request, database = business.gate.session(ANA).request(), business.gate.services.database
    request.start()
    set_clock(business, 200)
    for _ in range(26):
        with database.keeper.transaction() as run:
            for number in range(200):
                event = request.event("query")
                event.saw("contact", [(str(number % 4),), ("9",)])
                request.log(event, run)
    set_clock(business, 0)
    assert len({entry.id for entry in Log(business.gate.operator("1")).export(LogFilter(user="ana"))}) == 5200
    assert rotation.rotate_data_key(database, "1") == 5200
    assert log_records.erase(database, "1", {"contact": {("1",)}}) == 1300
    assert business.sql("SELECT count(*) FROM underprompt.audit_sightings") == [(2 * 5200 - 1300,)]
    found = log_proof.verify(database, "1")
    assert (found.entries, found.faults) == (5202, [])
    assert (prune(business), faults(business), prune(business), faults(business)) == (5000, [], 200, [])
