"""What the views hold, for every shape of field and route."""

from datetime import UTC, date, datetime, time
from decimal import Decimal
from uuid import UUID

import pytest

from tests.postgres.shop import shop_on
from underprompt import Principal
from underprompt.core.errors import SetupError

TABLES = r"""
CREATE SCHEMA "Odd ""One";
CREATE DOMAIN code AS varchar(4);
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE TYPE mood AS ENUM ('calm', 'cross');
CREATE TABLE "Odd ""One"."select %s $1" (
  "Key" text PRIMARY KEY, "it's" code, "a.b" positive, ref mood, ip inet, price money, tags text[], fixed char(5),
  cents bigint, card text, raw json, until date, "end" timestamptz
);
INSERT INTO "Odd ""One"."select %s $1" VALUES
  ('k', 'acme', 3, 'cross', '192.0.2.7', 12.5, '{a,b}', 'ab', 1999, 'x-12', '{"a": 1}', 'infinity', '-infinity');

CREATE TABLE doc (id int PRIMARY KEY, org code, body jsonb);
INSERT INTO doc VALUES
  (1, 'acme', '{"n": 2, "f": 1.5, "ok": true, "day": "2024-02-29", "at": "2024-01-02T03:04:05Z", "t": "09:30",
     "u": "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11", "pin": "hunter", "pay": {"card": "4111111111111111", "bank": "B"},
     "users": [{"token": "hunter", "role": "a"}, 7, [{"token": "hunter"}]]}'),
  (2, 'acme', '{"n": "2", "f": "x", "ok": 1, "day": "2023-02-29", "at": "2024-01-02T25:00", "t": "9h", "u": "x", "pay": 1}'),
  (3, 'acme', '{"n": 1e30, "f": 1e999, "day": "0000-01-01", "at": {}, "users": []}'),
  (4, 'acme', '{"n": 1.5, "users": null}'), (5, 'acme', '"pin"'), (6, 'acme', '["pin"]'), (7, 'acme', NULL);

CREATE TABLE place (id int PRIMARY KEY);
CREATE TABLE bill (org code, id int, gone boolean, ships_to int, PRIMARY KEY (org, id)) PARTITION BY LIST (org);
CREATE TABLE bills PARTITION OF bill DEFAULT;
CREATE TABLE depot (id int PRIMARY KEY, org code, place_id int);
CREATE TABLE line (org code, bill_id int, amount int);
CREATE TABLE memo (id int PRIMARY KEY, org code, bill_id int);
CREATE TABLE blocked (id int);
CREATE VIEW big AS SELECT org, amount FROM line WHERE amount > 5;
INSERT INTO place SELECT generate_series(1, 5);
INSERT INTO bill VALUES ('acme', 1, false, 1), ('acme', 2, true, 2), ('beta', 1, false, 3), ('acme', 3, false, 1);
INSERT INTO depot VALUES (1, 'acme', 4), (2, 'beta', 1);
INSERT INTO line VALUES ('acme', 1, 5), ('acme', 1, 5), ('acme', 2, 6), ('beta', 1, 7);
INSERT INTO memo VALUES (1, 'acme', 1), (2, 'acme', 2), (3, 'acme', NULL), (4, 'acme', 1);
INSERT INTO blocked VALUES (4);
"""

CATALOG = """
tenant = "doc.org"

[entities."odd 'one'"]
schema = 'Odd "One'
table = "select %s $1"
key = ["Key"]
tenant_column = "it's"
[entities."odd 'one'".fields]
a_b = { type = "integer", column = "a.b" }
mood = { type = "label", column = "ref" }
ip = { type = "label" }
price = { type = "decimal" }
tags = { type = "json" }
fixed = { type = "label" }
cents = { type = "decimal", money = { scale = 2, currency = "EUR" } }
card = { kind = "card" }
raw = { type = "json" }
until = { type = "date" }
end = { type = "timestamptz" }

[entities.doc]
key = ["id"]
tenant_column = "org"
[entities.doc.fields]
body = { type = "json" }
"body.n" = { type = "integer" }
"body.f" = { type = "float" }
"body.ok" = { type = "boolean" }
"body.day" = { type = "date" }
"body.at" = { type = "timestamptz" }
"body.t" = { type = "time" }
"body.u" = { type = "uuid" }
"body.pin" = { kind = "secret" }
"body.pay" = { type = "json" }
"body.pay.card" = { kind = "card" }
"body.users" = { type = "json" }
"body.users.token" = { kind = "secret" }

[entities.bill]
key = ["org", "id"]
tenant_column = "org"
where = "NOT gone -- soft deletes"
relations.place = { to = "place", columns = ["ships_to"] }
[entities.bill.fields.total]
type = "decimal"
sql = "(SELECT sum(amount) FROM line WHERE (org, bill_id) = (bill.org, bill.id))"
uses = ["line.amount"]

[entities.line]
tenant_via = "bill"
fields.amount = { type = "integer" }
relations.bill = { to = "bill", columns = ["org", "bill_id"] }

[entities.memo]
key = ["id"]
tenant_column = "org"
where = "id NOT IN (SELECT id FROM blocked)"
part_of = "bill"
relations.bill = { to = "bill", columns = ["org", "bill_id"] }

[entities.depot]
key = ["id"]
tenant_column = "org"
relations.place = { to = "place", columns = ["place_id"] }

[entities.place]
key = ["id"]
tenant_from = ["bill.place", "depot.place"]

[entities.big]
tenant_column = "org"
fields.amount = { type = "integer" }
"""
ODD = "v.\"odd 'one'\""


@pytest.fixture(scope="module", params=[False, True], ids=["views", "rls"])
def odd(each_postgres, tmp_path_factory, request):
    with shop_on(each_postgres, tmp_path_factory.mktemp("odd"), TABLES, CATALOG, superuser=False) as made:
        yield made.apply(rls=request.param)


def column(odd, sql, viewer="reader", tenant="acme"):
    return [value for (value,) in odd.read(sql, viewer, tenant)]


def test_odd_names_and_types(odd):
    assert odd.read(f"SELECT a_b, mood, ip, price, tags, fixed, cents, raw FROM {ODD}", tenant="acme") == [
        (3, "cross", "192.0.2.7", Decimal("12.50"), ["a", "b"], "ab", Decimal("19.99"), {"a": 1})
    ]


def test_every_entity_answers_through_the_door(odd):
    with odd.gate.session(Principal("ana", tenant="acme", roles=["member"])) as session:
        results = {name: session.call("query", {"entity": name}) for name in odd.gate.catalog.entities}
    assert {name: result for name, result in results.items() if not result.get("rows")} == {}


def test_infinite_dates_read_as_no_date(odd):
    ((until, end),) = odd.read(f'SELECT until, "end" FROM {ODD}', tenant="acme")
    assert (until, end) == (None, None)


def test_a_longer_tenant_id_is_not_cut_to_anothers(odd):
    assert column(odd, "SELECT 1 FROM v.doc", tenant="acmes") == []


def test_a_cut_never_shows_over_half(odd):
    assert column(odd, f"SELECT card FROM {ODD}") == ["2"]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("n", 2),
        ("f", 1.5),
        ("ok", True),
        ("day", date(2024, 2, 29)),
        ("at", datetime(2024, 1, 2, 3, 4, 5, tzinfo=UTC)),
        ("t", time(9, 30)),
        ("u", UUID("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")),
        ("pay.card", "1111"),
    ],
)
def test_a_json_path_has_its_type_or_is_null(odd, path, value):
    assert column(odd, f'SELECT "body.{path}" FROM v.doc ORDER BY "#id"') == [value, *[None] * 6]


def test_secrets_and_whole_cards_leave_json_at_any_depth(odd):
    readers, revealers = (
        str(odd.read("SELECT * FROM v.doc", viewer, "acme")) for viewer in ("reader", "revealer")
    )
    assert "hunter" not in readers + revealers
    assert "4111111111111111" not in readers and "4111111111111111" in revealers
    assert column(odd, 'SELECT "body.users" FROM v.doc ORDER BY "#id"')[:3] == [
        [{"role": "a"}, 7, [{}]],
        None,
        [],
    ]
    assert column(odd, 'SELECT body FROM v.doc WHERE "#id" > 4 ORDER BY "#id"') == ["pin", ["pin"], None]


def test_a_computed_field_and_a_where(odd):
    assert odd.read('SELECT "#id", total FROM v.bill ORDER BY 1', tenant="acme") == [(1, 10), (3, None)]


def test_a_composite_route_keeps_equal_rows_and_drops_a_deleted_parents(odd):
    assert column(odd, "SELECT amount FROM v.line") == [5, 5]
    assert column(odd, "SELECT amount FROM v.line", tenant="beta") == [7]


def test_part_of_hides_a_deleted_parents_rows_and_keeps_those_with_none(odd):
    assert column(odd, 'SELECT "#id" FROM v.memo ORDER BY 1') == [1, 3]


def test_a_reverse_route_gives_each_live_owners_rows_once(odd):
    assert column(odd, 'SELECT "#id" FROM v.place ORDER BY 1') == [1, 4]
    assert column(odd, 'SELECT "#id" FROM v.place ORDER BY 1', tenant="beta") == [1, 3]


def test_a_view_of_the_hosts_is_scoped_too(odd):
    assert column(odd, "SELECT amount FROM v.big", tenant="beta") == [7]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("ALTER VIEW big SET (security_invoker)", "security_invoker"),
        ("ALTER TABLE line ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY", "hide rows"),
    ],
)
def test_a_host_view_that_would_give_no_rows_is_refused(postgres, tmp_path, sql, message):
    with (
        shop_on(postgres, tmp_path, TABLES + sql, CATALOG, superuser=False) as odd,
        pytest.raises(SetupError, match=message),
    ):
        odd.install(rls=True)
