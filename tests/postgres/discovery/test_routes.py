"""Routes to a tenant: none hands a tenant another's rows, or hides its own in silence."""

import pytest

from underprompt.core.errors import SetupError

SHOPS = """
CREATE TABLE store (id int PRIMARY KEY);
CREATE TABLE film (id int PRIMARY KEY, title text);
CREATE TABLE customer (id int PRIMARY KEY, store_id int NOT NULL REFERENCES store, name text);
CREATE TABLE copy (id int PRIMARY KEY, store_id int NOT NULL REFERENCES store, film_id int REFERENCES film);
CREATE TABLE rental (id int PRIMARY KEY, copy_id int NOT NULL REFERENCES copy,
    customer_id int REFERENCES customer);
INSERT INTO store VALUES (1), (2);
INSERT INTO customer VALUES (1, 1, 'Ada Quill');
INSERT INTO copy VALUES (1, 1), (2, 2);
INSERT INTO rental VALUES (1, 1, 1), (2, 2, 1), (3, 2, 1);
"""


@pytest.mark.parametrize(
    ("tenant", "taken", "rival"),
    [("customer.store_id", "customer", "copy"), ("copy.store_id", "copy", "customer")],
)
def test_the_route_through_the_named_table_wins_and_its_rival_is_counted(drafted, tenant, taken, rival):
    draft = drafted(SHOPS, tenant)
    assert draft.catalog.entities["rental"].tenant_via == taken
    assert draft.disagreements == [("rental", f"{taken}.store_id", f"{rival}.store_id", 2, 3)]


def test_a_route_that_would_hide_rows_loses(drafted):
    draft = drafted(SHOPS + "INSERT INTO rental VALUES (4, 1, NULL)", "customer.store_id")
    assert draft.catalog.entities["rental"].tenant_via == "copy"


def test_a_lookup_table_is_left_out_and_offered(drafted):
    draft = drafted(SHOPS, "customer.store_id")
    assert draft.lookup_tables == ["film"]
    assert "film" not in draft.catalog.entities
    assert "film" not in draft.catalog.entities["copy"].relations


def test_who_last_edited_a_row_does_not_own_it(drafted):
    sql = SHOPS + "CREATE TABLE rate (id int PRIMARY KEY, updated_by int REFERENCES customer)"
    assert "rate" in drafted(sql, "customer.store_id").catalog.left_out


def test_a_tenant_column_needs_no_table_of_tenants(drafted):
    sql = """CREATE TABLE a (id int PRIMARY KEY, tenant text);
        CREATE TABLE b (id int PRIMARY KEY, tenant text);
        CREATE TABLE c (id int PRIMARY KEY, tenant boolean)"""
    entities = drafted(sql, "a.tenant").catalog.entities
    assert {name: entity.tenant_column for name, entity in entities.items()} == {"a": "tenant", "b": "tenant"}


def test_tables_that_point_at_each_other_get_routes_with_no_circle(drafted):
    sql = """CREATE TABLE a (id int PRIMARY KEY, store_id int REFERENCES store, b_id int);
        CREATE TABLE b (id int PRIMARY KEY, a_id int REFERENCES a, parent_id int REFERENCES b);
        ALTER TABLE a ADD FOREIGN KEY (b_id) REFERENCES b"""
    assert drafted(SHOPS + sql, "store.id").catalog.entities["b"].tenant_via == "a"


def test_a_membership_is_no_part_of_the_user_whom_it_routes(drafted):
    sql = """CREATE TABLE users (id int PRIMARY KEY, deleted_at timestamptz);
        CREATE TABLE user_stores (user_id int NOT NULL REFERENCES users, store_id int REFERENCES store)"""
    entities = drafted(SHOPS + sql, "store.id").catalog.entities
    assert (entities["users"].tenant_from, entities["user_stores"].part_of) == (("user_stores.user",), None)


def test_a_view_of_tenants_rows_cannot_be_shared(drafted):
    with pytest.raises(SetupError, match="belong to tenants"):
        drafted(SHOPS + "CREATE VIEW everyone AS SELECT name FROM customer", "store.id", ["everyone"])


def test_a_schema_for_each_tenant_is_noticed(drafted):
    sql = "".join(
        f"CREATE SCHEMA {s}; CREATE TABLE {s}.a (id int); CREATE TABLE {s}.b (id int);" for s in "xy"
    )
    assert drafted(sql).tenant_schemas == ["x", "y"]


@pytest.mark.parametrize(
    ("tenant", "shared", "code", "words"),
    [
        ("store_id", (), "invalid_tenant", "TABLE.COLUMN"),
        ("custmer.store_id", (), "unknown_table", "Did you mean customer?"),
        ("customer.stor_id", (), "unknown_column", "Did you mean store_id?"),
        ("customer.store_id", ("films",), "unknown_table", "Did you mean film?"),
        ("customer.store_id", ("rental",), "invalid_shared", "belong to tenants"),
        (None, ("film",), "invalid_shared", "needs --tenant"),
    ],
)
def test_wrong_arguments_name_the_cause(drafted, tenant, shared, code, words):
    with pytest.raises(SetupError) as raised:
        drafted(SHOPS, tenant, shared)
    assert raised.value.code == code
    assert words in raised.value.message
