"""`apply --rls`, and the host's own row-level security."""

import psycopg
import pytest

from tests.postgres.shop import TOTALS, new_role
from underprompt.core.errors import SetupError
from underprompt.postgres.embedded import run_script
from underprompt.postgres.setup import install
from underprompt.postgres.setup.views import Views

FORCED = """
ALTER TABLE client ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own ON client USING (shop_id::text = current_setting('app.shop', true));
"""


@pytest.fixture
def application(owned_shop, each_postgres):
    """The host's application, as a role that owns nothing."""
    name, dsn = new_role(each_postgres, owned_shop.dsn)
    owned_shop.sql(f"GRANT ALL ON client, sale, address TO {name}")
    with psycopg.connect(dsn, autocommit=True) as connection:
        yield connection


def count(connection, table):
    return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.mark.parametrize(("rls", "seen"), [(True, [(1, 2, 1)]), (False, [(2, 3, 2)])])
def test_policies_hold_when_the_views_scope_nothing(owned_shop, monkeypatch, rls, seen):
    monkeypatch.setattr(Views, "scoped_rows", lambda views, name: views._rows(name, is_scoped=False))
    counts = ", ".join(f"(SELECT count(*) FROM v.{name}) {name}" for name in ("client", "sale", "address"))
    assert owned_shop.apply(rls=rls).read(f"SELECT {counts}") == seen


def test_the_application_works_as_before(owned_shop, application):
    owned_shop.apply(rls=True).apply()
    assert owned_shop.sql("SELECT relrowsecurity FROM pg_class WHERE oid = 'sale'::regclass") == [(True,)]
    application.execute("INSERT INTO sale VALUES (4, 2, 21); UPDATE sale SET total = 22 WHERE id = 4")
    assert (count(application, "sale"), owned_shop.sql("SELECT count(*) FROM sale")) == (4, [(4,)])
    assert owned_shop.totals("2") == [20, 22]
    assert application.execute("DELETE FROM sale WHERE id = 4").rowcount == 1


def test_the_application_keeps_its_indexes(owned_shop, application):
    owned_shop.sql("CREATE INDEX lowered ON client (lower(email))")
    owned_shop.apply(rls=True)
    application.execute("SET enable_seqscan = off")
    plan = application.execute("EXPLAIN SELECT * FROM client WHERE lower(email) = 'x'").fetchall()
    assert "Index Cond: (lower(email)" in str(plan)


def test_a_table_that_was_closed_stays_closed(owned_shop, application):
    owned_shop.sql("ALTER TABLE client ENABLE ROW LEVEL SECURITY")
    for rls in (False, True, False):
        assert owned_shop.apply(rls=rls).totals() == TOTALS["1"]
        assert count(application, "client") == 0


def test_a_policy_that_the_host_adds_later_is_not_overridden(owned_shop, application):
    owned_shop.apply(rls=True)
    prepared = lambda: application.execute("SELECT count(*) FROM client", prepare=True).fetchone()[0]  # noqa: E731
    assert prepared() == 2
    owned_shop.sql("CREATE POLICY own ON client USING (shop_id = 2)")
    assert prepared() == 1
    for rls in (None, False):
        assert owned_shop.apply(rls=rls).totals() == TOTALS["1"]
        assert prepared() == 1


@pytest.mark.parametrize("undo", [lambda shop: shop.apply(rls=False), lambda shop: install.detach(shop.dsn)])
def test_it_can_be_taken_off_again(owned_shop, undo):
    undo(owned_shop.apply(rls=True))
    left = """SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace
        AND (relrowsecurity OR relacl::text ~ 'underprompt' OR oid IN (SELECT polrelid FROM pg_policy))"""
    assert owned_shop.sql(left) == []


def test_forced_policies_are_refused_until_rls_is_asked_for(owned_shop):
    owned_shop.sql(FORCED)
    with pytest.raises(SetupError, match=r'hide rows of "public"."client".*--rls'):
        owned_shop.apply()
    assert owned_shop.apply(rls=True).apply().totals() == TOTALS["1"]
    with psycopg.connect(owned_shop.dsn, options="-c app.shop=2") as owner:
        assert owner.execute("SELECT id FROM client").fetchall() == [(2,)]


def test_policies_forced_later_give_unavailable_and_not_an_empty_answer(owned_shop):
    assert owned_shop.apply().totals() == TOTALS["1"]
    owned_shop.sql(FORCED)
    assert owned_shop.totals() == "unavailable"
    owned_shop.install(rls=True)
    assert owned_shop.totals() == TOTALS["1"]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("CREATE POLICY off ON sale USING (false)", "switched off"),
        (
            "ALTER TABLE sale ENABLE ROW LEVEL SECURITY; CREATE POLICY r ON sale AS RESTRICTIVE USING (false)",
            "restrictive",
        ),
    ],
)
def test_policies_that_rls_cannot_live_with_are_named(shop, sql, message):
    run_script(shop.dsn, sql)
    with pytest.raises(SetupError, match=message):
        shop.apply(rls=True)
    assert shop.apply().totals() == TOTALS["1"]


def test_a_restrictive_policy_added_after_rls_gives_unavailable(shop):
    assert shop.apply(rls=True).totals() == TOTALS["1"]
    shop.sql("CREATE POLICY late ON client AS RESTRICTIVE USING (false)")
    assert shop.totals() == "unavailable"
