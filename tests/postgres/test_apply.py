"""`apply`: one transaction, its secrets, and its refusals."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from tests.parts import drop_database
from tests.postgres.shop import TABLES, TOTALS, Shop, new_role, shop_on
from underprompt.core.errors import SetupError, UnderpromptError
from underprompt.policy.config import load_catalog
from underprompt.postgres import installed
from underprompt.postgres.credentials import ROOT_KEY, Credentials
from underprompt.postgres.embedded import run_script
from underprompt.postgres.embedded.process import free_port
from underprompt.postgres.setup import install, script
from underprompt.vault.keys import new_root_key


def test_it_needs_no_superuser_and_can_be_repeated(owned_shop):
    first = owned_shop.apply().gate
    assert owned_shop.totals() == TOTALS["1"]
    log = owned_shop.sql("SELECT * FROM underprompt.audit_log")
    assert owned_shop.install() == []
    assert owned_shop.sql("SELECT * FROM underprompt.audit_log") == log != []
    assert owned_shop.totals("2", first) == TOTALS["2"]


def test_select_on_the_tables_is_enough_without_rls(owned_shop, each_postgres):
    name, dsn = new_role(each_postgres, owned_shop.dsn, "CREATEROLE")
    installer = Shop(dsn, owned_shop.folder)
    with pytest.raises(SetupError, match="grant it SELECT"):
        installer.apply()
    owned_shop.sql(f"GRANT SELECT ON client, sale, address TO {name}")
    with pytest.raises(SetupError, match="CREATE on the database"):
        installer.apply()
    run_script(owned_shop.admin, f"GRANT CREATE ON DATABASE {conninfo_to_dict(dsn)['dbname']} TO {name}")
    assert installer.apply().totals() == TOTALS["1"]
    installer.close()


@pytest.mark.parametrize("is_installed", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[entities.sale]", '[entities.sale]\ntable = "sales"', 'no table "public"."sales"'),
        ("fields.total", "fields.totl", "no column totl"),
        ('status = { type = "label"', 'status = { type = "date"', '"status" is not of type date'),
        ('columns = ["client_id"]', 'columns = ["status"]', "sale: a type or a route"),
        (
            'tenant_via = "client"',
            'tenant_via = "client"\nwhere = "total = \'hunter\'"',
            "`where` is not valid",
        ),
        (
            'tenant_via = "client"',
            'tenant_via = "client"\nwhere = "true)) x; DROP TABLE sale; SELECT (("',
            "`where`",
        ),
        (
            "fields.card",
            'fields.x = { sql = "password", uses = ["email"] }\nfields.card',
            "reads client.password",
        ),
        ("fields.card", 'fields.x = { sql = "client::text", uses = ["email"] }\nfields.card', "whole row"),
    ],
)
def test_a_wrong_catalog_gets_one_line_and_changes_nothing(shop, is_installed, old, new, message):
    if is_installed:
        shop.apply()
    shop.rewrite(old, new)
    before = shop.state()
    with pytest.raises(SetupError, match=message) as raised:
        shop.install(rls=True)
    assert "\n" not in raised.value.message and "hunter" not in raised.value.message
    assert shop.state() == before


def test_secrets_that_cannot_be_saved_undo_the_install(shop):
    (shop.folder / ".underprompt").symlink_to("nowhere")
    before = shop.state()
    with pytest.raises(SetupError, match="Can't write"):
        shop.install()
    assert shop.state() == before


def test_a_wrong_dsn_gets_one_line_with_no_password(shop):
    def changed(**settings):
        return make_conninfo(shop.dsn, **{"password": "sesame"} | settings)

    right = conninfo_to_dict(shop.dsn)["password"]
    for dsn, message in [
        (" ", "empty"),
        ("sesame", "malformed"),
        ("mysql://root:sesame@127.0.0.1/shop", "malformed"),
        ("postgresql://u:sesame@127.0.0.1/shop?schema=public", "malformed"),
        ("postgresql://u:sesame%zz@127.0.0.1/shop", "malformed"),
        ("password='sesame", "malformed"),
        (changed(port=free_port()), "Can't reach"),
        (changed(port="sesame"), "port"),
        (changed(sslmode="sesame"), "wrong value"),
        (changed(connect_timeout="sesame"), "wrong value"),
        (changed(sslmode="require"), "TLS"),
        (changed(), "user or password"),
        (changed(user="sesame"), "user or password"),
        (changed(dbname="sesame", password=right), "database doesn't exist"),
        (changed(options="-c default_transaction_read_only=on", password=right), "read-only"),
    ]:
        with pytest.raises(UnderpromptError, match=message) as raised:
            install.apply(dsn, load_catalog(shop.config), Credentials(shop.folder))
        assert "sesame" not in raised.value.message
    failed = shop.run("apply", "--dsn", changed())
    assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (1, "", 1)


def test_sql_prints_the_script_with_no_secret_and_changes_nothing(shop):
    before = shop.state()
    first = shop.run("apply", "--dsn", shop.dsn, "--sql", "--rls").stdout
    assert shop.state() == before
    assert (
        "CREATE ROLE" in first and 'CREATE VIEW underprompt_reader."sale"' in first and "RESTRICTIVE" in first
    )
    assert "SCRAM" not in first and "::bytea" not in first
    with pytest.raises(psycopg.errors.SyntaxError):
        run_script(shop.dsn, first)
    before = shop.apply().state()
    again = shop.run("apply", "--dsn", shop.dsn, "--sql", "--set-passwords").stdout
    assert shop.state() == before
    assert "CREATE ROLE" not in again and again.count("PASSWORD /* withheld */") == 3
    pads = shop.sql("SELECT inner_pad, outer_pad FROM underprompt.signing_key")[0]
    secrets = [
        value for name, value in Credentials(shop.folder).environment().items() if "PREFIX" not in name
    ]
    assert [secret for secret in (*secrets, *(pad.hex() for pad in pads)) if secret in again] == []


def test_print_env_is_all_that_a_deployment_needs(shop, tmp_path, monkeypatch):
    printed = shop.run("apply", "--dsn", shop.dsn, "--print-env", "--no-index").stdout
    assert shop.run("apply", "--print-env").stdout == printed
    assert (shop.folder / ".underprompt" / "secrets.env").stat().st_mode & 0o077 == 0
    shutil.rmtree(shop.folder / ".underprompt")
    for line in printed.splitlines():
        monkeypatch.setenv(*line.split("=", 1))
    assert shop.totals(gate=shop.new_gate()) == TOTALS["1"]


def test_the_command_builds_each_tenants_indexes(shop):
    done = shop.run("apply", "--dsn", shop.dsn)
    assert (done.returncode, done.stderr) == (0, "")
    for table in ("known_values", "search_documents"):
        assert shop.sql(f"SELECT DISTINCT tenant FROM underprompt.{table} ORDER BY 1") == [("1",), ("2",)]


def test_the_wrong_key_neither_starts_nor_applies(shop, monkeypatch):
    shop.install()
    monkeypatch.setenv(ROOT_KEY, new_root_key())
    for attempt in (shop.new_gate, shop.install):
        with pytest.raises(SetupError) as raised:
            attempt()
        assert raised.value.code == "wrong_key"


def test_a_worker_refuses_a_catalog_that_was_not_applied(shop):
    shop.install()
    shop.rewrite('fields.status = { type = "label" }', "")
    with pytest.raises(SetupError, match="has changed"):
        shop.new_gate()


def test_another_machine_cannot_lock_workers_out_by_accident(shop, monkeypatch):
    shop.install()
    other = Shop(shop.dsn, shop.folder / "other")
    with pytest.raises(SetupError, match=ROOT_KEY):
        other.install()
    monkeypatch.setenv(ROOT_KEY, Credentials(shop.folder).require(ROOT_KEY))
    other.install()
    for name in ("UNDERPROMPT_READER_PASSWORD", "UNDERPROMPT_ROLE_PREFIX"):
        with monkeypatch.context() as stale:
            stale.setenv(name, "stale")
            with pytest.raises(SetupError, match=f"{name}.*lock running workers out"):
                other.install()
    assert shop.totals(gate=shop.new_gate()) == TOTALS["1"]
    assert other.apply(set_passwords=True).totals() == TOTALS["1"]
    other.close()
    with pytest.raises(SetupError, match="user or password"):
        shop.new_gate()


@pytest.mark.parametrize("folder", ["elsewhere", "."])
def test_two_databases_of_one_cluster_do_not_collide(shop, postgres, folder):
    first = shop.apply().new_gate()
    with shop_on(postgres, shop.folder / folder, TABLES.replace("20, 'paid'", "77, 'paid'")) as second:
        assert second.apply().totals("2") == [77]
        assert shop.totals("2", first) == TOTALS["2"]


def test_a_database_that_takes_a_renamed_ones_name_gets_its_own_roles(shop, postgres):
    shop.install()
    name = conninfo_to_dict(shop.dsn)["dbname"]
    run_script(postgres.dsn(), f"ALTER DATABASE {name} RENAME TO {name}_old")
    run_script(postgres.dsn(), f"CREATE DATABASE {name}")
    run_script(shop.dsn, TABLES)
    successor = Shop(shop.dsn, shop.folder / "new")
    successor.install()
    assert successor.role("reader") != shop.role("reader")
    drop_database(postgres, postgres.dsn(f"{name}_old"))


def test_the_schema_is_versioned(shop, tmp_path, monkeypatch):
    shop.install()
    newer = shutil.copytree(installed.SCHEMA_FILES, tmp_path / "schema")
    (newer / "tables" / "999_next.sql").write_text("CREATE TABLE underprompt.next ()")
    with monkeypatch.context() as release:
        for module in (installed, script):
            release.setattr(module, "SCHEMA_FILES", newer)
        with pytest.raises(SetupError, match="older release"):
            shop.new_gate()
        assert shop.apply().apply().sql("SELECT count(*) FROM underprompt.next") == [(0,)]
    for attempt in (shop.new_gate, shop.install):
        with pytest.raises(SetupError, match="newer release"):
            attempt()


def test_the_hosts_default_privileges_open_nothing_of_ours(owned_shop, each_postgres):
    name, _ = new_role(each_postgres, owned_shop.dsn)
    for objects in ("TABLES", "SEQUENCES", "FUNCTIONS", "SCHEMAS"):
        owned_shop.sql(f"ALTER DEFAULT PRIVILEGES GRANT ALL ON {objects} TO {name}, PUBLIC")
    assert owned_shop.install() == []
    ours = "relnamespace::regnamespace::text ~ '^underprompt'"
    assert (
        owned_shop.sql(
            f"SELECT relname FROM pg_class WHERE {ours} AND has_table_privilege(%s, oid, 'SELECT')", name
        )
        == []
    )
    assert owned_shop.sql("SELECT has_schema_privilege(%s, 'underprompt', 'USAGE')", name) == [(False,)]


def test_a_role_that_reads_everything_reads_nothing_of_ours(shop, postgres):
    assert shop.apply().totals() == TOTALS["1"]
    _, dsn = new_role(postgres, shop.dsn, "IN ROLE pg_read_all_data")
    with psycopg.connect(dsn) as connection:
        for table in ("signing_key", "install", "audit_log"):
            assert connection.execute(f"SELECT FROM underprompt.{table}").fetchall() == []


@pytest.mark.parametrize("rls", [False, True])
def test_calls_carry_on_while_it_applies(shop, rls):
    shop.apply(rls=rls)
    done = threading.Event()

    def keep_calling(tenant):
        answers = [shop.totals(tenant)]
        while not done.is_set():
            answers.append(shop.totals(tenant))
        return [answer for answer in answers if answer != TOTALS[tenant]]

    with ThreadPoolExecutor() as threads:
        callers = [threads.submit(keep_calling, tenant) for tenant in "1212"]
        try:
            list(threads.map(lambda _: shop.install(), range(3)))
        finally:
            done.set()
    assert [caller.result() for caller in callers] == [[]] * 4


def test_it_gives_way_to_a_long_transaction(shop, monkeypatch):
    monkeypatch.setattr(install, "_LOCK_TRIES", 1)
    with psycopg.connect(shop.dsn) as application:
        application.execute("UPDATE sale SET total = total")
        with pytest.raises(UnderpromptError, match="holds a lock"):
            shop.install(rls=True)
        assert shop.apply().totals() == TOTALS["1"]
