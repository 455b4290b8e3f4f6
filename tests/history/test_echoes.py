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
            return f"{shared} {session.protect(tag(guess))}"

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
    assert right == wrong and "[hidden]" in right and not TOKEN.search(right)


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
            return session.protect({"notes": [f"Ask {guess}"]}), session.mask_turns(
                [("tool", f"Ask {guess}")]
            )

    for write in (by_a_tool, lambda session, guess: session.call("save", {"text": guess})):
        assert later(write, KNOWN) == later(write, UNKNOWN) == ({"notes": ["Ask [hidden]"]}, ["Ask [hidden]"])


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
            return masked[-1]

    assert second(KNOWN) == second(UNKNOWN)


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
    assert KNOWN not in arguments and masked == "Ask [hidden]"


def test_a_call_that_was_not_recorded_is_no_ones_own(gate):
    with gate.session(ANA) as session:
        turns = [("assistant", json.dumps({"text": KNOWN})), ("tool", f"Saved {KNOWN}")]
        assert KNOWN not in str(session.mask_turns(turns))
