"""Revenue and debts come out right from a draft with no edits."""

from decimal import Decimal

import pytest

from tests.fixtures import installed
from underprompt import Principal

SQL = """
CREATE TABLE invoices (id int PRIMARY KEY, currency text, total_cents int, paid_cents int);
CREATE TABLE lines (id int PRIMARY KEY, invoice_id int REFERENCES invoices, qty int, "unitPriceCents" int);
CREATE TABLE products (id int PRIMARY KEY, quantity int, price numeric);
CREATE TABLE bills (id int PRIMARY KEY, total numeric, paid numeric, balance numeric);
INSERT INTO invoices VALUES (1, 'EUR', 1000, 250), (2, 'EUR', 500, NULL), (3, 'USD', 700, 700);
INSERT INTO lines VALUES (1, 1, 4, 250), (2, 2, 1, 500), (3, 3, 2, 350);
"""


def test_line_totals_and_unpaid_amounts_keep_their_scale_and_currency(postgres, tmp_path):
    with installed(postgres, tmp_path, SQL, tenant=None) as project:
        entities = project.gate.catalog.entities
        with project.gate.session(Principal("ana", roles=["member"])) as session:

            def total(entity, field):
                return session.call("query", {"entity": entity, "measures": [{"fn": "sum", "field": field}]})

            def amounts(entity, field):
                rows = total(entity, field)["rows"]
                return [(currency, Decimal(str(amount))) for currency, amount in map(dict.values, rows)]

            assert amounts("lines", "line_total") == [("EUR", 15), ("USD", 7)]
            assert amounts("invoices", "unpaid") == [("EUR", Decimal("12.5")), ("USD", 0)]
            assert "total line_total" in total("lines", "unitPriceCents")["hint"]
    assert not any(field.sql for name in ("products", "bills") for field in entities[name].fields.values())


PAID_APART = """
CREATE TABLE customers (id int PRIMARY KEY, org_id int NOT NULL);
CREATE TABLE invoices (
  id int PRIMARY KEY, org_id int NOT NULL, customer_id int REFERENCES customers, invoice_total_cents int);
CREATE TABLE payments (
  id int PRIMARY KEY, org_id int NOT NULL, invoice_id int REFERENCES invoices, amount_cents int, status text,
  refunded_at date, deleted_at date);
INSERT INTO customers VALUES (1, 1), (2, 1);
INSERT INTO invoices VALUES (1, 1, 1, 9000), (2, 1, 2, 5000), (3, 1, 2, 1000);
INSERT INTO payments VALUES (1, 1, 1, 3000, 'succeeded', NULL, NULL), (2, 1, 1, 4000, 'Paid', NULL, NULL),
  (3, 1, 2, 5000, 'failed', NULL, NULL), (4, 1, 2, 100, 'paid', '2025-01-01', NULL),
  (5, 1, 2, 200, 'paid', NULL, '2025-01-01'), (6, 2, 2, 400, 'paid', NULL, NULL);
"""
OWED = {
    "entity": "invoices",
    "group_by": [{"field": "customer"}],
    "measures": [{"fn": "sum", "field": "unpaid"}],
    "order_by": [{"field": "sum_unpaid", "dir": "desc"}],
}


def test_what_is_owed_counts_only_the_payments_that_went_through(postgres, tmp_path):
    with (
        installed(postgres, tmp_path, PAID_APART, tenant="customers.org_id") as project,
        project.gate.session(Principal("ana", "1", ["member"])) as session,
    ):
        assert [Decimal(str(row["sum_unpaid"])) for row in session.call("query", OWED)["rows"]] == [60, 20]


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE payments SET status = 'in_review' WHERE id = 1",
        "ALTER TABLE payments ALTER status TYPE int USING 1",
        "ALTER TABLE payments ADD kind text DEFAULT 'refund'",
        "ALTER TABLE payments ADD refunded_cents int",
        "ALTER TABLE payments RENAME amount_cents TO amount",
        "CREATE TABLE receipts (invoice_id int REFERENCES invoices, amount_cents int)",
        "INSERT INTO payments SELECT n, 1, 1, 1 FROM generate_series(7, 6000) n; ANALYZE payments",
    ],
)
def test_it_is_not_drafted_where_it_could_be_wrong_or_slow(drafted, change):
    assert "unpaid" not in drafted(PAID_APART + change).catalog.entities["invoices"].fields
