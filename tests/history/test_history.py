import asyncio
import json
import time
from dataclasses import replace
from uuid import uuid4

import pytest

from tests.fixtures import ANA
from tests.history.chats import (
    MARIA,
    assistant,
    called,
    contents,
    first_ref,
    set_policy,
    tool,
    user,
    value_of,
)
from underprompt import Principal
from underprompt.core.errors import Refusal
from underprompt.core.tokens import TOKEN
from underprompt.gate.history.turns import WITHHELD_RESULT

QUESTION = "What does María López owe? Write to maria@example.org."


@pytest.fixture
def chat(shared_business):
    """Opens the next request of one conversation."""
    name = uuid4().hex
    return lambda gate=shared_business.gate, who=ANA: gate.session(who, conversation=name)


def test_every_role_is_masked_and_the_input_is_left_alone(session):
    messages = [
        {"role": role, "content": QUESTION} for role in ("system", "developer", "user", "assistant", "tool")
    ]
    messages.append({"role": "user", "name": "maria_lopez", "content": [{"type": "text", "text": QUESTION}]})
    before = json.dumps(messages)
    masked = json.dumps(asyncio.run(session.amask_history(messages)), ensure_ascii=False)
    assert "maria" not in masked and "López" not in masked
    assert masked.count("What does name_") == 6
    assert json.dumps(messages) == before


@pytest.mark.parametrize(
    "message",
    [
        "María",
        {"content": "María"},
        {"role": "function", "content": "María"},
        {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "María"}}]},
        {"role": "user", "content": [{"type": "file", "file": {"filename": "María"}}]},
        {"role": "user", "content": [{"type": "text", "text": ["María"]}]},
        {"role": "user", "content": {"text": "María"}},
        {"role": "user", "content": "", "María": "López"},
        {"role": "assistant", "audio": {"transcript": "María"}},
        {
            "role": "assistant",
            "tool_calls": [{"id": "1", "function": {"name": "f", "arguments": {"a": "María"}}}],
        },
    ],
)
def test_an_unknown_shape_is_refused_without_repeating_it(session, message):
    with pytest.raises(Refusal, match="Message 2") as refusal:
        session.mask_history([user("Hi"), message])
    assert refusal.value.code == "unknown_shape" and "María" not in str(refusal.value)


def test_the_same_bytes_on_another_worker_whatever_it_has_seen(chat, shared_business):
    with chat() as session:
        messages = [user(QUESTION), user("Is zorblax quux in?"), *called(session, "query", MARIA)]
        first = session.mask_history(messages)
    with chat(shared_business.new_gate()) as session:
        session.protect({"first_name": "zorblax"}, "contact")
        assert session.mask_history([*messages, user("Thanks")])[:-1] == first
        token = TOKEN.search(first[0]["content"])[0]
        assert session.reveal(value_of(token)).text == "María López"


@pytest.mark.parametrize("conversation", [None, "again"])
def test_masking_is_idempotent(shared_business, conversation):
    with shared_business.gate.session(ANA, conversation=conversation) as session:
        ours = [
            {"role": "system", "content": f"Be brief.\n\n{session.instructions}"},
            user(session.mask(QUESTION)),
            *called(session, "query", MARIA),
            tool(json.dumps(session.call("query", {"entity": "invoice"}), indent=1)),
            tool(json.dumps(session.protect({"id": 1, "email": "a@example.org"}, "contact"))),
        ]
        assert session.mask_history(ours) == ours
        once = session.mask_history([user(QUESTION), assistant(QUESTION), tool('{"name": "María López"}')])
        assert session.mask_history(once) == once


def test_a_hosts_json_is_masked_as_data(session):
    email = session.mask("maria@example.org")
    raw = f'{{"note": "Mar\\u00eda L\\u00f3pez\\nrang", "password": "x", "total": 10.50, "email": "{email}"}}'
    [masked] = contents(session, tool(raw))
    name = session.mask("María López")
    assert masked == f'{{"note":"{name}\\nrang","total":10.50,"email":"{email}"}}'


def test_deep_json_is_refused_and_a_cut_emoji_is_not(session):
    with pytest.raises(Refusal, match="nested"):
        session.mask_history([tool("[" * 100_000)])
    assert contents(session, user("Hi \ud83d"), tool('["\\ud83d"]')) == ["Hi ?", '["?"]']


def test_a_huge_exponent_is_not_written_out(session):
    assert contents(session, tool("[1e999999999]")) == ['["1e999999999"]']


def test_the_models_own_guess_gets_no_token(chat):
    with chat() as session:
        first_ref(session)
        session.record_model_turn(assistant("Is it maría lópez?"))
        guess = called(session, "query", {"entity": "maría lópez"})[0]
    with chat() as session:
        first_ref(session)
        own, call, typed = session.mask_history(
            [assistant("Is it maría lópez?"), guess, user("Is it maría lópez?")]
        )
    assert not TOKEN.search(json.dumps([own, call]))
    assert TOKEN.search(typed["content"])


def shown(session):
    ref = first_ref(session)
    result = session.call("query", {"entity": "invoice", "select": ["total"]})["result"]
    session.tighten([{"pattern": "invoice.total", "strategy": "redact"}])
    card = {"type": "card", "refs": [ref], "fields": ["email", "birth_date", "notes"]}
    text = {"type": "text", "text": "1. One & <two>\n2. On "}
    return session.reveal(
        {"parts": [text, *value_of(ref, "birth_date")["parts"], card, {"type": "table", "result": result}]}
    )


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_a_replayed_answer_becomes_its_plan(chat, shared_business, form):
    spanish = replace(ANA, locale="es-ES")
    with chat(who=spanish) as session:
        answer = shown(session)
    with chat(shared_business.new_gate(), spanish) as session:
        rendered = getattr(answer, form)
        exact, joined = contents(
            session, assistant(rendered), assistant(f"Here it is.\n\n{rendered}\n\nMore?")
        )
    assert exact == answer.for_model
    assert joined == f"Here it is\n{answer.for_model}\nMore"


@pytest.mark.parametrize("conversation", [None, "cut"])
def test_an_edited_answer_loses_its_hidden_values(shared_business, conversation):
    with shared_business.gate.session(replace(ANA, locale="es-ES"), conversation=conversation) as session:
        answer = shown(session)
        born = next(part["text"] for part in answer.parts if part["type"] == "value")
        amount = answer.parts[-1]["rows"][0][0]
        masked = contents(
            session, assistant(f"On <b>{born}</b>, {amount}"), assistant(json.dumps([born, amount]))
        )
    assert not any(character.isdigit() for character in "".join(masked))


def test_a_right_guess_at_a_rendered_answer_does_not_show(chat):
    with chat() as session:
        plan = value_of(first_ref(session), "city")
        city = session.call("query", MARIA)["rows"][0]["city"]
        session.record_model_turn(city)
        answer = session.reveal(plan)
        assert contents(session, assistant(city), assistant(answer.text)) == [city, answer.for_model]


def test_a_tighter_policy_reaches_older_results(business):
    with business.gate.session(ANA, conversation="c") as session:
        messages = [
            user(session.mask(QUESTION)),
            called(session, "query", MARIA)[1],
            called(session, "query", {"entity": "invoice"})[1],
            tool(json.dumps(session.protect({"email": "a@example.org", "city": "Lugo", "size": 2}))),
            tool(json.dumps(session.protect({"id": 1, "city": "Lugo"}, "contact"))),
        ]
        before = json.loads(messages[1]["content"])["rows"][0]
        assert session.mask_history(messages) == messages
    rules = [{"pattern": "city", "strategy": "drop"}, {"pattern": "kind:email", "strategy": "redact"}]
    set_policy(business, exclude=["invoice"], rules=rules)
    with business.gate.session(ANA, conversation="c") as session:
        question, contacts, invoices, data, record = masked = contents(session, *messages)
        assert contents(session, *messages) == masked
    after = json.loads(contacts)["rows"][0]
    assert "city" not in after and after["email"] == "[email]" and after["ref"] == before["ref"]
    assert question.endswith("Write to [email].")
    assert data == '{"size":2}'
    assert invoices == record == WITHHELD_RESULT


def test_a_lost_role_reaches_older_results(chat):
    with chat() as session:
        result = called(session, "query", MARIA)[1]
    with chat(who=Principal("ana", tenant="1")) as session:
        assert contents(session, result) == [WITHHELD_RESULT]


def test_a_result_from_another_conversation_is_withheld(chat, session):
    with chat() as other:
        assert contents(other, called(session, "query", MARIA)[1]) == [WITHHELD_RESULT]


def test_tokens_outlive_the_vault_only_through_their_own_history(business, monkeypatch):
    with business.gate.session(ANA, conversation="c") as session:
        messages = called(session, "query", MARIA)
        ref = first_ref(session)
    business.sql("DELETE FROM underprompt.vault")
    later = time.time() + 7_200
    monkeypatch.setattr(time, "time", lambda: later)
    with business.gate.session(replace(ANA, user="luis"), conversation="c") as session:
        session.mask_history(messages)
        assert session.call("read", {"ref": ref})["error"]["code"] == "unknown_token"
    with business.gate.session(ANA, conversation="c") as session:
        assert session.call("read", {"ref": ref})["error"]["code"] == "unknown_token"
        assert session.mask_history(messages) == messages
        assert session.reveal(value_of(ref)).text == "María López"


def test_a_new_login_gets_only_tokens_that_can_be_issued_afresh(chat):
    with chat(who=replace(ANA, session="first")) as session:
        typed = session.mask("zed@example.org")
        messages = [user(typed), user("maria@example.org"), *called(session, "query", MARIA)]
        masked, ref = session.mask_history(messages), first_ref(session)
    with chat(who=replace(ANA, session="second")) as session:
        assert session.mask_history(messages) == masked
        assert session.reveal(value_of(masked[1]["content"])).text == "maria@example.org"
        assert session.reveal(value_of(ref)).text == "María López"
        with pytest.raises(Refusal, match="unknown"):
            session.reveal(value_of(typed))


def test_a_person_in_two_tenants(chat):
    both = Principal("ana", tenants={"1": ["member"], "2": ["member"]})
    with chat(who=both) as session:
        messages = [*called(session, "query", {"tenant": "2", **MARIA}), tool('{"email": "a@example.org"}')]
        masked = session.mask_history(messages)
        assert masked[:2] == messages[:2] and "example" not in masked[2]["content"]
        session.tighten([{"pattern": "city", "strategy": "drop"}])
        assert "city" not in json.loads(contents(session, *messages)[1])["rows"][0]
