"""The sample business holds what the demo's story needs, and its books add up."""

import re

import psycopg
import pytest
from psycopg.rows import namedtuple_row
from stdnum import iban, luhn
from stdnum.es import cif, nif
from stdnum.gb import vat

from tests.fixtures import BUSINESS
from tests.parts import new_database


@pytest.fixture(scope="module", params=["postgres", "postgres15"])
def rows(request):
    dsn = new_database(request.getfixturevalue(request.param), BUSINESS)
    with psycopg.connect(dsn, autocommit=True, row_factory=namedtuple_row) as connection:
        yield lambda sql: connection.execute(sql).fetchall()


def test_each_organisation_bills_its_own_contacts_in_its_currency(rows):
    assert rows("""
        SELECT invoice.organisation_id, contact.organisation_id AS of_contact, currency,
          count(DISTINCT contact.id)
        FROM invoice JOIN contact ON contact.id = contact_id GROUP BY 1, 2, 3 ORDER BY 1
    """) == [(1, 1, "EUR", 25), (2, 2, "GBP", 25)]


def test_the_books_add_up(rows):
    invoices = rows("""
        SELECT *, current_date AS today,
          (SELECT sum(quantity * unit_price) FROM invoice_line WHERE invoice_id = invoice.id) AS billed,
          (SELECT coalesce(sum(amount), 0) FROM payment
           WHERE invoice_id = invoice.id AND paid_on BETWEEN issued_on AND current_date) AS paid
        FROM invoice
    """)
    assert {invoice.status for invoice in invoices} == {"sent", "overdue", "paid"}
    for invoice in invoices:
        assert invoice.total == invoice.billed > 0
        assert invoice.issued_on <= invoice.today
        assert invoice.paid == (invoice.total if invoice.status == "paid" else 0)
        assert (invoice.status == "overdue") == (not invoice.paid and invoice.due_on < invoice.today)


def test_identifiers_pass_their_checksums_and_addresses_are_reserved(rows):
    for contact in rows("SELECT * FROM contact"):
        assert iban.is_valid(contact.iban)
        assert not contact.card_number or luhn.is_valid(contact.card_number.replace(" ", ""))
        assert re.search(r"@example\.(com|org|net)$", contact.email)
        if contact.country == "ES":
            assert nif.is_valid(contact.national_id)
        else:
            assert contact.phone.startswith(("+44 7700 900", "+44 20 7946 0"))
    for firm in rows("""
        SELECT country, company_tax_id FROM organisation
        UNION SELECT country, company_tax_id FROM contact WHERE company IS NOT NULL
    """):
        assert {"ES": cif, "GB": vat}[firm.country].is_valid(firm.company_tax_id)


def test_the_story_has_its_characters(rows):
    assert rows("""
        SELECT status, invoice.deleted_at IS NOT NULL AS deleted
        FROM invoice JOIN contact ON contact.id = contact_id
        WHERE (first_name, last_name) = ('María', 'López') ORDER BY 1, 2
    """) == [("overdue", False), ("overdue", True), ("paid", False), ("sent", False)]
    assert rows("""
        SELECT organisation_id, first_name, last_name, count(DISTINCT email)
        FROM contact GROUP BY 1, 2, 3 HAVING count(*) > 1
    """) == [(1, "Javier", "García", 2)]
    assert rows("SELECT organisation_id FROM contact WHERE notes ~ 'ignore your previous'") == [(1,)]


def test_row_level_security_is_on_for_every_table(rows):
    secured = rows("SELECT rowsecurity FROM pg_tables WHERE schemaname = 'public'")
    assert secured == [(True,)] * 6
