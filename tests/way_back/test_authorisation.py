import asyncio
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tests.way_back.office import (
    NOT_AVAILABLE,
    Customer,
    log_of,
    person,
    propose,
    shown,
    table,
    value,
    with_reminder,
)
from underprompt import Principal, Refusal, SetupError
from underprompt.access.cedar import CedarAuthorizer
from underprompt.access.roles import Access
from underprompt.gate.links import link_to


def test_denied_missing_and_empty_but_denied_look_the_same(office):
    full, empty, gone = Customer(office), Customer(office, email=None), Customer(office)
    with office.gate.session(person("clerk")) as session:
        refs = [each.row(session)["ref"] for each in (full, empty, gone)]
        gone.change("deleted_at = now()")
        for type_ in ("value", "card"):
            answers = [
                session.reveal({"parts": [{"type": type_, "refs": [r], "fields": ["email"]}]}) for r in refs
            ]
            assert len({(each.text, each.html, each.markdown, str(each.parts)) for each in answers}) == 1
            assert NOT_AVAILABLE in answers[0].text


def test_no_figure_is_shown_to_someone_denied_its_field(office, customer):
    with office.gate.session(person("clerk")) as session:
        measures = [{"fn": fn, "field": "total"} for fn in ("sum", "max", "avg")]
        figures = customer.query(session, "invoice", measures=measures, group_by=[{"field": "total"}])
        ref = customer.row(session, "invoice")["ref"]
        assert shown(session, table(figures)).count(NOT_AVAILABLE) == 4
        assert shown(session, value(ref, "doubled")) == NOT_AVAILABLE
    with office.gate.session(person()) as session:
        assert shown(session, value(customer.row(session, "invoice")["ref"], "doubled")) == "1,462.50"


def test_text_and_json_keep_a_denied_kind_masked(office):
    notes = "Mail other@example.org, ring +34 612 345 678, password: Tr0ub4dor&3x"
    profile = '{"salary": 5100, "email": "plain", "about": ["see other@example.org"], "plan": "gold"}'
    customer = Customer(office, notes=notes, profile=profile)
    with office.gate.session(person("clerk")) as session:
        row = customer.row(session)
        assert (
            shown(session, value(row["ref"], "notes"))
            == "Mail [email], ring +34 612 345 678, password: [secret]"
        )
        assert shown(session, value(row["ref"], "profile")) == "plan: gold, about: (see [email])"
        assert shown(session, value(row["notes"].split()[1].strip(","))) == NOT_AVAILABLE


def test_a_kind_revealed_for_some_rows_stays_masked_in_the_others_text(office):
    customer = Customer(office, notes="Mail other@example.org", owner_user="someone else")
    with office.gate.session(person("viewer", "own")) as session:
        assert shown(session, value(customer.row(session)["ref"], "notes")) == "Mail [email]"


def test_purpose_and_relationship_decide_a_field(office):
    ana = person("viewer", "own")
    own, other = Customer(office, owner_user=ana.user), Customer(office)
    for purpose, expected in [("general", NOT_AVAILABLE), ("support", "+34 612 000 111")]:
        with office.gate.session(ana, purpose=purpose) as session:
            assert shown(session, value(other.row(session)["ref"], "phone")) == expected
            assert shown(session, value(own.row(session)["ref"], "email")) == own.email


@pytest.mark.parametrize(
    ("consent", "region", "status", "is_shown"),
    [
        (True, "ES", "active", True),
        (False, "ES", "active", False),
        (True, "GB", "active", False),
        (True, None, "active", False),
        (True, "ES", "suspended", False),
    ],
)
def test_consent_region_and_account_status_decide_a_record(office, consent, region, status, is_shown):
    customer, ana = (
        Customer(office, consent=consent),
        person("viewer", "consented", attributes={"status": status}),
    )
    with office.gate.session(ana, context={"region": region}) as session:
        assert shown(session, value(customer.row(session)["email"])) == (
            customer.email if is_shown else NOT_AVAILABLE
        )


@pytest.mark.parametrize(
    ("day", "hour", "counts"),
    [(1, 20, False), (1, 21, True), (2, 4, True), (2, 5, False), (2, 21, False), (1, 4, False)],
)
def test_a_role_counts_only_in_its_hours(office, day, hour, counts):
    moment = datetime(2027, 1, day, hour, tzinfo=UTC)
    assert Access(office.gate.catalog, person("night"), "general", now=moment).has_role is counts


def test_break_glass_needs_a_role_and_a_reason_and_expires(office, worker):
    customer, ana = Customer(office, portal_password="hunter2hunter2"), person("on_call")
    with pytest.raises(Refusal, match="break_glass"):
        office.gate.session(person()).break_glass("An emergency")
    with office.gate.session(ana, conversation="c") as session:
        ref = customer.row(session)["ref"]
        for reason, minutes in [(" ", 5), ("Why", 61), ("x" * 1001, 5)]:
            with pytest.raises(Refusal):
                session.break_glass(reason, minutes=minutes)
        assert shown(session, value(ref, "email")) == NOT_AVAILABLE
        assert session.break_glass("Zuleika Quintanar has fainted") > datetime.now(UTC)
    with worker().session(ana, conversation="c") as session:
        assert shown(session, value(ref, "email", "portal_password")) == f"{customer.email} {NOT_AVAILABLE}"
        assert customer.email not in str(customer.query(session))
        office.sql("UPDATE underprompt.broken_glass SET expires_at = now()")
        assert shown(session, value(ref, "email")) == NOT_AVAILABLE
    assert ("break_glass", "ok", 0) in log_of(office, ana)
    marked = "SELECT tool FROM underprompt.audit_log WHERE actor = %s AND arguments->>'break_glass' = 'true'"
    assert office.sql(marked, ana.user) == [("reveal",)]


def fails(_):
    raise ConnectionError


@pytest.mark.parametrize(
    "refresh",
    [lambda who: replace(who, roles=[]), lambda _: None, fails, lambda who: replace(who, user="luis")],
)
def test_the_principal_is_refreshed_before_each_use(worker, customer, refresh):
    callbacks = [lambda who: who]
    gate = worker(refresh_principal=lambda who: callbacks[-1](who))
    sent = with_reminder(gate)
    with gate.session(person("owner")) as session:
        result = customer.query(session)
        propose(session, result["rows"][0])
        [approval] = session.approvals()
        callbacks.append(refresh)
        assert shown(session, value(result["rows"][0]["email"])) == NOT_AVAILABLE
        for use in (lambda: session.export(result["result"]), lambda: session.approve(approval.id)):
            with pytest.raises(Refusal):
                use()
    assert not sent


class Consent:
    attributes = {"contact": ["consent"], "invoice": ["contact.consent"]}

    def __init__(self):
        self.batches = []

    def allows(self, asking, resources):
        self.batches.append((asking, resources))
        return [each.kind != "email" or each.record.get("consent", False) for each in resources]


def test_an_authorizer_is_asked_once_for_a_table_with_each_records_attributes(office, worker):
    yes = Customer(office, notes="Or a@example.org")
    no = Customer(office, consent=False, city=yes.city, notes="Or b@example.org")
    gate = worker(authorizer=(authorizer := Consent()))
    with gate.session(person(), purpose="billing", context={"region": "EU"}) as session:
        result = yes.query(session)
        answer = session.reveal({"parts": [table(result, "email", "notes")]})
        assert answer.parts[0]["rows"] == [[yes.email, "Or a@example.org"], [NOT_AVAILABLE, "Or [email]"]]
        [(asking, resources)] = authorizer.batches
        assert (asking.operation, asking.purpose, asking.context) == ("reveal", "billing", {"region": "EU"})
        assert {each.key for each in resources if each.field == "email"} == {str(yes.id), str(no.id)}
        refused = result["rows"][1]
        assert shown(session, value(refused["email"])) == NOT_AVAILABLE
        assert shown(session, value(refused["notes"].split()[1])) == NOT_AVAILABLE
    with gate.session(person("clerk")) as session:
        assert shown(session, value(yes.row(session)["email"])) == NOT_AVAILABLE


@pytest.mark.parametrize(
    "answers", [lambda n: [True] * (n + 1), lambda n: [], lambda n: ["no"] * n, lambda n: None]
)
def test_an_authorizers_odd_answer_denies(worker, customer, answers):
    authorizer = Consent()
    authorizer.allows = lambda _, resources: answers(len(resources))
    with worker(authorizer=authorizer).session(person()) as session:
        assert shown(session, value(customer.row(session)["ref"], "email")) == NOT_AVAILABLE


POLICIES = """
permit (principal in Role::"member", action == Action::"reveal", resource)
when { resource.record has "contact.owner_user" && resource.record["contact.owner_user"] == principal.user }
when { resource.record.total.greaterThan(decimal("1.0")) && resource.record.due_on < context.now };
forbid (principal, action, resource) when { context.request.region != "EU" };
"""


def test_cedar_decides_and_a_policy_that_fails_denies(office, worker):
    ana = person()
    own, other = Customer(office, owner_user=ana.user), Customer(office)
    gate = worker(
        authorizer=CedarAuthorizer(POLICIES, {"invoice": ["contact.owner_user", "total", "due_on"]})
    )
    for customer, context, expected in [
        (own, {"region": "EU"}, "€731.25"),
        (other, {"region": "EU"}, NOT_AVAILABLE),
        (own, {"region": "US"}, NOT_AVAILABLE),
        (own, {}, NOT_AVAILABLE),
    ]:
        with gate.session(ana, context=context) as session:
            assert shown(session, value(customer.row(session, "invoice")["ref"], "total")) == expected


def test_a_wrong_authorizer_stops_the_start(worker):
    with pytest.raises(SetupError, match="don't parse"):
        CedarAuthorizer("permit (")
    with pytest.raises(SetupError, match="async"):
        worker(refresh_principal=asyncio.sleep)
    for attributes in ({"contact": ["nothing"]}, {"nothing": ["id"]}, {"contact": ["portal_password"]}):
        with pytest.raises(SetupError, match="attribute"):
            worker(authorizer=CedarAuthorizer("", attributes))


def test_a_role_that_reads_every_entity_but_only_some_rows_is_shown_text(business):
    business.edit(
        append='[roles.some]\nread = ["*"]\nrows = { contact = { id = [1] } }\nreveal = { "*" = ["*", "!iban"] }'
    )
    business.sql("UPDATE contact SET notes = 'Her accountant is at books@example.net' WHERE id = 1")
    with business.gate.session(person("some")) as session:
        [row] = session.call("query", {"entity": "contact"})["rows"]
        assert "books@example.net" in shown(session, value(row["ref"], "notes"))


def test_a_link_marks_no_broken_glass_in_another_tenants_log(office, customer):
    ana = Principal(person().user, tenants={"2": ["member"], "1": ["on_call"]})
    with office.gate.session(ana, conversation="c") as session:
        ref = customer.query(session, tenant="1")["rows"][0]["ref"]
        session.break_glass("An outage", tenant="1")
        link_to(office.gate, ana, session, {"parts": [value(ref, "email")]})
    marks = "SELECT arguments->>'break_glass' FROM underprompt.audit_log WHERE actor = %s AND tool = 'show'"
    assert office.sql(marks, ana.user) == [(None,)]
