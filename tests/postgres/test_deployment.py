"""Workers in a real deployment: TLS, PgBouncer, a replica, restarts, forks and backups."""

import multiprocessing
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from tests.parts import PgBouncer, Replica, TlsPostgres, new_database, quick_postgres
from tests.postgres.shop import TABLES, TOTALS, Shop, shop_on
from underprompt import Gate, Principal
from underprompt.core.errors import Refusal, SetupError, Unavailable
from underprompt.policy.catalog import Catalog
from underprompt.postgres.connections import pool
from underprompt.postgres.connections.connect import secured
from underprompt.postgres.credentials import ROOT_KEY, Credentials
from underprompt.postgres.embedded import run_script

ANA = Principal("ana", tenant="1", roles=["member"])


@pytest.fixture(scope="module", params=[15, 18])
def own_server(request):
    """One that a test may restart or copy."""
    with quick_postgres(request.param) as server:
        yield server


def first_client(gate):
    with gate.session(ANA, conversation="c") as session:
        return session.call("query", {"entity": "client"})["rows"][0]["ref"]


def revealed_email(gate, ref):
    with gate.session(ANA, conversation="c") as session:
        return session.reveal({"parts": [{"type": "value", "refs": [ref], "fields": ["email"]}]}).text


@pytest.mark.parametrize(
    ("dsn", "environment", "sslmode"),
    [
        ("host=db.example.com", {}, "require"),
        ("postgresql://192.0.2.1/shop", {}, "require"),
        ("host=localhost,db.example.com", {}, "require"),
        ("host=localhost.example.com", {}, "require"),
        ("host=localhost hostaddr=192.0.2.1", {}, "require"),
        ("dbname=shop", {"PGHOST": "db.example.com"}, "require"),
        ("host=localhost", {"PGHOSTADDR": "192.0.2.1"}, "require"),
        ("service=shop", {}, "require"),
        ("host=db.example.com sslmode=disable", {}, "disable"),
        ("postgresql://db.example.com/shop?sslmode=verify-full", {}, "verify-full"),
        ("host=db.example.com", {"PGSSLMODE": "verify-full"}, None),
        ("host=localhost", {}, None),
        ("postgresql://[::1]/shop", {}, None),
        ("host=/run/postgresql", {}, None),
    ],
)
def test_another_host_needs_tls_unless_the_dsn_says_otherwise(monkeypatch, dsn, environment, sslmode):
    """Only the settings are worked out: nothing connects."""
    for name in ("PGHOST", "PGHOSTADDR", "PGSSLMODE", "PGSERVICE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert conninfo_to_dict(secured(dsn)).get("sslmode") == sslmode


def test_a_worker_with_no_dsn_connects_nowhere(tmp_path, monkeypatch):
    monkeypatch.delenv("UNDERPROMPT_DSN", raising=False)
    with pytest.raises(SetupError, match="No database is named"):
        Gate(Catalog(entities={}), Credentials(tmp_path))


def test_workers_use_the_tls_that_the_dsn_asks_for(tmp_path, monkeypatch):
    with TlsPostgres() as server, shop_on(server, tmp_path) as shop:
        verified = make_conninfo(shop.address, sslmode="verify-full", sslrootcert=str(server.certificate))
        monkeypatch.setenv("UNDERPROMPT_DSN", verified)
        assert shop.apply().read("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()") == [(True,)]


def test_tenants_stay_apart_behind_pgbouncer(owned_shop, each_postgres, monkeypatch):
    with PgBouncer(each_postgres, pool_size=2) as pooler:
        owned_shop.dsn = pooler.route(owned_shop.dsn)
        monkeypatch.setenv("UNDERPROMPT_DSN", pooler.route(owned_shop.address))
        owned_shop.apply()
        tenants = list("12" * 60)
        with ThreadPoolExecutor(6) as threads:
            assert list(threads.map(owned_shop.totals, tenants)) == [TOTALS[tenant] for tenant in tenants]
        assert revealed_email(owned_shop.gate, first_client(owned_shop.gate)) == "one@example.com"
        owned_shop.address = pooler.route(owned_shop.address)
        with owned_shop.login("reader") as next_client:
            assert next_client.execute("SELECT * FROM underprompt_reader.client").fetchall() == []


def test_the_model_reads_the_replica_and_reveal_the_primary(own_server, tmp_path, monkeypatch):
    with shop_on(own_server, tmp_path) as shop, Replica(own_server) as replica:
        monkeypatch.setenv("UNDERPROMPT_REPLICA_DSN", replica.route(shop.address))
        shop.apply()
        replica.catch_up()
        run_script(replica.dsn(), "SELECT pg_wal_replay_pause()")
        shop.sql("UPDATE sale SET total = total + 100; UPDATE client SET email = 'new@example.com'")
        assert shop.totals() == TOTALS["1"]
        assert revealed_email(shop.gate, first_client(shop.gate)) == "new@example.com"
        run_script(replica.dsn(), "SELECT pg_wal_replay_resume()")
        shop.install()
        replica.catch_up()
        assert shop.totals() == [110, 111]


def test_the_first_call_after_a_restart_works(own_server, tmp_path):
    with shop_on(own_server, tmp_path) as shop:
        ref = first_client(shop.apply().gate)
        own_server.restart()
        with shop.gate.services.database.keeper.transaction() as run:
            assert run("SELECT 1", ()) == [(1,)]
        assert shop.totals() == TOTALS["1"]
        assert revealed_email(shop.gate, ref) == "one@example.com"


def test_a_server_that_is_down_or_a_wrong_password_is_reported_without_waiting(tmp_path, monkeypatch):
    # If either waited for the pool, it would now be reported as busy.
    monkeypatch.setattr(pool, "WAIT_SECONDS", 2)
    with quick_postgres() as server:
        shop = Shop(new_database(server, TABLES), tmp_path).apply()
        with monkeypatch.context() as wrong:
            wrong.setenv("UNDERPROMPT_READER_PASSWORD", "wrong")
            with shop.new_gate().session(ANA) as session:
                assert "user or password" in session.call("query", {"entity": "sale"})["error"]["message"]
        assert shop.totals() == TOTALS["1"]
    assert [shop.totals() for _ in range(3)] == ["unavailable"] * 3
    with pytest.raises(Unavailable, match="Can't reach"):
        shop.new_gate()
    shop.close()


def test_an_exhausted_pool_refuses_and_recovers(shop, monkeypatch):
    monkeypatch.setattr(pool, "WAIT_SECONDS", 0.05)
    shop.rewrite("[database]", "[database]\npool_size = 2")
    keeper = shop.apply().gate.services.database.keeper
    with ExitStack() as held:
        for _ in range(2):
            held.enter_context(keeper.transaction())
        assert shop.totals() == "unavailable"
    for _ in range(3):
        with pytest.raises(Unavailable) as raised, keeper.transaction() as run:
            run("SELECT 'one@example.com'::int", ())
        assert "example" not in raised.value.message
    assert shop.totals() == TOTALS["1"]


def test_a_slow_statement_times_out(shop):
    shop.rewrite("[database]", "[limits]\nstatement_seconds = 0.3\n[database]")
    with pytest.raises(Refusal, match="too long"):
        shop.apply().read("SELECT pg_sleep(30)")


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_has_its_own_connections(shop):
    backend = "SELECT pg_backend_pid()"
    parents = shop.apply().read(backend)

    def child():
        assert shop.read(backend) != parents
        assert shop.totals("2") == TOTALS["2"]
        shop.gate.close()

    worker = multiprocessing.get_context("fork").Process(target=child)
    worker.start()
    worker.join()
    assert worker.exitcode == 0
    assert shop.read(backend) == parents


@pytest.mark.parametrize("rls", [False, True])
def test_a_backup_opens_whole_in_another_cluster(postgres15, postgres, tmp_path, monkeypatch, rls):
    """The steps of docs/deployment.md, from PostgreSQL 15 to 18, with nothing but the dump and the root key."""
    dump = tmp_path / "shop.dump"
    with shop_on(postgres15, tmp_path / "old", superuser=False) as old:
        ref = first_client(old.apply(rls=rls).gate)
        (old.folder / "policy.toml").write_text('exclude = ["address"]')
        assert old.run("policy", "set", "policy.toml", "--tenant", "2").returncode == 0
        log = old.sql("SELECT * FROM underprompt.audit_log ORDER BY tenant, id")
        subprocess.run([postgres.bin / "pg_dump", "-Fc", "-f", dump, old.dsn], check=True)
    monkeypatch.setenv(ROOT_KEY, Credentials(old.folder).require(ROOT_KEY))
    shutil.rmtree(old.folder)
    with shop_on(postgres, tmp_path / "new", "SELECT", superuser=False) as new:
        restore = [postgres.bin / "pg_restore", "--no-owner", "--no-privileges", "-d", new.dsn, dump]
        errors = subprocess.run(restore, capture_output=True, text=True).stderr
        assert all("CREATE POLICY" in line for line in errors.splitlines() if line.startswith("Command was"))
        new.apply()
        assert new.sql("SELECT * FROM underprompt.audit_log ORDER BY tenant, id") == log
        assert revealed_email(new.gate, ref) == "one@example.com"
        assert "address" in new.run("policy", "show", "--tenant", "2").stdout
        assert new.totals() == TOTALS["1"]
        assert new.run("doctor", "--dsn", new.dsn).returncode == 0
