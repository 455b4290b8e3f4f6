import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import psycopg
import pytest

from tests.fixtures import ANA, OLIVER, OWNER
from tests.log.logs import faults, read
from tests.parts.servers import wait_until
from underprompt import Principal, SetupError, Unavailable
from underprompt.gate.log import Log, LogFilter
from underprompt.gate.policy.saving import current_policy, save_policy
from underprompt.gate.worker import jobs, run_once
from underprompt.policy.rules import Policy
from underprompt.postgres import rotation
from underprompt.postgres.credentials import ROOT_KEY, Credentials
from underprompt.postgres.tenants import load_tenant
from underprompt.vault.keys import new_root_key

VERSIONS = """
SELECT DISTINCT get_byte(sealed, 1) FROM (
  SELECT tenant, sealed FROM underprompt.vault UNION ALL SELECT tenant, sealed FROM underprompt.audit_records
  UNION ALL SELECT tenant, sealed FROM underprompt.policies
) stored WHERE tenant = %s ORDER BY 1
"""


def issue(gate, conversation, principal=ANA):
    return read(gate, principal, conversation=conversation)["rows"][0]["email"]


def shown(gate, conversation, token, principal=ANA):
    with gate.session(principal, conversation=conversation) as session:
        return session.reveal({"parts": [{"type": "value", "refs": [token]}]}).text


def versions(project, tenant="1"):
    return [version for (version,) in project.sql(VERSIONS, tenant)]


def succeeds(project, *arguments, **options):
    done = project.run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def work_once(project):
    reports = list(run_once(jobs(project.gate), Event()))
    assert not any(report.error for report in reports)
    return {report.job: report.done for report in reports}


@contextmanager
def under_load(project):
    """Three workers, each of which reveals what another has just issued. Then every token must still work."""
    gates, stop, issued = [project.new_gate() for _ in range(3)], Event(), {}

    def work(number):
        while not stop.wait(0.005):
            conversation = f"{number} {len(issued)}"
            issued[conversation] = token = issue(gates[number], conversation)
            assert "@" in shown(gates[number - 1], conversation, token)

    with ThreadPoolExecutor(3) as threads:
        workers = [threads.submit(work, number) for number in range(3)]
        try:
            wait_until(lambda: len(issued) > 10 or any(worker.done() for worker in workers), "calls are made")
            yield
        finally:
            stop.set()
    for worker in workers:
        worker.result()
    gate = project.new_gate()
    assert all("@" in shown(gate, *each) for each in issued.items())
    assert faults(project) == []


def test_data_keys_rotate_under_load_and_the_old_ones_go(business):
    save_policy(business.gate.operator("1"), Policy(exclude=("expense",)))
    issue(business.gate, "c", OLIVER)
    database = business.gate.services.database
    with under_load(business):
        succeeds(business, "keys", "rotate", "--tenant", "1")
        rotation.rotate_data_key(database, "1")
        assert not rotation.retire_old_keys(database, "1")
        business.sql("UPDATE underprompt.tenants SET rotated_at = rotated_at - interval '2 hours'")
        assert work_once(business)["Key rotations ended"] == 1
    assert (versions(business), versions(business, "2")) == ([3], [1])
    assert load_tenant(database, "1").keyring.old_prefixes() == []
    assert current_policy(business.gate.operator("1"))[1].exclude == ("expense",)
    assert "Tenants: 2" in succeeds(business, "keys", "rotate")
    assert versions(business, "2") == [2]


@contextmanager
def killed_while_waiting(project, lock, *arguments):
    """Holds a lock until the command has run into it, and kills the command there."""
    with psycopg.connect(project.dsn) as holder:
        # Calls under load may wait for one another, which says nothing of the command.
        waiting = (
            f"SELECT pid FROM pg_stat_activity WHERE {holder.info.backend_pid} = ANY(pg_blocking_pids(pid))"
        )
        holder.execute(lock)
        with subprocess.Popen(
            [sys.executable, "-m", "underprompt", *arguments], cwd=project.folder
        ) as command:
            try:
                wait_until(lambda: project.sql(waiting) or command.poll() is not None, "the command waits")
                assert command.poll() is None
            finally:
                command.kill()
    yield


def test_a_rotation_killed_half_way_loses_nothing_and_the_worker_ends_it(business):
    token = issue(business.gate, "c")
    with killed_while_waiting(business, "LOCK underprompt.vault IN SHARE MODE", "keys", "rotate"):
        assert versions(business) == [1, 2]
    assert "@" in shown(business.new_gate(), "c", token)
    business.sql("UPDATE underprompt.tenants SET rotated_at = rotated_at - interval '2 hours'")
    work_once(business)
    assert versions(business) == [2] and "@" in shown(business.gate, "c", token) and faults(business) == []


def test_the_root_key_rotates_under_load_even_if_killed(business, monkeypatch):
    old = Credentials(business.folder).get(ROOT_KEY)
    token = issue(business.gate, "c", OLIVER)
    with under_load(business):
        lock = "SELECT FROM underprompt.tenants WHERE tenant = '2' FOR UPDATE"
        with killed_while_waiting(business, lock, "keys", "rotate", "--root"):
            assert "@" in shown(business.new_gate(), "c", token, OLIVER)
        assert "Tenants: 2" in succeeds(business, "keys", "rotate", "--root")
    # A worker from before the rotation meets a new tenant.
    read(business.gate, Principal("eva", "3", ["member"]))
    newest, *older = Credentials(business.folder).get(ROOT_KEY).split(",")
    assert len(older) == 2 and older[-1] == old
    monkeypatch.setenv(ROOT_KEY, newest)
    assert "@" in shown(business.new_gate(), "c", token, OLIVER)
    assert "intact" in succeeds(business, "audit", "verify")
    monkeypatch.setenv(ROOT_KEY, old)
    with pytest.raises(SetupError, match="root key"):
        business.new_gate()


def test_a_root_key_in_the_environment_or_a_file_rotates_once_both_are_listed(business):
    old, new, file = Credentials(business.folder).get(ROOT_KEY), new_root_key(), business.folder / "root.key"
    read(business.gate)
    assert "NEW,OLD" in business.run("keys", "rotate", "--root", **{ROOT_KEY: old}).stderr
    file.write_text(f"{new}\r\n", "utf-8-sig")
    succeeds(business, "keys", "rotate", "--root", **{ROOT_KEY: f"file:{file}, {old}"})
    assert "intact" in succeeds(business, "audit", "verify", **{ROOT_KEY: new})
    assert "Can't read the root key" in business.run("audit", "verify", **{ROOT_KEY: "file:gone"}).stderr


def test_destroying_asks_first_then_closes_the_tenant_on_running_workers(business):
    save_policy(business.gate.operator("1"), Policy(exclude=("expense",)))
    token, other = issue(business.gate, "c"), issue(business.gate, "c", OLIVER)
    running = business.gate.session(ANA)
    ref = running.call("query", {"entity": "contact", "limit": 1})["rows"][0]["ref"]
    business.sql("CREATE TABLE copy AS SELECT * FROM underprompt.vault WHERE tenant = '1'")
    assert business.run("keys", "destroy", "--tenant", "1", stdin="n\n").returncode == 1
    assert "@" in shown(business.gate, "c", token)

    succeeds(business, "keys", "destroy", "--tenant", "1", stdin="y\n")
    assert versions(business) == []
    assert "@" not in running.reveal({"parts": [{"type": "value", "refs": [ref], "fields": ["email"]}]}).text
    for gate in (business.gate, business.new_gate()):
        assert gate.session(ANA).call("query", {"entity": "expense"})["error"]["code"] == "keys_destroyed"
        assert "@" not in shown(gate, "c", token)
        with pytest.raises(Unavailable, match="destroyed"):
            gate.session(ANA).mask("Hello")
    assert "@" in shown(business.gate, "c", other, OLIVER)
    assert faults(business) == [] and "Destroyed the keys" in succeeds(
        business, "audit", "export", "--tenant", "1"
    )
    work_once(business)

    (business.folder / "policy.toml").write_text('exclude = ["payment"]')
    succeeds(business, "keys", "reopen", "--tenant", "1", "--policy", "policy.toml")
    business.sql("INSERT INTO underprompt.vault OVERRIDING SYSTEM VALUE TABLE copy")
    with business.gate.session(ANA, conversation="c") as session:
        assert session.call("query", {"entity": "payment"})["error"]["code"] == "unknown_entity"
        assert session.call("read", {"ref": token})["error"]["code"] == "unknown_token"
    assert "@" in shown(business.gate, "d", issue(business.gate, "d")) and faults(business) == []
    entries = Log(business.gate.session(OWNER).request()).page(LogFilter(tool="query"), titles=True).entries
    assert entries[0].records and entries[-1].counts and not entries[-1].records


def test_every_store_has_a_key_that_rotation_can_follow(shared_business):
    stores = shared_business.sql("SELECT name, key FROM underprompt.tenant_stores()")
    assert stores and [name for name, key in stores if key[:1] != ["tenant"]] == []


def test_a_call_that_meets_data_under_a_newer_key_is_done_again(business):
    with business.gate.session(ANA) as session:
        search = {"text": session.mask("María López")}
        before = [hit["ref"] for hit in session.call("search", search)["hits"]]
        rotation.rotate_data_key(business.new_gate().services.database, "1")
        assert [hit["ref"] for hit in session.call("search", search)["hits"]] == before != []
