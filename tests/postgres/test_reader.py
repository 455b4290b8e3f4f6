"""Logged in as the product's own roles, with any SQL."""

import time
from array import array
from functools import partial

import psycopg
import pytest
from psycopg.errors import InsufficientPrivilege

from tests.postgres.shop import shop_on, statement
from underprompt.core.errors import Unavailable
from underprompt.postgres.embedded import run_script
from underprompt.postgres.scope import Signer
from underprompt.vault.keys import Keyring

EMAILS = statement("SELECT email FROM underprompt_reader.client", "client")


@pytest.fixture(scope="module", params=[False, True], ids=["views", "rls"])
def shop(each_postgres, tmp_path_factory, request):
    with shop_on(each_postgres, tmp_path_factory.mktemp("shop"), superuser=False) as made:
        yield made.apply(rls=request.param)


@pytest.fixture
def reader(shop):
    with shop.login("reader") as connection:
        # A default, which the role itself may lift.
        connection.execute("SET default_transaction_read_only = off")
        yield connection


@pytest.fixture
def signer(shop):
    return shop.gate.services.database.signer


def rows(connection, text, scope):
    """Sets the scope by hand, where a worker binds it."""
    connection.execute("SELECT set_config('underprompt.scope', $1, false)", [scope])
    return connection.execute(text).fetchall()


def holds_key(printed, signer):
    """A plan prints a constant in hex, or as its bytes, signed or not by the platform."""
    return any(
        spelling in printed
        for pad in signer.pads()
        for spelling in (pad.hex()[:16], *(" ".join(map(str, array(code, pad[:8]))) for code in "bB"))
    )


def soon():
    return int(time.time()) + 60


def test_a_valid_scope_gives_its_tenant_and_ends_with_the_statement(reader, signer):
    assert reader.execute(*signer.scoped(EMAILS, "1")).fetchall() == [("one@example.com",)]
    assert reader.execute(*signer.scoped(EMAILS, "2")).fetchall() == [("two@example.com",)]
    assert not reader.execute("SELECT current_setting('underprompt.scope', true)").fetchone()[0]


@pytest.mark.parametrize("viewer", ["reader", "revealer"])
def test_no_scope_gives_no_rows_of_any_view(shop, viewer):
    with shop.login(viewer) as connection:
        views = connection.execute(
            "SELECT viewname FROM pg_views WHERE schemaname = $1", [f"underprompt_{viewer}"]
        )
        counts = [
            connection.execute(f'SELECT count(*) FROM underprompt_{viewer}."{v}"').fetchone()
            for (v,) in views
        ]
    assert len(counts) >= 3
    assert set(counts) == {(0,)}


def test_a_forged_altered_or_expired_scope_gives_no_rows(reader, signer):
    read = partial(rows, reader, EMAILS.text)
    valid = signer.scope(EMAILS.text, "1", ["client"], soon())
    signature, expiry, entities, tenant = valid.split("\x1e")
    assert read(valid) == [("one@example.com",)]
    bad = [
        Signer(Keyring.generate()).scope(EMAILS.text, "1", ["client"], soon()),
        signer.scope(EMAILS.text, "1", ["client"], int(time.time()) - 2),
        signer.scope(EMAILS.text, "1", ["sale"], soon()),
        "\x1e".join([signature, expiry, entities, "2"]),
        "\x1e".join([signature, expiry + "0", entities, tenant]),
        "\x1e".join([signature, expiry, entities + "sale\x1f", tenant]),
        "\x1e".join(["", expiry, entities, tenant]),
        *(valid[:place] + "?" + valid[place + 1 :] for place in range(len(valid))),
        valid + "\x1e2",
        "",
    ]
    assert [scope for scope in bad if read(scope)] == []


def test_a_valid_scope_is_useless_with_other_sql(reader, signer):
    scope = signer.scope(EMAILS.text, "1", ["client"], soon())
    for other in (
        EMAILS.text + " ",
        "SELECT * FROM underprompt_reader.client",
        f"{EMAILS.text}; {EMAILS.text}",
    ):
        assert rows(reader, other, scope) == []


def test_a_prepared_plan_checks_its_scope_each_time(reader, signer):
    text, [valid] = signer.scoped(EMAILS, "1")
    reader.execute("SET plan_cache_mode = force_generic_plan")
    read = partial(reader.execute, text, prepare=True)
    assert read([valid]).fetchall() == [("one@example.com",)]
    for scope in (valid[:-1] + "2", "", None):
        with pytest.raises(InsufficientPrivilege):
            read([scope])
    assert read(signer.scoped(EMAILS, "2")[1]).fetchall() == [("two@example.com",)]


@pytest.mark.parametrize("view", ["client", "sale", "address"])
def test_unsigned_sql_reads_no_table(reader, signer, view):
    reader.execute(
        "SELECT set_config('underprompt.scope', $1, false)", [signer.scope(EMAILS.text, "1", [view], soon())]
    )
    plan = reader.execute(
        f'EXPLAIN ANALYZE SELECT * FROM underprompt_reader.{view} WHERE "#id" = 1'
    ).fetchall()
    assert "One-Time Filter: false" in str(plan)
    scans = [line for (line,) in plan if "Scan" in line]
    assert all("never executed" in line for line in scans)
    assert not scans or reader.info.server_version < 160000


@pytest.mark.parametrize("setting", ["debug_print_parse", "debug_print_rewritten", "debug_print_plan"])
def test_the_signing_key_is_in_nothing_that_the_reader_can_print(reader, signer, setting):
    heard = []
    reader.add_notice_handler(lambda notice: heard.append(notice.message_detail or ""))
    reader.execute(*signer.scoped(EMAILS, "1"))
    reader.execute(f"SET client_min_messages = debug5; SET {setting} = on")
    for forget in ("SELECT", "DISCARD PLANS"):
        reader.execute(forget)
        reader.execute(*signer.scoped(EMAILS, "1"))
    heard += reader.execute(
        "SELECT p::text FROM pg_proc p WHERE pronamespace = 'underprompt'::regnamespace"
        " UNION ALL SELECT ev_action::text FROM pg_rewrite UNION ALL SELECT setting FROM pg_settings"
    ).fetchall()
    printed = " ".join(" ".join(text if isinstance(text, str) else text[0] or "" for text in heard).split())
    assert "FUNCEXPR" in printed
    assert not holds_key(printed, signer)


def test_the_signing_key_is_in_no_plan_that_the_server_logs(shop, signer, monkeypatch):
    """A host may well run auto_explain, and any role can have the log's lines sent to it."""
    role = f'ALTER ROLE "{shop.role("reader")}"'
    on = ["log_min_duration = 0", "log_nested_statements = on", "log_verbose = on"]
    run_script(shop.admin, ";".join(f"{role} SET auto_explain.{each}" for each in on))
    run_script(shop.admin, f"{role} SET session_preload_libraries = auto_explain")
    heard = []
    with shop.login("reader") as reader, reader.transaction():
        run_script(shop.admin, f"{role} RESET ALL")
        reader.add_notice_handler(lambda notice: heard.append(notice.message_primary))
        reader.execute("SET client_min_messages = log")
        # PL/pgSQL runs an expression that has just failed as a whole statement, which is logged.
        with monkeypatch.context() as patch, pytest.raises(psycopg.Error, match="expired"):
            patch.setattr("underprompt.postgres.scope.SCOPE_SECONDS", -5)
            with reader.transaction():
                reader.execute(*signer.scoped(EMAILS, "1"))
        reader.execute("SELECT underprompt.tenant($1)", [f"forged\x1e{soon()}"])
    assert "signing_key" in str(heard)
    assert not holds_key(str(heard), signer)


def test_a_worker_with_a_slow_clock_is_told_so(shop, monkeypatch):
    monkeypatch.setattr("underprompt.postgres.scope.SCOPE_SECONDS", -5)
    with pytest.raises(Unavailable, match="clock"):
        shop.read("SELECT 1 FROM v.client")


def test_a_worker_with_another_key_does_not_take_no_rows_for_the_answer(shop, monkeypatch):
    monkeypatch.setattr(shop.gate.services.database, "signer", Signer(Keyring.generate()))
    assert shop.totals() == "unavailable"


@pytest.mark.parametrize(
    "test", ["email::int = 1", "1 / (ascii(email) - ascii('t')) = 9", "email LIKE 'two\\'"]
)
def test_a_failing_predicate_meets_no_row(reader, test):
    assert reader.execute(f"SELECT * FROM underprompt_reader.client WHERE {test}").fetchall() == []


@pytest.mark.parametrize("test", ["pg_temp.tell(email, '')", "email OPERATOR(pg_temp.===) ''"])
def test_a_cheap_temporary_function_meets_no_row_and_no_statistic(reader, test):
    heard = []
    reader.add_notice_handler(lambda notice: heard.append(notice.message_primary))
    reader.execute("""
        CREATE FUNCTION pg_temp.tell(text, text) RETURNS boolean LANGUAGE plpgsql COST 0.0001
        AS 'BEGIN RAISE NOTICE ''%'', $1; RETURN true; END';
        CREATE OPERATOR pg_temp.=== (function = pg_temp.tell, leftarg = text, rightarg = text, restrict = scalarltsel)""")
    with pytest.raises(InsufficientPrivilege, match="temporary objects"):
        reader.execute(f"SELECT * FROM underprompt_reader.client WHERE {test}")
    assert heard == []


def test_secrets_are_in_no_view_and_cards_are_cut_for_the_reader(shop):
    for viewer, card in (("reader", "1111"), ("revealer", "4111 1111 1111 1111")):
        assert shop.read("SELECT card FROM v.client", viewer) == [(card,)]
        assert "hunter" not in str(shop.read("SELECT * FROM v.client", viewer))


def reachable(shop, login):
    tables = shop.sql("""SELECT format('%I.%I', nspname, relname) FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
        WHERE relkind IN ('r', 'v', 'p') AND nspname ~ '^(public|underprompt)'""")
    found = set()
    with shop.login(login) as connection:
        for (table,) in tables:
            try:
                connection.execute(f"SELECT FROM {table}")
                found.add(table)
            except InsufficientPrivilege:
                pass
    return found


@pytest.mark.parametrize("viewer", ["reader", "revealer"])
def test_a_viewer_reaches_its_own_views_and_no_table(shop, viewer):
    found = reachable(shop, viewer)
    assert f"underprompt_{viewer}.client" in found
    assert {name for name in found if not name.startswith(f"underprompt_{viewer}.")} == {
        "underprompt.turnstile"
    }


def test_the_keeper_reaches_no_host_table_view_or_signing_key(shop):
    found = reachable(shop, "keeper")
    assert {name.split(".")[0] for name in found} == {"underprompt"}
    assert not found & {"underprompt.signing_key", "underprompt.passwords"}


def test_the_reader_writes_nothing_and_becomes_no_one(shop, reader):
    others = [shop.role("revealer"), shop.role("keeper"), shop.sql("SELECT current_user")[0][0], "postgres"]
    for sql in (
        *(f'SET ROLE "{role}"' for role in others),
        *(f'GRANT "{role}" TO CURRENT_USER' for role in others),
        "DELETE FROM underprompt_reader.client",
        "INSERT INTO underprompt_reader.client (email) VALUES ('')",
        "CREATE TABLE underprompt.mine ()",
        "CREATE TABLE underprompt_reader.mine ()",
        "CREATE TABLE public.mine ()",
        "SELECT rolpassword FROM pg_authid",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            reader.execute(sql)
    assert reader.execute("SELECT FROM pg_stats WHERE schemaname ~ '^(public|underprompt)'").fetchall() == []
