"""`migrate` and `detach`."""

import signal
import subprocess
import sys

import pytest

from tests.parts.servers import wait_until
from tests.postgres.shop import TOTALS
from underprompt.postgres.credentials import ROOT_KEY
from underprompt.vault.keys import new_root_key


def migration(shop, sql, then=""):
    program = (
        f"import psycopg, sys; psycopg.connect(sys.argv[1], autocommit=True).execute(sys.argv[2]); {then}"
    )
    return ["migrate", "--dsn", shop.dsn, "--", sys.executable, "-c", program, shop.dsn, sql]


def test_a_migration_that_views_and_policies_would_block_goes_through(owned_shop):
    shop = owned_shop.apply(rls=True)
    # Often enough for the worker to have prepared its statement.
    assert [shop.totals() for _ in range(4)] == [TOTALS["1"]] * 4
    done = shop.run(
        *migration(
            shop, "ALTER TABLE sale ALTER total TYPE bigint; ALTER TABLE client ALTER shop_id TYPE bigint"
        )
    )
    assert done.returncode == 0, done.stderr
    assert shop.totals() == TOTALS["1"]
    assert shop.sql("SELECT relrowsecurity FROM pg_class WHERE oid = 'sale'::regclass") == [(True,)]


def test_a_failed_migration_passes_on_its_code_and_the_views_come_back(shop):
    assert shop.apply().run(*migration(shop, "SELECT", "sys.exit(7)")).returncode == 7
    assert shop.totals() == TOTALS["1"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_calls_are_unavailable_meanwhile_and_recover_after_an_interrupt(shop, stop):
    shop.apply()
    command = [sys.executable, "-m", "underprompt", "migrate", "--dsn", shop.dsn, "--"]
    with subprocess.Popen(
        [*command, "sh", "-c", "touch started; exec sleep 60"], cwd=shop.folder, stdin=subprocess.DEVNULL
    ) as process:
        wait_until((shop.folder / "started").exists, "the migration has started")
        started_meanwhile = shop.new_gate()
        assert shop.totals() == shop.totals(gate=started_meanwhile) == "unavailable"
        process.send_signal(stop)
    assert process.returncode == 128 + stop
    assert shop.totals() == shop.totals(gate=started_meanwhile) == TOTALS["1"]


def test_a_dropped_column_is_named_with_the_way_out(shop):
    done = shop.apply().run(*migration(shop, "ALTER TABLE sale DROP status"))
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    for words in (
        "migration succeeded",
        "entities.sale",
        "no column status",
        "remove it",
        "underprompt apply",
    ):
        assert words in done.stderr
    shop.rewrite('fields.status = { type = "label" }', "")
    shop.install()
    assert (shop.totals(), shop.totals(gate=shop.new_gate())) == ("unavailable", TOTALS["1"])


def test_nothing_is_detached_that_could_not_be_put_back(shop):
    shop.apply()
    wrong_key = shop.run(*migration(shop, "DROP TABLE sale CASCADE"), **{ROOT_KEY: new_root_key()})
    no_command = shop.run("migrate", "--dsn", shop.dsn, "--", "./missing")
    assert "root key" in wrong_key.stderr and "wasn't found" in no_command.stderr
    assert shop.totals() == TOTALS["1"]


def test_detach_frees_the_tables_and_keeps_what_is_stored(shop):
    assert "isn't installed" in shop.run("detach", "--dsn", shop.dsn).stderr
    shop.apply().totals()
    stored = "SELECT (SELECT count(*) FROM underprompt.audit_log), keyring FROM underprompt.tenants"
    before = shop.sql(stored)
    assert shop.run("detach", UNDERPROMPT_OWNER_DSN=shop.dsn).returncode == 0
    shop.sql("DROP TABLE sale")
    assert shop.sql(stored) == before != []
