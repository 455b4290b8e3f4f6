import csv
import io
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.fixtures import ANA, OLIVER, OWNER, installed
from tests.log.logs import faults, read, set_clock
from underprompt import Principal, Refusal
from underprompt.gate.log import REFUSED, Log, LogFilter
from underprompt.gate.log.sentences import records_phrase

INVOICES = {"entity": "invoice", "select": ["total", "contact.email"], "limit": 1}


@pytest.fixture(scope="module")
def logged(postgres, tmp_path_factory):
    with installed(postgres, tmp_path_factory.mktemp("log")) as project:
        set_clock(project, 3)
        read(project.gate, query=INVOICES)
        set_clock(project, 0)
        read(project.gate, Principal("=bea", "1", ["member"]), channel="mcp")
        read(project.gate, OLIVER)
        with project.gate.session(ANA) as session:
            session.mask("Hello")
            session.call("query", {"entity": "contact", "order_by": [{"field": "email"}]})
        yield project


def log_of(project, principal=OWNER):
    return Log(project.gate.session(principal).request())


def sentences(log, **wanted):
    return [entry.sentence for entry in log.page(LogFilter(**wanted)).entries]


def test_entries_read_as_sentences_in_both_languages(logged):
    assert sentences(log_of(logged), user="ana") == [
        "Could not query records: that field is hidden",
        "Sent a message, masked",
        "Read 1 invoice and 1 contact",
    ]
    assert sentences(log_of(logged, replace(OWNER, locale="es")), user="ana") == [
        "No pudo consultar registros: ese campo está oculto",
        "Envió un mensaje, con datos ocultos",
        "Leyó 1 invoice y 1 contact",
    ]


@pytest.mark.parametrize(
    ("entity", "one", "many"),
    [
        ("invoice_lines", "invoice line", "invoice lines"),
        ("Company", "company", "companies"),
        ("addresses", "address", "addresses"),
        ("people", "person", "people"),
        ("proveedores", "proveedor", "proveedores"),
        ("factura", "factura", "facturas"),
    ],
)
def test_a_table_name_is_counted(entity, one, many):
    assert (records_phrase({entity: 1}), records_phrase({entity: 2})) == (f"1 {one}", f"2 {many}")


def test_each_filter_narrows(logged):
    log, yesterday = log_of(logged), datetime.now() - timedelta(days=1)
    assert sentences(log, channel="mcp") == sentences(log, user="=bea") == ["Read 2 contacts"]
    assert sentences(log, tool="mask") == ["Sent a message, masked"]
    assert (
        len(sentences(log, outcome="hidden_field")) == len(sentences(log, outcome=REFUSED, user="ana")) == 1
    )
    assert sentences(log, until=yesterday) == ["Read 1 invoice and 1 contact"]
    assert sentences(log, since=yesterday, tool="query", outcome="ok") == ["Read 2 contacts"]
    assert sentences(log, user="oliver") == []
    assert {"=bea", "ana"} <= set(log.choices()["user"]) and "hidden_field" in log.choices()["outcome"]


def test_who_saw_a_record(logged):
    log = log_of(logged)
    assert [e.user for e in log.page(LogFilter(record=("contact", "002"), tool="query")).entries] == ["=bea"]
    assert sentences(log, record=("contact", 26)) == []
    with pytest.raises(Refusal, match="valid value for each of id"):
        log.page(LogFilter(record=("contact", "María")))


def test_pages_hold_each_entry_once(logged):
    log = log_of(logged)
    page, seen = log.page(limit=1), []
    while page.next:
        seen += page.entries
        page = log.page(after=page.next, limit=1)
    assert [entry.id for entry in (*seen, *page.entries)] == [entry.id for entry in log.page().entries]
    assert len(seen) >= 3
    with pytest.raises(Refusal, match="isn't a page"):
        log.page(after="x")


def test_titles_follow_the_viewers_permissions_and_are_logged(business):
    business.edit(append='[roles.auditor]\nread = ["invoice"]\nreveal = {"*" = ["*"]}\ncan = ["read_log"]')
    read(business.gate, query=INVOICES)

    def titles(principal):
        (entry,) = log_of(business, principal).page(LogFilter(user="ana"), titles=True).entries
        return {seen.entity: seen.title for seen in entry.records}

    owner, auditor = titles(OWNER), titles(Principal("eva", "1", ["auditor"]))
    assert (owner["contact"], owner["invoice"]) in business.sql(
        "SELECT first_name || ' ' || last_name, number FROM invoice JOIN contact ON contact.id = contact_id"
    )
    assert auditor == {"invoice": owner["invoice"], "contact": None}
    assert sentences(log_of(business), user="eva") == ["Saw the names of 1 invoice in the log"]


def test_reading_needs_the_permission_and_a_refusal_is_logged(logged):
    with pytest.raises(Refusal, match="read_log"):
        log_of(logged, Principal("nosy", "1", ["member"]))
    assert sentences(log_of(logged), user="nosy") == ["Could not read the log: not allowed for this account"]


def test_the_chart_counts_reads_and_refusals_by_day(business):
    for days_ago, reads in ((2, 40), (0, 25)):
        set_clock(business, days_ago)
        for _ in range(reads):
            read(business.gate)
        business.gate.session(ANA).call("no such tool")
    days = log_of(business).activity(datetime.now(UTC) - timedelta(days=2))
    assert [(day.reads, day.refusals) for day in days] == [(40, 1), (0, 0), (25, 1)]


def test_a_reason_is_sealed_and_shown(business):
    request = business.gate.session(ANA).request()
    request.step("break_glass", lambda event: setattr(event, "reason", "Patient in danger"))
    assert log_of(business).page().entries[0].reason == "Patient in danger"
    assert "Patient" not in str(
        business.sql("SELECT * FROM underprompt.audit_log, underprompt.audit_records")
    )
    business.sql("DELETE FROM underprompt.audit_records")
    assert len(faults(business)) == 1


def test_the_commands_show_and_export(logged):
    as_owner = "--tenant", "1", "--user", "luis", "--role", "owner"
    shown = logged.run("audit", "show", *as_owner, "--names", "--record", "contact:1", "--channel", "mcp")
    assert "=bea (mcp)  Read 2 contacts  [María López, Javier García" in shown.stdout, shown.stderr
    lines = [json.loads(line) for line in logged.run("audit", "export", "--tenant", "1").stdout.splitlines()]
    assert lines[0]["counts"] == {"invoice": 1, "contact": 1} and lines[-1]["tool"] == "audit export"
    rows = list(
        csv.DictReader(io.StringIO(logged.run("audit", "export", *as_owner, "--format", "csv").stdout))
    )
    assert rows[1]["user"] == "'=bea" and len(rows) == len(lines) + 1
