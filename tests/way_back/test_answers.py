import asyncio
import json
import subprocess
import sys

import pytest

from tests.way_back.office import Customer, person, shown, table, text, value
from underprompt import Answer, Principal, Refusal, Session, SetupError
from underprompt.core.tokens import TOKEN
from underprompt.postgres.connections.prepared import Statements


def test_a_choice_gives_the_ref_in_a_later_request_on_another_worker(office, worker):
    first, ana = Customer(office), person()
    Customer(office, city=first.city)
    with office.gate.session(ana, conversation="c") as session:
        refs = [row["ref"] for row in first.query(session)["rows"]]
        answer = session.reveal({"parts": [{"type": "choice", "refs": refs, "fields": ["ref", "email"]}]})
    choice = answer.parts[0]["id"]
    assert f'data-choice="{choice}"' in answer.html and not TOKEN.search(answer.html + str(answer.parts))
    gate = worker()
    with gate.session(ana, conversation="c") as session:
        assert [session.choose(choice, position) for position in (1, 2)] == refs
        for wrong in [(choice, 0), (choice, 3), (choice, True), (choice[:-2], 1), ("é", 1), (None, 1)]:
            with pytest.raises(Refusal):
                session.choose(*wrong)
    for who, conversation in [(person(), "c"), (ana, "another")]:
        with pytest.raises(Refusal, match="unknown"):
            gate.session(who, conversation=conversation).choose(choice, 1)


def test_an_export_has_every_row_sorted_and_needs_its_permission(office):
    first = Customer(office, last_name="Órtiz")
    for name in ("=1+1", "Zapata", "abad"):
        Customer(office, city=first.city, last_name=name)
    with office.gate.session(person("owner")) as session:
        result = first.query(session, limit=1)
        exported = session.export(result["result"], ["last_name"], sort="last_name", descending=True)
        assert exported.split()[2:] == ['"Zapata"', '"Órtiz"', '"abad"', '"\'=1+1"']
        answer = session.reveal({"parts": [table(result, "last_name", sort="last_name", dir="desc")]})
        assert session.export(answer.parts[0]["id"]) == exported
        ascending = session.reveal({"parts": [table(result, "city", sort="last_name")]}).parts[0]["id"]
        assert session.export(ascending, "last_name", descending=True) == exported
    with office.gate.session(person()) as session:
        result = first.query(session)
        assert "id" not in session.reveal({"parts": [table(result)]}).parts[0]
        with pytest.raises(Refusal, match="export"):
            session.export(result["result"])


@pytest.mark.parametrize("posted", [None, 7, ["x"], "", "\ud800"])
def test_whatever_a_form_posts_is_refused_and_not_raised(office, posted):
    with office.gate.session(person("owner", "on_call"), conversation="c") as session:
        for method in (session.export, session.model_card, session.approve, session.decline):
            with pytest.raises(Refusal, match="unknown"):
                method(posted)
        with pytest.raises(Refusal, match=r"reason|minutes"):
            session.break_glass(posted, minutes="5")
        assert session.break_glass("A cut emoji \ud83d")


def test_prose_streams_with_answers_in_place_and_no_token_or_link(office, customer):
    def model(session):
        ref = customer.row(session)["ref"]
        yield from f"About {ref}: see evil"
        assert session.call("show", {"parts": [value(ref, "first_name")]}) == {"shown": True}
        yield from (None, ".com now")

    async def amodel(session):
        for chunk in model(session):
            yield chunk

    async def gathered(session):
        return [piece async for piece in session.astream(amodel(session))]

    with office.gate.session(person()) as session:
        for pieces in (list(session.stream(model(session))), asyncio.run(gathered(session))):
            assert (
                "".join(piece.text for piece in pieces) == "About a contact: see evil\n\nZuleika\n\n.com now"
            )
            assert sum(isinstance(piece, Answer) for piece in pieces) == 1 and pieces[0].html == "About "


def ask_async(session, ask, *attempts):
    async def ask_model(feedback):
        return ask(feedback)

    return asyncio.run(session.aask_for_plan(ask_model, *attempts))


@pytest.mark.parametrize("run", [Session.ask_for_plan, ask_async])
def test_a_bad_plan_is_asked_for_again_and_the_last_refusal_is_raised(office, customer, run):
    with office.gate.session(person()) as session:
        replies, heard = ["{", json.dumps({"parts": [value(customer.row(session)["email"])]})], []
        answer = run(session, lambda feedback: heard.append(feedback) or replies.pop(0))
        assert answer.text == customer.email and heard[0] is None and "JSON" in heard[1]
        with pytest.raises(Refusal):
            run(session, heard.append, 2)
        assert len(heard) == 4
    # No other error reaches the model.
    with pytest.raises(SetupError, match="has ended"):
        run(session, heard.append)
    assert heard[4:] == [None]


def test_the_models_card_holds_no_hidden_value(office):
    customer = Customer(
        office, iban="ES9121000418450200051332", notes="Zuleika is at x@example.org", birth_date="1980-05-06"
    )
    with office.gate.session(person()) as session:
        card = session.model_card(customer.row(session)["ref"])
    fields = {each["field"]: (each["text"], each["hidden_from_model"]) for each in card.parts[0]["fields"]}
    assert fields["email"] == fields["birth_date"] == ("—", True) and fields["city"] == (customer.city, False)
    assert fields["notes"] == ("a name is at an email", True) and fields["iban"][0].endswith("*1332")
    assert "Hidden from the assistant" in card.text and not TOKEN.search(card.html)


def test_a_plan_may_span_the_persons_tenants(office):
    with office.gate.session(Principal("both", tenants={"1": ["member"], "2": ["owner"]})) as session:
        one, two = (
            session.call("query", {"tenant": tenant, "entity": "contact", "limit": 1}) for tenant in "12"
        )
        refs = [result["rows"][0]["ref"] for result in (one, two)]
        assert shown(session, value(refs[0]), text(", "), value(refs[1])) == "María López, Emily Hartley"
        assert "Hartley" in session.export(two["result"])
        with pytest.raises(Refusal, match="one tenant"):
            shown(session, {"type": "value", "refs": refs})


@pytest.mark.parametrize("conversation", [None, "c"])
def test_a_plan_takes_one_round_trip_for_each_entity_and_table(office, monkeypatch, conversation):
    def statements(rows):
        with office.gate.session(person(), conversation=conversation) as session:
            contacts, invoices = (
                session.call("query", {"entity": each, "limit": rows}) for each in ("contact", "invoice")
            )
            parts = [table(invoices, "total", "contact")]
            for contact, invoice in zip(contacts["rows"], invoices["rows"], strict=True):
                parts += (
                    value(contact["ref"], "notes"),
                    value(contact["last_name"]),
                    {"type": "card", "refs": [invoice["ref"]], "fields": ["total", "contact.email"]},
                )
            sent, run = [], Statements.run
            with monkeypatch.context() as counting:
                counting.setattr(Statements, "run", lambda *arguments: sent.append(1) or run(*arguments))
                assert "not available" not in shown(session, *parts)
        return len(sent)

    # Two entities, one table and the log. In a conversation, the pseudonyms' origins are read too.
    assert statements(1) == statements(20) == 4 + bool(conversation)


def test_the_call_command_loads_nothing_of_the_way_back():
    code = "import sys, underprompt.cli.call; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    heavy = ("gate.actions", "access.cedar", "gate.reveal.cells", "answer.plan", "answer.layout")
    assert "underprompt.gate.session" in loaded and not [name for name in loaded if name.endswith(heavy)]


def test_a_pseudonym_is_revealed_wherever_it_came_from(office):
    customer = Customer(office, profile='{"email": "inner@example.org"}', notes="Or noted@example.org")
    with office.gate.session(person()) as session:
        row = customer.row(session)
        record = session.protect({"id": customer.id, "email": customer.email}, entity="contact")
        for token, expected in [
            (row["profile"]["email"], "inner@example.org"),
            (row["notes"].split()[1], "noted@example.org"),
            (session.mask("typed@example.org"), "typed@example.org"),
            (session.protect({"email": "given@example.org"})["email"], "given@example.org"),
            (record["email"], customer.email),
        ]:
            assert shown(session, value(token)) == expected
        customer.change("profile = NULL, notes = NULL")
        for token in (row["profile"]["email"], row["notes"].split()[1]):
            assert "@" not in shown(session, value(token))


def test_a_grouped_table_shows_fields_of_its_records(office, customer):
    grouping = {"group_by": [{"field": "contact"}], "measures": [{"fn": "sum", "field": "total"}]}
    with office.gate.session(person()) as session:
        result = customer.query(session, "invoice", **grouping)
        answer = session.reveal({"parts": [table(result, "contact", "contact.email", "sum_total")]})
        assert answer.parts[0]["rows"] == [["Zuleika Quintanar", customer.email, "€731.25"]]
        with pytest.raises(Refusal, match="grouped record"):
            shown(session, table(result, "notes"))
