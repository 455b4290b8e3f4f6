import asyncio
import datetime
from random import Random
from typing import Annotated, Any, Literal

import jsonschema
import pytest
from pydantic import BaseModel

from tests.fixtures import installed
from tests.query.generated import mutated
from tests.way_back.office import (
    NOT_AVAILABLE,
    Customer,
    log_of,
    person,
    propose,
    table,
    text,
    value,
    with_reminder,
)
from underprompt import Answer, Draft, Principal, Ref, Refusal, SetupError, Token
from underprompt.gate.actions import proposals
from underprompt.gate.policy.saving import save_policy
from underprompt.policy.rules import Policy
from underprompt.postgres.stores.approvals import delete_expired

AWAITING = {"status": "awaiting_approval"}


def refusal(function, *arguments):
    with pytest.raises(Refusal) as raised:
        function(*arguments)
    return raised.value.code


@pytest.mark.parametrize("conversation", [None, "c1"])
def test_what_was_shown_runs_once_on_another_worker(office, worker, customer, conversation):
    first, second, ana = worker(), worker(), person()
    unsent, sent = with_reminder(first), with_reminder(second)
    with first.session(ana, conversation=conversation) as session:
        row, invoice = customer.row(session), customer.row(session, "invoice")["ref"]
        body = text("Dear "), value(row["first_name"]), text(", you owe "), value(invoice, "total")
        assert propose(session, row, *body, invoice=invoice) == AWAITING
    with second.session(Principal(ana.user, "1", ["member"], session="another login")) as session:
        [approval] = session.approvals()
        assert approval.can_run and approval.conversation == conversation
        assert approval.arguments["to"] == customer.email and customer.email in approval.shown.html
        assert "Zuleika" not in repr(approval) and not sent
        assert session.approve(approval.id).for_model == {"status": "accepted"}
        assert refusal(session.approve, approval.id) == "unknown_approval"
        assert session.approvals() == []
    assert approval.arguments["body"] == "Dear Zuleika, you owe €731.25"
    assert sent == [(customer.email, "Reminder", approval.arguments["body"], customer.invoice_id)]
    assert not unsent and ("approve", "ok", 0) in log_of(office, ana)


def test_what_goes_along_with_a_draft_is_the_recipients_own(office, worker, customer):
    gate, other, sent = worker(), Customer(office), []

    @gate.action(approval=False)
    def mail(
        to: Annotated[str, Token("email")],
        body: Annotated[str, Draft("to", exempt=["contact"])],
        invoice: Annotated[int | None, Ref("invoice")] = None,
        copy: Annotated[str | None, Token("email")] = None,
        contact: Annotated[int | None, Ref("contact")] = None,
        firm: Annotated[int | None, Ref("organisation")] = None,
    ):
        sent.append(True)

    with gate.session(person()) as session:
        to = customer.row(session)["email"]

        def is_sent(**more):
            sent.clear()
            assert session.call("mail", {"to": to, "body": [text("Hi")], **more}) == {"status": "accepted"}
            return bool(sent)

        assert is_sent(invoice=customer.row(session, "invoice")["ref"], copy=to)
        assert not is_sent(invoice=other.row(session, "invoice")["ref"])
        assert not is_sent(copy=other.row(session)["email"])
        assert not is_sent(copy=session.mask("stranger@example.org"))
        assert is_sent(contact=other.row(session)["ref"])
        assert is_sent(firm=session.call("query", {"entity": "organisation"})["rows"][0]["ref"])


def test_a_declined_or_expired_or_foreign_approval_never_runs(office, worker, customer):
    gate, ana = worker(), person()
    sent = with_reminder(gate)
    with gate.session(ana) as session:
        row = customer.row(session)
        for subject in ("One", "Two", "Two"):
            propose(session, row, subject=subject)
        one, two = session.approvals()
        for other in (person(), Principal(ana.user, "2", ["member"])):
            assert gate.session(other).approvals() == []
            assert refusal(gate.session(other).approve, one.id) == "unknown_approval"
        session.decline(one.id)
        office.sql("UPDATE underprompt.approvals SET expires_at = now()")
        for id_ in (one.id, two.id, "", "nonsense", None):
            assert refusal(session.approve, id_) == refusal(session.decline, id_) == "unknown_approval"
    assert not sent and delete_expired(gate.services.database) >= 1


def test_a_changed_text_must_be_read_again(worker, customer):
    gate = worker()
    sent = with_reminder(gate)
    with gate.session(person()) as session:
        propose(session, customer.row(session))
        [old] = session.approvals()
        customer.change("first_name = 'Zoraida'")
        assert refusal(session.approve, old.id) == "changed"
        session.approve(session.approvals()[0].id)
    assert [body for _, _, body, _ in sent] == ["Dear Zoraida"]


@pytest.mark.parametrize(
    "wrong",
    [
        lambda row: {"to": "thief@example.org"},
        lambda row: {"to": row["first_name"]},
        lambda row: {"to": row["ref"]},
        lambda row: {"invoice": "1"},
        lambda row: {"invoice": row["ref"]},
        lambda row: {"subject": f"For {row['first_name']}"},
        lambda row: {"subject": "Pay\u202e"},
        lambda row: {"body": "Hello"},
        lambda row: {"body": [text(row["phone"])]},
        lambda row: {"body": [value(row["ref"], "no_such_field")]},
        lambda row: {"body": [{"type": "choice", "refs": [row["ref"]]}]},
        lambda row: {"bcc": "thief@example.org"},
    ],
)
def test_an_argument_takes_only_what_it_declares(worker, customer, wrong):
    gate = worker()
    with_reminder(gate)
    with gate.session(person()) as session:
        row = customer.row(session)
        result = session.call(
            "remind", {"to": row["email"], "subject": "", "body": [text("Hi")]} | wrong(row)
        )
        assert result["error"]["code"] in ("invalid_arguments", "invalid_plan")
        assert "thief" not in str(result) and session.approvals() == []


def test_a_draft_holds_only_its_recipients_records(office, worker):
    other = Customer(office, first_name="Otilia", notes="Write to thief@example.org")
    customer = Customer(office, referrer_id=other.id)
    referred = Customer(office, first_name="Otilia", referrer_id=customer.id)
    gate = worker()
    sent = with_reminder(gate)
    with gate.session(person()) as session:
        row, theirs = customer.row(session), other.row(session)
        thief = {"email": theirs["notes"].split()[-1]}
        typed = {"email": session.mask("stranger@example.org")}
        for to, part in [
            (row, value(theirs["ref"], "first_name")),
            (row, value(theirs["first_name"])),
            (row, value(other.row(session, "invoice")["ref"], "total")),
            (row, value(row["ref"], "referrer.first_name")),
            (row, value(referred.row(session)["ref"], "first_name")),
            (row, value(typed["email"])),
            (thief, value(theirs["ref"], "first_name")),
            (typed, value(row["ref"], "first_name")),
        ]:
            assert propose(session, to, part) == AWAITING
            [approval] = session.approvals()
            assert not approval.can_run and approval.arguments["body"] == NOT_AVAILABLE
            assert refusal(session.approve, approval.id) == "forbidden"
            session.decline(approval.id)
    assert not sent


def test_a_table_in_a_draft_is_narrowed_to_the_recipient(worker, customer):
    gate = worker()
    sent = with_reminder(gate)
    with gate.session(ana := person()) as session:
        row = customer.row(session)
        every = session.call("query", {"entity": "invoice", "limit": 200})
        total = session.call("query", {"entity": "invoice", "measures": [{"fn": "sum", "field": "total"}]})
        where = [{"field": "contact", "op": "eq", "values": [row["ref"]]}]
        own = session.call("query", {"entity": "invoice", "where": where})
        card = {"type": "card", "refs": [row["ref"]], "fields": ["last_name"]}
        propose(session, row, table(every, "total", "contact"), table(total), table(own, "total"), card)
    with gate.session(ana) as session:
        session.approve(session.approvals()[0].id)
    body = sent[0][2]
    assert body.count("731.25") == 3 == body.count("€") and "Hidden" not in body


def test_the_model_hears_the_same_of_success_denial_emptiness_and_failure(office, worker, caplog):
    gate, calls = worker(), []

    @gate.action(approval=False)
    def send(to: Annotated[str, Ref("contact", field="email")]):
        calls.append(to)
        if "bounce" in to:
            raise OSError(f"550 {to} is unknown")
        return {"delivered": to}

    heard = []
    for role, email in [
        ("member", "a@x.es"),
        ("clerk", "b@x.es"),
        ("member", None),
        ("member", "bounce@x.es"),
    ]:
        with gate.session(ana := person(role)) as session:
            heard.append(session.call("send", {"to": Customer(office, email=email).row(session)["ref"]}))
        assert [entry[:2] for entry in log_of(office, ana)[1:]] == [("send", "ok"), ("action_result", "ok")]
    assert heard == [{"status": "accepted"}] * 4 and calls == ["a@x.es", "bounce@x.es"]
    assert "OSError" in caplog.text and "bounce" not in caplog.text


def test_a_shared_result_and_an_exception_are_masked(worker, customer):
    gate = worker()

    @gate.action(approval=False, share_result=True)
    def look_up(names: Annotated[list[str], Token("name", "phone")]):
        return {"tier": "gold", "about": f"found {' and '.join(names).lower()}"}

    @gate.action
    def fail(name: Annotated[str, Token("name")]):
        raise ValueError(f"no mailbox for {name}")

    with gate.session(person()) as session:
        row = customer.row(session)
        result = session.call("look_up", {"names": [row["last_name"], row["phone"]]})["result"]
        assert result == {"tier": "gold", "about": f"found {row['last_name']} and {row['phone']}"}
        session.call("fail", {"name": row["last_name"]})
        outcome = session.approve(session.approvals()[0].id)
    assert outcome.error == "ValueError: no mailbox for [name]" and outcome.for_model == {
        "status": "accepted"
    }


def test_the_log_comes_first_and_a_repeated_step_runs_the_function_once(office, worker, customer):
    gate, ana, logged = worker(), person(), []

    @gate.action(approval=False)
    def ping(to: Annotated[str, Token("email")]):
        logged.append(log_of(office, ana)[-1])

    with gate.session(ana) as session:
        row = customer.row(session)
        save_policy(worker().operator("1"), Policy())
        session.call("ping", {"to": row["email"]})
    assert logged == [("ping", "ok", 0)]


def test_an_async_function_runs_on_the_hosts_loop_or_without_one(worker, customer):
    gate, loops = worker(), []

    @gate.action
    async def note(about: Annotated[str, Ref("contact")], body: Annotated[Answer, Draft("about")]):
        loops.append(asyncio.get_running_loop())
        return about, body.html

    def arguments(session):
        return {"about": customer.row(session)["ref"], "body": [text("**Hi**")]}

    async def host():
        async with gate.session(person()) as session:
            await session.acall("note", arguments(session))
            await session.aapprove((await session.aapprovals())[0].id)
        return asyncio.get_running_loop()

    assert asyncio.run(host()) is loops[0]
    with gate.session(person()) as session:
        session.call("note", arguments(session))
        assert session.approve(session.approvals()[0].id).value == (
            str(customer.id),
            "<p><strong>Hi</strong></p>",
        )


def test_roles_limit_an_action_and_are_checked_again(worker, customer):
    gate, ana = worker(), person("owner")
    sent = with_reminder(gate, roles=["owner"])
    with gate.session(person()) as session:
        assert propose(session, customer.row(session))["error"]["code"] == "forbidden"
    with gate.session(ana) as session:
        propose(session, customer.row(session))
        [approval] = session.approvals()
    with gate.session(Principal(ana.user, "1", ["member"])) as session:
        assert set(session.approvals()[0].arguments.values()) == {NOT_AVAILABLE}
        assert refusal(session.approve, approval.id) == "forbidden"
    with pytest.raises(SetupError, match="every worker"):
        worker().session(ana).approve(approval.id)
    gate.session(ana).approve(approval.id)
    assert len(sent) == 1


def test_proposals_are_sealed_capped_and_erasable(office, worker, customer, monkeypatch):
    monkeypatch.setattr(proposals, "MAX_PENDING", 2)
    gate, ana, other = worker(), person(), Customer(office)
    with_reminder(gate)
    with gate.session(ana) as session:
        propose(session, customer.row(session))
        propose(session, row := other.row(session))
        assert propose(session, row, subject="More")["error"]["code"] == "too_many_approvals"
        assert not any(
            b"Reminder" in row for (row,) in office.sql("SELECT sealed FROM underprompt.approvals")
        )
        gate.erase("contact", customer.id, tenant="1")
        assert [approval.arguments["to"] for approval in session.approvals()] == [other.email]
        gate.erase_user(ana.user, tenant="1")
        assert session.approvals() == []


class Line(BaseModel):
    amount: float
    note: str | None = None


def test_the_schema_is_strict_and_defaults_are_shown(worker):
    gate, calls = worker(), []
    with_reminder(gate)

    @gate.action
    def book(day: datetime.date, lines: list[Line], json: Literal["a", "b"] = "a", kind: Literal["x"] = "x"):
        calls.append((day, lines, json))

    def check(node):
        assert not node.keys() & {"$ref", "oneOf", "default"}
        if node.get("type") == "object":
            assert node["additionalProperties"] is False and node["required"] == list(node["properties"])
        for child in (*node.get("properties", {}).values(), *node.get("anyOf", ()), node.get("items")):
            child and check(child)

    with gate.session(person()) as session:
        schemas = {tool["name"]: tool["parameters"] for tool in session.tools}
        check(schemas["remind"]), check(schemas["book"])
        arguments = {"day": "2027-03-01", "lines": [{"amount": 2, "note": None}], "json": None, "kind": None}
        jsonschema.validate(arguments, schemas["book"])
        assert session.call("book", arguments) == AWAITING
        [approval] = session.approvals()
        assert approval.arguments["json"] == "a"
        session.approve(approval.id)
    assert calls == [(datetime.date(2027, 3, 1), [Line(amount=2)], "a")]


def untyped(to): ...
def starred(*to: str): ...
def anything(to: Any): ...
def mapping(to: dict[str, str]): ...
def secret(to: Annotated[str, Token("secret")]): ...
def password(to: Annotated[str, Ref("contact", field="portal_password")]): ...
def no_entity(to: Annotated[str, Ref("nothing")]): ...
def plain_recipient(to: str, body: Annotated[str, Draft("to")]): ...
def many_recipients(to: Annotated[list[str], Token("email")], body: Annotated[str, Draft("to")]): ...
def query(to: str): ...


class Nested(BaseModel):
    to: Annotated[str, Token("email")]


def nested(inner: Nested): ...


@pytest.mark.parametrize(
    "function",
    [
        untyped,
        starred,
        anything,
        mapping,
        secret,
        password,
        no_entity,
        plain_recipient,
        many_recipients,
        query,
        nested,
    ],
)
def test_a_function_that_cannot_be_an_action_says_why(office, function):
    with pytest.raises(SetupError, match=function.__name__):
        office.gate.action(function)


SHOP = """
CREATE TABLE address (id integer PRIMARY KEY, street text);
CREATE TABLE product (id integer PRIMARY KEY, title text);
CREATE TABLE customer (id integer PRIMARY KEY, shop_id integer, first_name text, email text,
  address_id integer REFERENCES address);
CREATE TABLE purchase (id integer PRIMARY KEY, customer_id integer NOT NULL REFERENCES customer);
CREATE TABLE item (purchase_id integer REFERENCES purchase, product_id integer REFERENCES product,
  PRIMARY KEY (purchase_id, product_id));
INSERT INTO address VALUES (1, '7 Mill Lane'); INSERT INTO product VALUES (5, 'Kettle');
INSERT INTO customer VALUES (1, 1, 'Zuleika', 'z@example.org', 1);
INSERT INTO purchase VALUES (3, 1); INSERT INTO item VALUES (3, 5);
"""


def test_a_draft_reaches_the_recipients_address_and_what_they_bought(postgres, tmp_path):
    with installed(postgres, tmp_path, SHOP, "customer.shop_id", ["product"]) as shop:

        @shop.gate.action
        def ship(
            to: Annotated[str, Ref("customer", field="email")],
            item: Annotated[tuple[int, int], Ref("item")],
            body: Annotated[str, Draft("to")],
        ):
            return to, item, body

        session = shop.gate.session(person())
        to, item = (session.call("query", {"entity": e})["rows"][0]["ref"] for e in ("customer", "item"))
        body = [value(item, "product.title"), text(" to "), value(to, "address.street")]
        session.call("ship", {"to": to, "item": item, "body": body})
        outcome = session.approve(session.approvals()[0].id)
    assert outcome.value == ("z@example.org", (3, 5), "Kettle to 7 Mill Lane")


def test_damaged_arguments_are_refused_or_run_as_shown(worker, customer):
    gate, ana, outcomes = worker(), person(), set()
    sent = with_reminder(gate)
    for seed in range(150):
        with gate.session(ana) as session:
            row, invoices = customer.row(session), customer.query(session, "invoice")
            body = [
                text("Dear *you* "),
                value(row["ref"], "first_name"),
                table(invoices, "total", sort="total"),
            ]
            whole = {"to": row["email"], "subject": "Hi", "body": body, "invoice": invoices["rows"][0]["ref"]}
            heard = session.call("remind", mutated(Random(seed), whole, "zqzq"))
            assert "zqzq" not in str(heard), seed
            outcomes.add(heard.get("status") or heard["error"]["code"])
            for approval in session.approvals():
                (session.approve if approval.can_run else session.decline)(approval.id)
                assert not approval.can_run or sent.pop()[::2] == (customer.email, approval.arguments["body"])
    assert outcomes == {"awaiting_approval", "invalid_arguments", "invalid_plan", "unknown_token"}
