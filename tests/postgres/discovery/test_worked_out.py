"""Revenue and debts come out right from a draft with no edits."""

from decimal import Decimal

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
