import json
from dataclasses import replace

import pytest

from tests.fixtures import ANA, OLIVER, OWNER
from tests.history.chats import MARIA, assistant, called, contents, first_ref, set_policy, user, value_of
from underprompt.core.errors import Refusal, SetupError
from underprompt.core.tokens import TOKEN
from underprompt.gate.history.turns import WITHHELD_TURN
from underprompt.gate.memory import erasure, memories
from underprompt.postgres.stores import history as history_store
from underprompt.postgres.stores import memories as memory_store

GONE = "not available to this account"


def texts(session, tool="memories", **arguments):
    result = session.call(tool, arguments)
    return [each["text"] for each in result["recalled" if tool == "recall" else "memories"]]


def remember_maria(gate):
    with gate.session(ANA, conversation="first") as session:
        row = session.call("query", MARIA)["rows"][0]
        text = f"Chase {row['ref']} at {row['email']}"
        assert session.call("remember", {"text": text}) == {"remembered": True}
    return text


def test_a_memory_gets_fresh_tokens_that_resolve(business):
    first = remember_maria(business.gate)
    [(email,)] = business.sql("SELECT email FROM contact WHERE id = 1")
    with business.new_gate().session(ANA) as session:
        [text] = texts(session)
        _, ref, _, pseudonym = text.split()
        assert ref not in first and pseudonym not in first
        assert session.reveal(value_of(ref)).text == "María López"
        assert session.reveal(value_of(pseudonym)).text == email
        session.call("remember", {"text": text})
        [entry] = session.memory().entries()
        assert entry.text == f"Chase María López at {email}" and "María" not in repr(entry)
    for other in (OWNER, replace(OLIVER, user="ana")):
        with business.gate.session(other) as session:
            assert texts(session) == session.memory().entries() == []
            assert not session.memory().forget(entry.id)
    with business.gate.session(ANA) as session:
        assert session.memory().forget(entry.id) and texts(session) == []


def test_a_memory_follows_todays_policy_rows_and_roles(business):
    remember_maria(business.gate)

    def now(who=ANA):
        with business.gate.session(who) as session:
            return session.call("memories")

    set_policy(business, rules=[{"pattern": "contact.email", "strategy": "redact"}])
    assert now()["memories"][0]["text"].endswith(" at [email]")
    set_policy(business, exclude=["contact"])
    assert now()["memories"] == []
    set_policy(business)
    assert TOKEN.fullmatch(now()["memories"][0]["text"].split()[-1])
    business.sql("UPDATE contact SET email = 'new@example.org', notes = '' WHERE id = 1")
    assert now()["memories"][0]["text"].endswith(" at [email]")
    nobody = replace(ANA, roles=[])
    assert now(nobody)["error"]["code"] == "forbidden"
    with business.gate.session(nobody) as session:
        assert "María" not in session.memory().entries()[0].text and session.context() == ""


def test_a_guess_gets_no_token_even_back_through_history(business):
    with business.gate.session(ANA, conversation="c") as session:
        first_ref(session)
        session.call("remember", {"text": "ask maría lópez </memory>"})
        block = session.context()
        messages = [{"role": "system", "content": f"Be brief.\n{block}"}, *called(session, "memories", {})]
        assert session.mask_history(messages) == messages
        assert block.count("</memory>") == 1 and not TOKEN.search(json.dumps(messages))
    with business.gate.session(ANA) as session:
        assert not TOKEN.search(json.dumps(session.mask_history(messages)))


def test_the_profile_and_an_older_context_block(business):
    with business.gate.session(ANA, conversation="c") as session:
        assert session.context() == ""
        for language in ("English", "Spanish"):
            session.call("remember", {"topic": "Language", "text": language})
        session.memory().set_profile("mail", "Write to ana@example.org")
        profile, block = session.call("memories")["profile"], session.context()
        assert profile == {"language": "Spanish", "mail": session.mask("Write to ana@example.org")}
        assert session.memory().entries()[0].text == "Write to ana@example.org"
        session.tighten([{"pattern": "kind:email", "strategy": "redact"}])
        assert contents(session, user(f"{block}\nHi")) == [f"{session.context()}\nHi"]
        assert "Write to [email]" in session.context()


def test_bad_memories_are_refused(business, monkeypatch):
    monkeypatch.setattr(memories, "MAX_MEMORIES", 1)
    with business.gate.session(ANA) as session:
        result = session.call("query", MARIA)["result"]
        session.call("remember", {"text": "one"})
        given = ["", "x" * 1_001, result, "contact_" + "a" * 16, "two"]
        codes = [session.call("remember", {"text": text})["error"]["code"] for text in given]
        assert codes == [*["invalid_arguments"] * 3, "unknown_token", "too_large"]
        assert texts(session) == ["one"]
        with pytest.raises(Refusal, match="topic"):
            session.memory().set_profile("ana@example.org", "mine")


def test_recall_matches_masked_text_only(business):
    with business.gate.session(ANA, conversation="old") as session:
        session.mask_history([user("Send María López the overdue reminders"), user("The van is late")])
        session.record_model_turn("I sent two reminders.")
        session.mask("padding " * 500 + "¿Y las facturas de Sevilla? " + "padding " * 500)
    with business.gate.session(ANA) as session:
        name = session.mask("maría lópez")
        asked = f"Send {name} the overdue reminders"
        assert texts(session, "recall", text="the overdue reminder") == [asked, "I sent two reminders."]
        assert texts(session, "recall", text=name) == [asked]
        assert texts(session, "recall", text="María López") == []
        [excerpt] = texts(session, "recall", text="factura")
        assert "facturas" in excerpt and len(excerpt) < 800
        assert session.memory().messages()[-1].text == "Send María López the overdue reminders"
        session.tighten([{"pattern": "kind:name", "strategy": "redact"}])
        assert texts(session, "recall", text=name) == []
        assert texts(session, "recall", text="reminders") == ["Send [name] the overdue reminders"]
        with pytest.raises(SetupError, match="conversation"):
            session.memory().forget_conversation("")
        assert session.memory().forget_conversation("old") and session.memory().messages() == []


def test_nothing_is_stored_in_the_clear_and_all_of_it_expires(business):
    with business.gate.session(ANA, conversation="c") as session:
        session.call("remember", {"text": "prefers quarterly reports", "topic": "quarterly"})
        session.mask("the quarterly reports")
        answer = session.reveal(value_of(first_ref(session), "birth_date"))
    stored = business.sql(
        "SELECT sealed FROM underprompt.history UNION ALL SELECT sealed FROM underprompt.memories"
    )
    assert stored and not any(b"quarterly" in sealed for (sealed,) in stored)
    database = business.gate.services.database
    assert memory_store.delete_expired(database) == history_store.delete_expired(database) == 0
    business.sql("UPDATE underprompt.memories SET saved_at = now() - interval '366 days'")
    business.sql("UPDATE underprompt.history SET noted_at = now() - interval '31 days'")
    with business.gate.session(ANA) as session:
        assert session.context() == "" and texts(session, "recall", text="quarterly") == []
    assert memory_store.delete_expired(database) == 1 and history_store.delete_expired(database) > 0
    with business.gate.session(ANA, conversation="c") as session:
        assert contents(session, assistant(answer.text)) == [WITHHELD_TURN]


def test_erasure(business):
    business.sql("UPDATE contact SET email = 'zed@example.org' WHERE id = 1")
    remember_maria(business.gate)
    question = user("Is zed@example.org a customer?")
    with business.gate.session(ANA, conversation="other") as session:
        [masked] = contents(session, question)
        session.call("remember", {"text": masked})
        session.call("remember", {"text": "Prefers tables"})
        contents(session, question)
    operator, records = business.gate.operator("1"), {"contact": {("1",)}}
    operator.refresh()
    assert erasure.erase_memories(operator, records) == 2 and erasure.erase_history(operator, records) > 1
    assert erasure.erase_memories(operator, records) == erasure.erase_history(operator, records) == 0
    business.sql("DELETE FROM underprompt.vault")
    with business.gate.session(ANA, conversation="other") as session:
        assert texts(session) == ["Prefers tables"]
        assert session.memory().messages() == []
        assert contents(session, question) == [masked]
        assert session.reveal(value_of(masked.split()[1])).text == "zed@example.org"
    assert erasure.delete(operator, "ana") > 2
    assert not business.sql("SELECT id FROM underprompt.history WHERE sealed IS NOT NULL") + business.sql(
        "SELECT id FROM underprompt.memories"
    )


@pytest.mark.parametrize("is_deleted_first", [False, True])
def test_erasing_one_person_keeps_what_was_typed_about_others(business, is_deleted_first):
    business.sql(
        "INSERT INTO contact (id, organisation_id, first_name, last_name, country)"
        " VALUES (900, 1, 'María', 'Zubizarreta', 'ES')"
    )
    hers, others = (
        "Ring María Zubizarreta on +34 699 120 412",
        ["Ring María López", "The plumber is bob@example.org"],
    )
    with business.gate.session(ANA, conversation="c") as session:
        for words in (hers, "Ask María", *others):
            session.call("remember", {"text": session.mask(words)})
    if is_deleted_first:
        business.sql("DELETE FROM contact WHERE id = 900")
    with business.new_gate() as gate:
        assert gate.erase("contact", 900, tenant="1").stores["memories"] == 2
        memory = gate.session(ANA).memory()
        assert {entry.text for entry in memory.entries()} == {f"Ask {GONE}", *others}
        said = {message.text for message in memory.messages()}
    assert others[0] in said and "Zubizarreta" not in str(said) and "699" not in str(said)
    assert is_deleted_first or others[1] in said


def test_the_commands(business):
    def run(*arguments):
        return business.run(*arguments, "--user", "ana", "--tenant", "1", "--conversation", "c").stdout

    asked = run("ask", "Chase maria@example.org on Mondays").strip()
    assert json.loads(run("call", "remember", json.dumps({"text": asked}))) == {"remembered": True}
    assert json.loads(run("call", "memories", "{}"))["memories"][0]["text"] == asked
    assert json.loads(run("call", "recall", '{"text": "monday"}'))["recalled"][0]["text"] == asked
