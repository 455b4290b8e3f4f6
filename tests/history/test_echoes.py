"""A host's tool that gives the model's own words back must not test a guess for it."""

import json
from uuid import uuid4

import pytest

from tests.fixtures import ANA
from underprompt.core.tokens import TOKEN

# No detector takes either for a name, and only the first is a contact's.
KNOWN, UNKNOWN = "wexlondez", "brastenko"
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


def heard(gate, arguments, result, *, is_whole_history=True):
    call, name = json.dumps(arguments), uuid4().hex
    with gate.session(ANA, conversation=name) as session:
        session.record_model_turn(call)
        if not is_whole_history:
            return session.mask_turns([("tool", result)])[0]
    with gate.session(ANA, conversation=name) as session:
        return session.mask_turns([("user", "Hello"), ("assistant", call), ("tool", result)])[-1]


def alike(first, second):
    return first.lower().replace(KNOWN, UNKNOWN) == second.lower() and not TOKEN.search(first)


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
            return f"{shared} {session.protect(tag(guess))}"

    assert alike(both(KNOWN), both(UNKNOWN)) and "Tagged" in both(KNOWN)


def test_a_guess_never_gets_a_token(gate):
    assert heard(gate, {"to": "zed@example.org"}, "Sent to zed@example.org") == "Sent to [email]"
    assert heard(gate, {"text": f"a, {KNOWN}, b"}, f"Cut to {KNOWN}") == "Cut to [name]"
    many = [KNOWN, *(f"guess{number}" for number in range(40))]
    assert heard(gate, {"names": many}, f"Ask {KNOWN}") == "Ask [name]"


def test_an_argument_unmasks_no_part_of_a_longer_value(gate):
    result = heard(gate, {"text": KNOWN, "year": 1111}, "Zorvardo Wexlondez paid with 4111 1111 1111 1111")
    assert TOKEN.sub("…", result) == "… paid with ****1111"


def test_only_the_calls_being_answered_count(gate):
    with gate.session(ANA) as session:
        calls = [json.dumps({"text": KNOWN}), json.dumps({"id": 7})]
        for call in calls:
            session.record_model_turn(call)
            session.mask_turns([("tool", "Done")])
        turns = [("assistant", calls[0]), ("tool", "Done"), ("assistant", calls[1]), ("tool", f"Ask {KNOWN}")]
        assert TOKEN.search(session.mask_turns(turns)[-1])


def test_a_call_that_was_not_recorded_is_no_ones_own(gate):
    with gate.session(ANA) as session:
        turns = [("assistant", json.dumps({"text": KNOWN})), ("tool", f"Saved {KNOWN}")]
        assert KNOWN not in str(session.mask_turns(turns))
