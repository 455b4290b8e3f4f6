"""A host's tool that gives the model's own words back must not test a guess for it."""

import json
import re
from typing import Annotated, Literal
from uuid import uuid4

import pytest

from tests.fixtures import ANA
from tests.history.chats import value_of
from underprompt import Principal, Token
from underprompt.core.tokens import TOKEN
from underprompt.gate.history.notebook import opened
from underprompt.postgres.stores.history import Address, page_of_notes

# No detector takes either for a name, and only the first is a contact's.
KNOWN, UNKNOWN = "wexlondez", "brastenko"
ONE_OFF = re.compile(r"value_[a-z2-7]{16}")
ECHOES = {
    "text": "Saved the note {}.".format,
    "capitals": lambda guess: f"No such tag: {guess.upper()}",
    "data": lambda guess: json.dumps({"saved": [guess]}),
    "under a key": lambda guess: json.dumps({"surname": guess}),
}


@pytest.fixture
def gate(business):
    business.sql("UPDATE contact SET first_name = 'Zorvardo', last_name = 'Wexlondez' WHERE id = 1")
    return business.gate


def blanked(masked):
    """No one-off token comes twice, so which it is tells nothing."""
    tokens = ONE_OFF.findall(text := str(masked))
    assert len(set(tokens)) == len(tokens)
    return ONE_OFF.sub("…", text)


def heard(gate, arguments, result, *, is_whole_history=True):
    call, name = json.dumps(arguments), uuid4().hex
    with gate.session(ANA, conversation=name) as session:
        session.record_model_turn(call)
        if not is_whole_history:
            return blanked(session.mask_turns([("tool", result)])[0])
    with gate.session(ANA, conversation=name) as session:
        return blanked(session.mask_turns([("user", "Hello"), ("assistant", call), ("tool", result)])[-1])


def alike(first, second):
    return first == second and not TOKEN.search(first)


def test_an_echo_is_the_same_for_a_right_guess_and_a_wrong_one(gate):
    assert TOKEN.search(heard(gate, {"id": 7}, ECHOES["text"](KNOWN)))
    for echo in ECHOES.values():
        for is_whole_history in (True, False):
            assert alike(
                *(
                    heard(gate, {"text": guess}, echo(guess), is_whole_history=is_whole_history)
                    for guess in (KNOWN, UNKNOWN)
                )
            )


def test_protect_and_a_shared_result_know_an_echo(gate):
    @gate.action(approval=False, share_result=True)
    def tag(label: str):
        return {"note": f"Tagged {label}", "name": label}

    def both(guess):
        with gate.session(ANA) as session:
            shared = session.call("tag", {"label": guess})
            session.record_model_turn(json.dumps({"label": guess}))
            return blanked(f"{shared} {session.protect(tag(guess))}")

    assert alike(both(KNOWN), both(UNKNOWN)) and "Tagged" in both(KNOWN)


@pytest.mark.parametrize(
    ("argument", "result"),
    [
        ("a, {}, b", "Cut to {}"),
        ("{}xyz", "Cut to {}"),
        ("Zorvardo {} called", "Zorvardo {}"),
        ("rose {}", "Ask Rose {} today"),
        ("{}", "Sent to {}@example.org"),
    ],
)
def test_so_is_an_echo_in_part(gate, argument, result):
    right, wrong = (heard(gate, {"text": argument.format(g)}, result.format(g)) for g in (KNOWN, UNKNOWN))
    assert right == wrong and "…" in right and not TOKEN.search(right)


def test_so_is_an_echo_in_a_later_request_on_another_worker(business, gate):
    @gate.action(approval=False)
    def save(text: str):
        pass

    def by_a_tool(session, guess):
        session.record_model_turn(call := json.dumps({"text": guess}))
        session.mask_turns([("tool", "Saved"), ("assistant", call), ("tool", "Saved")])

    def later(write, guess):
        with gate.session(ANA, conversation=(name := uuid4().hex)) as session:
            session.mask_turns([("tool", "Saved")])
            write(session, guess)
        with business.new_gate().session(ANA, conversation=name) as session:
            notes = session.protect({"notes": [f"Ask {guess}"]})["notes"]
            return blanked([*notes, *session.mask_turns([("tool", f"Ask {guess}")])])

    for write in (by_a_tool, lambda session, guess: session.call("save", {"text": guess})):
        assert later(write, KNOWN) == later(write, UNKNOWN) == str(["Ask …"] * 2)


@pytest.mark.parametrize(
    ("result", "right", "wrong"),
    [
        ("Owner: Zorvardo Wexlondez", KNOWN, UNKNOWN),
        ('{"surname": "Wexlondez"}', KNOWN, UNKNOWN),
        ("Write to zed@example.org", "zed@example.org", "yan@example.org"),
        ("Paid with 4111 1111 1111 1111", "4111 1111 1111 1111", "5555 5555 5555 4444"),
    ],
)
def test_a_guess_at_what_a_tool_returns_anyway_is_not_confirmed(gate, result, right, wrong):
    assert heard(gate, {"q": right}, result) == heard(gate, {"q": wrong}, result) != result


def test_a_result_that_is_made_to_come_again_confirms_nothing(gate):
    def second(guess):
        with gate.session(ANA) as session:
            turns = [("tool", f"Ask {KNOWN}")]
            first = session.mask_turns(turns)
            session.record_model_turn(call := json.dumps({"set": guess}))
            masked = session.mask_turns([*turns, ("assistant", call), ("tool", f"Ask {guess}")])
            assert masked[:1] == first and TOKEN.search(first[0])
            return blanked(masked[-1])

    assert second(KNOWN) == second(UNKNOWN)


def test_nor_does_one_that_comes_again_after_the_first_has_left_the_history(gate):
    with gate.session(ANA, conversation="c") as session:
        masked = []
        for guess in (UNKNOWN, KNOWN):
            session.record_model_turn(call := json.dumps({"set": guess}))
            masked += session.mask_turns([("assistant", call), ("tool", f"Ask {KNOWN}")])[1:]
    assert blanked(masked) == str(["Ask …"] * 2)


def test_an_echo_changes_nothing_in_other_text(gate):
    with gate.session(ANA) as session:
        before = session.mask(f"Ask {KNOWN}")
        session.record_model_turn(json.dumps({"text": KNOWN}))
        session.protect({"password": KNOWN})
        assert session.mask(f"Ask {KNOWN}") == before


def test_ordinary_calls_keep_their_words_and_their_results_tokens(gate):
    arguments = {
        "uuid": "bfaceb1e-7",
        "datetime": "2026-03-14",
        "order": "desc",
        "q": "late zyxelon in Leeds",
    }
    with gate.session(ANA) as session:
        turns = [("user", "Which zyxelon routers are late?"), ("assistant", own := '{"text": "kubernetes"}')]
        session.record_model_turn(own)
        turns.append(("tool", str(session.call("search", own))))
        session.mask_turns(turns)
        session.record_model_turn(call := json.dumps(arguments))
        turns += ("assistant", call), ("tool", f"A late zyxelon for {KNOWN}, card 4111 1111 1111 1111")
        assert TOKEN.sub("…", session.mask_turns(turns)[-1]) == "A late zyxelon for …, card ****1111"


@pytest.mark.parametrize(
    "arguments",
    [
        {"city": "San Francisco, CA", "zone": "America/Los_Angeles"},
        {"fields": ["firstName", "lastName"]},
    ],
)
def test_places_and_field_names_are_no_guesses(gate, arguments):
    assert heard(gate, arguments, f"Ask {KNOWN}").startswith("Ask name_")


@pytest.mark.parametrize(
    ("subject", "is_approved", "prefix"),
    [
        ("The zyxelon is down", True, "name"),
        ("Our kubernetes is down", True, "name"),
        (f"Ask {UNKNOWN}", False, "value"),
        (f"Ask {UNKNOWN}", True, "value"),
        ("Ask Macarena", True, "value"),
    ],
)
def test_what_the_person_or_an_actions_schema_said_is_no_guess(gate, subject, is_approved, prefix):
    @gate.action
    def report(area: Literal["webhook", "billing"], subject: str):
        """Tells Macarena of a fault in kubernetes."""

    with gate.session(ANA, conversation="c") as session:
        session.mask("Report that the zyxelon is down")
        session.call("report", {"area": "webhook", "subject": subject})
    with gate.session(ANA, conversation="c") as session:
        (session.approve if is_approved else session.decline)(session.approvals()[0].id)
        assert session.protect(f"Ring {KNOWN}").startswith(f"Ring {prefix}_")


def test_a_guess_hides_no_word_that_only_its_neighbours_spell(gate):
    assert heard(gate, {"q": f"report for {UNKNOWN}"}, f"A port, and {UNKNOWN[:5]}") == "A port, and …"


def test_after_a_coined_term_the_person_still_gets_the_values_and_old_turns_hold(business, gate):
    contact = {"email": "zed@example.org", "note": "Ask Zorvardo Wexlondez. Or pay 4111 1111 1111 1111"}
    calls = ['{"q": "kubernetes.example/setup"}', '{"id": 1}']
    turns = [("assistant", calls[0]), ("tool", "See kubernetes.example/setup")]
    with gate.session(ANA, conversation="c") as session:
        session.record_model_turn(calls[0])
        first = session.mask_turns(turns)
        session.record_model_turn(calls[1])
        turns += ("assistant", calls[1]), ("tool", json.dumps(contact))
        masked = session.mask_turns(turns)
    with business.new_gate().session(ANA, conversation="c") as session:
        assert session.mask_turns(turns) == masked and masked[:2] == first
        shown = [session.reveal(value_of(token)).text for token in ONE_OFF.findall(str(masked))]
    assert shown == ["kubernetes[.]example/setup", "zed@example.org", "Zorvardo Wexlondez", "[hidden]"]


def test_a_one_off_token_matches_nothing(gate):
    with gate.session(ANA, conversation="c") as session:
        session.record_model_turn(json.dumps({"q": KNOWN}))
        token = session.protect({"surname": KNOWN})["surname"]
        assert session.call("search", {"text": token})["hits"] == []
        assert session.call("remember", {"text": f"Ask {token}"})["error"]["code"] == "unknown_token"


@pytest.mark.parametrize("options", [{"approval": False}, {"share_result": True}])
def test_an_action_whose_running_the_model_could_learn_of_takes_no_one_off_token(gate, options):
    @gate.action(**options)
    def send(to: Annotated[str, Token("email", "value")]):
        raise AssertionError

    with gate.session(ANA) as session:
        session.record_model_turn('{"q": "webhook"}')
        token = session.protect({"email": "zed@example.org"})["email"]
        assert "query or read" in session.call("send", {"to": token})["error"]["message"]
        assert session.approvals() == []


@pytest.mark.parametrize("tenant", ["1", "2"])
def test_a_person_of_two_tenants_keeps_an_approved_result_and_the_earlier_guesses(gate, tenant):
    @gate.action(share_result=True)
    def last_note():
        return f"Ask {UNKNOWN}"

    person = Principal("ana", tenants={"1": ["member"], "2": ["member"]})
    with gate.session(person, conversation="c") as session:
        session.record_model_turn(json.dumps({"note": UNKNOWN}))
        session.mask_turns([("tool", "Saved")])
        session.tighten([{"pattern": "kind:phone", "strategy": "redact"}])
        session.call("last_note", {"tenant": tenant})
    with gate.session(person, conversation="c") as session:
        told = str(session.approve(session.approvals()[0].id).for_model)
        assert ONE_OFF.search(told) and session.mask_turns([("tool", told)]) == [told]


def sent(business, argument, result, kind="email", meanwhile=lambda: None):
    """What an approved action gets for each one-off token of a result, on another worker. None if it can't run."""

    def send(to: Annotated[str, Token(kind)]):
        return to

    first, second = business.new_gate(), business.new_gate()
    first.action(send), second.action(send)
    with first.session(ANA, conversation=uuid4().hex) as session:
        session.record_model_turn(json.dumps({"q": argument}))
        session.protect("Saved")
        meanwhile()
        session.record_model_turn('{"field": "email"}')
        for token in ONE_OFF.findall(session.mask_turns([("tool", result)])[0]):
            assert session.call("send", {"to": token}) == {"status": "awaiting_approval"}
    with second.session(ANA) as session:
        return [
            session.approve(each.id).value if each.can_run else session.decline(each.id)
            for each in session.approvals()
        ]


@pytest.mark.parametrize(
    ("result", "kind", "values"),
    [
        ('{"email": "zed@example.org", "phone": "+34 699 120 412"}', "email", ["zed@example.org", None]),
        ("The webhook is down. Tell zed@example.org", "email", [None, "zed@example.org"]),
        ("Webhook email: Zorvardo Wexlondez <zed@example.org>", "email", ["zed@example.org"]),
        ("Webhook email: Zorvardo Wexlondez <zed@example.org>", "name", ["Zorvardo Wexlondez"]),
        ("zed@example.org, yan@example.org", "email", [None]),
        ("Paid with 4111 1111 1111 1111", "card", [None]),
    ],
)
def test_after_a_coined_term_an_approved_action_gets_a_results_values(business, gate, result, kind, values):
    assert sent(business, "webhook", result, kind) == values


@pytest.mark.parametrize(
    ("argument", "result", "kind"),
    [
        (KNOWN, f"No such tag: {KNOWN}", "name"),
        (KNOWN, json.dumps({"surname": KNOWN}), "name"),
        (UNKNOWN, json.dumps({"surname": UNKNOWN}), "name"),
        (f"{KNOWN}xyz", f"Cut to {KNOWN}", "name"),
        ("spy@example.org", '{"email": "SPY@example.org"}', "email"),
        (UNKNOWN, f"Made {UNKNOWN}@example.org", "email"),
        (["webhook", "rose", "garden", "net"], "Made rose@garden.net", "email"),
    ],
)
def test_no_action_gets_a_value_that_the_model_had_a_part_in(business, gate, argument, result, kind):
    assert sent(business, argument, result, kind) == [None]


def test_nor_one_that_an_erasure_has_made_the_conversation_forget(business, gate):
    def erase():
        gate.erase("contact", 1, tenant="1")

    assert sent(business, "Zorvardo Wexlondez", "Ask Zorvardo Wexlondez", "name", erase) == [None]


def test_an_argument_unmasks_no_part_of_a_longer_value(gate):
    result = heard(gate, {"year": 1111}, "Zorvardo Wexlondez paid with 4111 1111 1111 1111")
    assert TOKEN.sub("…", result) == "… paid with ****1111"


def test_everyday_words_get_no_token_and_a_list_of_them_unmasks_nothing(business, gate):
    business.sql("UPDATE contact SET address = 'the old mill' WHERE id = 1")
    assert heard(gate, {"q": "the old mill"}, "At the old mill") == "At the old mill"
    assert heard(gate, {"q": "mill, old, the"}, "At the old mill") == "At [address]"
    assert heard(gate, {"q": ["the old mill", *range(40)]}, "At the old mill") == "At [address]"


def test_erasing_a_person_takes_their_values_out_of_the_kept_arguments(business, gate):
    def kept():
        with business.new_gate().session(ANA, conversation="c") as session:
            masked = session.protect(f"Ask {UNKNOWN}")
            return masked, str(session.request().exchange.arguments).lower()

    with gate.session(ANA, conversation="c") as session:
        session.record_model_turn(json.dumps({"who": "Zorvardo Wexlondez", "other": UNKNOWN}))
        session.protect("Saved")
    assert KNOWN in kept()[1]
    gate.erase("contact", 1, tenant="1")
    masked, arguments = kept()
    assert KNOWN not in arguments and blanked(masked) == "Ask …"


def test_erasing_a_person_takes_their_values_from_behind_one_off_tokens(business, gate):
    with gate.session(ANA, conversation="c") as session:
        session.record_model_turn('{"q": "ask webhook"}')
        session.mask_turns([("tool", "Ask Wexlondez")])

    def kept():
        request = gate.operator("1")
        request.start()
        notes = page_of_notes(request.services.database.keeper.run, Address("1", b"", b""), 0)
        return str([opened(request.state.keyring, address, sealed) for address, _, sealed in notes]).lower()

    assert KNOWN in kept()
    gate.erase("contact", 1, tenant="1")
    assert KNOWN not in kept()


def test_a_call_that_was_not_recorded_is_no_ones_own(gate):
    with gate.session(ANA) as session:
        turns = [("assistant", json.dumps({"text": KNOWN})), ("tool", f"Saved {KNOWN}")]
        assert KNOWN not in str(session.mask_turns(turns))
