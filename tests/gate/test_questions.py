"""Questions that people ask of the sample business, each in a call or two and equal to hand-written SQL."""

from datetime import date

import pytest

from tests.fixtures import ANA, installed
from tests.query.sights import by, measure, where
from underprompt import Principal

OWED = """
[entities.contact.fields.owed]
type = "decimal"
sql = "(SELECT sum(total) FROM invoice WHERE contact_id = contact.id AND status <> 'paid' AND deleted_at IS NULL)"
uses = ["invoice.total", "invoice.status", "invoice.deleted_at"]
"""
INVOICES = "FROM invoice i WHERE i.organisation_id = 1 AND i.deleted_at IS NULL"
CONTACTS = "FROM contact c WHERE c.organisation_id = 1 AND c.deleted_at IS NULL"


@pytest.fixture(scope="module")
def project(postgres, tmp_path_factory):
    with installed(postgres, tmp_path_factory.mktemp("questions")) as found:
        found.edit(append=OWED)
        # A contact with many invoices, one of them in dollars and one deleted, and a contact with only old ones.
        found.sql(
            "INSERT INTO invoice (id, organisation_id, number, contact_id, status, issued_on, due_on, currency, total) "
            "SELECT 900 + n, 1, 'X-' || n, 4, 'sent', current_date, current_date, "
            "CASE n WHEN 1 THEN 'USD' ELSE 'EUR' END, 10 * n FROM generate_series(1, 7) n;"
            "UPDATE invoice SET deleted_at = now() WHERE id = 907;"
            "UPDATE invoice SET issued_on = '2001-01-01' WHERE contact_id = 5"
        )
        yield found


@pytest.fixture
def session(project):
    with project.gate.session(ANA) as opened:
        yield opened


def ask(session, entity, *conditions, **rest):
    return session.call("query", {"entity": entity, "where": list(conditions), "limit": 200, **rest})


def shown(session, result, *fields):
    """The rows as the person gets them."""
    assert "error" not in result, result
    answer = session.reveal({"parts": [{"type": "table", "result": result["result"], "fields": fields}]})
    return [tuple(row) for row in answer.parts[0]["rows"]]


def seen(result, *fields):
    assert "error" not in result, result
    return [tuple(row[field] for field in fields) for row in result["rows"]]


def test_who_owes_most(project, session):
    result = ask(session, "contact", select=["owed"], order_by=[{"field": "owed", "dir": "desc"}], limit=1)
    [(email, owed)] = project.sql(
        "SELECT email, sum(total)::float FROM invoice i JOIN contact c ON c.id = contact_id WHERE c.organisation_id = 1 "
        "AND status <> 'paid' AND i.deleted_at IS NULL AND c.deleted_at IS NULL GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
    )
    assert seen(result, "owed") == [(owed,)]
    assert shown(session, result, "email") == [(email,)]


def test_a_named_customers_overdue_invoices(project, session):
    hits = session.call("search", {"text": session.mask("María López"), "entity": "contact"})
    ref = hits["hits"][0]["ref"]
    result = ask(session, "invoice", where("contact_id", "eq", ref), where("status", "eq", "overdue"))
    expected = project.sql(f"SELECT number {INVOICES} AND contact_id = 1 AND status = 'overdue'")
    assert seen(result, "number") == expected != []


def test_a_surname_from_the_question_matches_its_field(project, session):
    surname = session.mask("Ask Mr García").split()[-1]
    result = ask(session, "invoice", where("contact.last_name", "eq", surname))
    assert (
        seen(result, "id") == project.sql(f"SELECT id {INVOICES} AND contact_id IN (2, 3) ORDER BY id") != []
    )


def test_a_full_name_against_one_field_is_sent_to_search(session):
    result = ask(session, "contact", where("last_name", "eq", session.mask("María López")))
    assert "Use search" in result["error"]["message"]


def test_customers_with_no_purchase_this_year(project, session):
    first = date.today().replace(month=1, day=1)
    result = ask(session, "contact", where("invoice.issued_on", "gte", str(first)), without=["invoice"])
    expected = project.sql(
        f"SELECT coalesce(email, '') {CONTACTS} "
        f"AND id NOT IN (SELECT contact_id {INVOICES} AND issued_on >= %s) ORDER BY id",
        first,
    )
    assert shown(session, result, "email") == expected != []


def test_customers_with_over_five_invoices(project, session):
    result = ask(
        session,
        "invoice",
        group_by=by("contact"),
        having=[where("count", "gt", 5)],
        select=["contact.last_name"],
    )
    expected = project.sql(
        f"SELECT (SELECT last_name FROM contact WHERE id = contact_id), count(*)::text {INVOICES} "
        "GROUP BY contact_id HAVING count(*) > 5 ORDER BY contact_id"
    )
    assert shown(session, result, "contact.last_name", "count") == expected != []
    name = result["rows"][0]["contact.last_name"]
    assert session.reveal({"parts": [{"type": "value", "refs": [name]}]}).text == expected[0][0]


def test_revenue_by_month_keeps_currencies_apart(project, session):
    month = [{"field": "issued_on", "bucket": "month"}]
    result = ask(session, "invoice", group_by=month, measures=measure("sum", "total"), select=["sum_total"])
    assert seen(result, "issued_on", "currency", "sum_total") == project.sql(
        f"SELECT to_char(issued_on, 'YYYY-MM-01'), currency, sum(total)::float {INVOICES} GROUP BY 1, 2 ORDER BY 1, 2"
    )


def test_a_test_of_totals_says_that_it_is_for_each_currency(session):
    result = ask(session, "invoice", group_by=by("contact"), having=[where("sum_total", "gt", 5)])
    assert "one currency" in result["hint"]


def test_lines_of_deleted_invoices_are_not_totalled(project, session):
    result = ask(session, "invoice_line", measures=measure("sum", "amount"))
    total = "SELECT sum(amount)::float FROM invoice_line WHERE invoice_id IN (SELECT id {})"
    assert seen(result, "sum_amount") == project.sql(total.format(INVOICES))
    assert seen(result, "sum_amount") != project.sql(total.format("FROM invoice WHERE organisation_id = 1"))


def test_filtering_by_lines_counts_each_invoice_once(project, session):
    result = ask(session, "invoice", measures=measure("sum", "total"), **{"with": ["invoice_line"]})
    expected = project.sql(
        f"SELECT sum(total)::float {INVOICES} AND id IN (SELECT invoice_id FROM invoice_line)"
    )
    assert seen(result, "sum_total") == expected


def test_a_sum_of_unit_prices_says_that_it_is_not_revenue(session):
    assert "ignores quantity" in ask(session, "invoice_line", measures=measure("sum", "unit_price"))["hint"]


@pytest.mark.parametrize("field", ["id", "ref", "invoice.id"])
@pytest.mark.parametrize("number", [902, "902"])
def test_an_invoice_by_its_number(session, field, number):
    result = ask(session, "invoice", {"field": field, "op": "eq", "values": number}, select=["*"])
    assert seen(result, "number", "total") == [("X-2", 20)]
    assert ask(session, "invoice", where("id", "eq", result["rows"][0]["ref"]))["rows"] == result["rows"]


@pytest.mark.parametrize("field", ["invoice", "invoice_id", "invoice.id"])
def test_an_invoices_lines_by_its_number(project, session, field):
    expected = project.sql("SELECT id FROM invoice_line WHERE invoice_id = 1 ORDER BY id")
    assert seen(ask(session, "invoice_line", where(field, "eq", 1)), "id") == expected != []


def test_counting_a_star(project, session):
    result = ask(session, "contact", measures=measure("count", "*"))
    assert seen(result, "count") == project.sql(f"SELECT count(*) {CONTACTS}")


@pytest.mark.parametrize(
    ("entity", "condition", "spelling"),
    [
        ("invoice", where("status", "eq", "Overdue"), "overdue"),
        ("invoice", where("status", "ne", "PAID"), "paid"),
        ("invoice", where("status", "in", "sent", "Overdue"), "overdue"),
        ("invoice", where("contact.city", "eq", "madrid"), "Madrid"),
        ("payment", where("method", "eq", "direct debit"), "direct_debit"),
    ],
)
def test_a_misspelled_label_is_refused_with_its_spelling(session, entity, condition, spelling):
    for rest in ({}, {"measures": measure("count")}):
        assert f'["{spelling}"]' in ask(session, entity, condition, **rest)["error"]["message"]


def test_an_absent_label_brings_the_ones_that_exist(session):
    result = ask(session, "invoice", where("status", "eq", "unpaid"))
    assert result["rows"] == []
    assert '["overdue","paid","sent"]' in result["hint"]
    assert "hint" not in ask(session, "invoice", where("status", "eq", "paid"), where("total", "lt", 0))


def test_a_pseudonym_that_no_label_holds_is_sent_to_search(session):
    assert (
        "Use search" in ask(session, "contact", where("company", "eq", session.mask("María López")))["hint"]
    )


def test_a_person_in_several_tenants_names_one_in_each_call(project):
    person = Principal("ana", tenants={"1": ["member"], "2": ["member"]})
    with project.gate.session(person) as session:
        assert ask(session, "invoice")["error"]["code"] == "unknown_tenant"
        for tenant in "12":
            result = ask(session, "invoice", measures=measure("count"), tenant=tenant)
            assert seen(result, "count") == project.sql(
                f"SELECT count(*) {INVOICES.replace('= 1', f'= {tenant}')}"
            )
        ref = ask(session, "contact", tenant="1")["rows"][0]["ref"]
        assert (
            ask(session, "invoice", where("contact", "eq", ref), tenant="2")["error"]["code"]
            == "unknown_token"
        )
