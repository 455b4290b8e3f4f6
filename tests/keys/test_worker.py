import signal
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.fixtures import ANA, OLIVER, installed
from tests.log.logs import faults, read, set_clock
from tests.parts import quick_postgres
from tests.parts.servers import wait_until
from underprompt.gate import known
from underprompt.gate import worker as upkeep

EXPIRE = "UPDATE underprompt.vault SET expires_at = now()"


def count(project, table):
    return project.sql(f"SELECT count(*) FROM underprompt.{table}")[0][0]


@contextmanager
def worker(project, *options):
    command = [sys.executable, "-m", "underprompt", "worker", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=project.folder, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def test_two_workers_at_once_delete_only_what_has_expired(business):
    set_clock(business, 200)
    for number in range(30):
        read(business.gate, conversation=str(number))
    business.sql(EXPIRE)
    set_clock(business, 0)
    for conversation in ("idle", "in use"):
        business.gate.session(ANA, conversation=conversation, exclude=["expense"])
    business.sql("UPDATE underprompt.conversation_rules SET added_at = '2020-01-01', used_at = '2020-01-01'")
    read(business.gate, conversation="in use")
    with worker(business, "--once") as one, worker(business, "--once") as other:
        assert (one.communicate()[1], other.communicate()[1], one.returncode, other.returncode) == (
            "",
            "",
            0,
            0,
        )
    tables = ("vault", "conversation_rules", "audit_log WHERE tool = 'query'", "audit_sightings")
    assert [count(business, table) for table in tables] == [1, 1, 1, 2]
    assert count(business, "audit_log WHERE tool = 'audit prune'") == 1 and faults(business) == []
    assert "error" in business.gate.session(ANA, conversation="in use").call("query", {"entity": "expense"})


def test_one_tenants_fault_is_reported_and_holds_up_no_other(business):
    read(business.gate)
    read(business.gate, OLIVER)
    business.sql("UPDATE underprompt.tenants SET keyring = 'x' WHERE tenant = '1'")
    done = business.run("worker", "--once")
    assert done.returncode == 1 and "can't be opened" in done.stderr
    assert business.sql("SELECT DISTINCT tenant FROM underprompt.audit_sightings") == [("2",)]


def test_it_survives_a_restart_and_stops_on_a_signal(tmp_path):
    with quick_postgres() as server, installed(server, tmp_path) as project, worker(project) as running:
        assert running.stdout.readline().startswith("Working")
        server.restart()
        read(project.gate)
        wait_until(lambda: count(project, "audit_sightings") or running.poll() is not None, "it has indexed")
        running.send_signal(signal.SIGTERM)
        assert "Traceback" not in running.communicate(timeout=120)[1] and running.returncode == 0
        assert count(project, "audit_sightings") == 2


def test_a_paused_index_job_holds_up_no_other(business):
    paused = known.catch_up(business.gate.operator("1"))
    next(paused)
    with business.gate.session(ANA) as session:
        assert "lopez" not in session.mask("what does maria lopez owe?")
    assert list(known.catch_up(business.gate.operator("1"))) == []
    list(paused)


@pytest.mark.parametrize(("seconds", "rest"), [(1, 5), (20, 80), (1_000, 300)])
def test_a_long_round_is_followed_by_a_longer_rest(monkeypatch, seconds, rest):
    clock, starts = SimpleNamespace(now=0), []

    def task():
        starts.append(clock.now)
        clock.now += seconds
        yield 0

    def wait(pause):
        clock.now += pause
        return len(starts) == 2

    monkeypatch.setattr(upkeep, "time", SimpleNamespace(monotonic=lambda: clock.now))
    list(upkeep.run([upkeep.Job("job", 5, lambda: [task])], SimpleNamespace(wait=wait, is_set=bool)))
    assert starts[1] - starts[0] == seconds + rest
