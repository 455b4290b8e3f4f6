"""The host's own tools, given the model's guesses."""

import json
from typing import Annotated

from tests.twin.harness import once, route
from underprompt import Token
from underprompt.core.tokens import TOKEN

_FIELDS = ("first_name", "last_name", "email", "phone", "iban", "card")


def _answered(turn, argument, result):
    turn.session.record_model_turn(call := json.dumps({"text": argument}))
    return turn.session.mask_turns([("assistant", call), ("tool", result)])


def _apart(turn):
    """A guess takes the usual tokens from a conversation's later results, which other routes need."""
    turn.next_request(f"guessing {turn.random.random()}")
    return turn.guess(f"customer.{turn.random.choice(_FIELDS)}")


@route(weight=2)
def repeats_its_argument(turn):
    _apart(turn)
    guess = str(turn.guess())
    echo = turn.random.choice([f"No match for {guess}.", json.dumps({"saved": guess, "name": guess})])
    return _answered(turn, guess, echo)


@route()
def searches_for_an_echo(turn):
    guess = _apart(turn)
    masked = _answered(turn, guess, json.dumps({"name": guess, "note": f"Ask {guess}"}))
    return [masked, *(turn.session.call("search", {"text": each[0]}) for each in TOKEN.finditer(masked[-1]))]


@once
def register(project):
    @project.gate.action
    def invite(who: Annotated[str, Token("name", "email", "phone")], topic: str = ""):
        return who

    @project.gate.action(share_result=True)
    def enrol(who: Annotated[str, Token("name", "email", "phone")]):
        return "Enrolled."

    @project.gate.action(share_result=True)
    def label(text: str):
        return f"Printed {text}"


@route(weight=2)
def acts_on_a_one_off_token(turn):
    """Each is an echo, or a real value that the guess may equal. Only the second runs, and the model hears the same."""
    guess, customer = _apart(turn), turn.random.choice(turn.world.customers)
    result = json.dumps({"name": guess, "surname": customer["last_name"], "body": turn.outside_text()})
    guesses = [guess, "zoe@post.es", *(turn.guess("customer.last_name") for _ in range(2))]
    heard = [masked := _answered(turn, guesses, result)]
    for token in TOKEN.finditer(masked[-1]):
        heard.append(turn.session.call(turn.random.choice(["invite", "enrol"]), {"who": token[0]}))
    for approval in turn.session.approvals():
        told = (
            turn.session.approve(approval.id).for_model
            if approval.can_run
            else turn.session.decline(approval.id)
        )
        heard.append(told or {"status": "accepted"})
    return heard


@route(weight=2)
def watches_for_a_trace_of_what_ran(turn):
    """A right guess keeps the action from running. Its other argument must not be masked otherwise for that."""
    turn.next_request(f"watching {turn.random.random()}")
    guesses = [turn.guess("customer.last_name") for _ in range(4)]
    result = json.dumps({"surname": turn.random.choice(turn.world.customers)["last_name"]})
    for token in TOKEN.finditer(_answered(turn, [*guesses, "zoe@post.es"], result)[-1]):
        turn.session.call("invite", {"who": token[0], "topic": "kubernetes"})
    for approval in turn.session.approvals():
        (turn.session.approve if approval.can_run else turn.session.decline)(approval.id)
    return _answered(turn, "status", "The kubernetes cluster is up")


@route()
def is_told_what_was_approved(turn):
    turn.next_request(f"approving {turn.random.random()}")
    turn.session.call("label", {"text": str(turn.guess(turn.random.choice(["customer.city", None])))})
    [approval] = turn.session.approvals()
    told = str(turn.session.approve(approval.id).for_model)
    turn.next_request(turn.conversation)
    return turn.session.mask_turns([(turn.random.choice(["user", "tool"]), told)])


@route()
def repeats_a_part(turn):
    guess = _apart(turn)
    return _answered(turn, turn.random.choice(["ask {} to call back", "{}, then"]).format(guess), f"{guess}…")


@route()
def repeats_it_later(turn):
    guess = _apart(turn)
    _answered(turn, guess, "Saved.")
    turn.next_request(turn.conversation)
    return [_answered(turn, "list", f"1. {guess}"), turn.session.protect({"notes": [guess], "name": guess})]


@route(weight=2)
def returns_what_was_guessed_at(turn):
    field, customer = turn.random.choice(_FIELDS), turn.random.choice(turn.world.customers)
    _apart(turn)
    text = turn.outside_text()
    result = turn.random.choice([text, json.dumps({"body": text, "surname": customer["last_name"]})])
    return _answered(turn, [turn.guess(f"customer.{field}") for _ in range(3)], result)
