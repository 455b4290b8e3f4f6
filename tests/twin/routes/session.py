"""The session's other ways into the model."""

from tests.twin.harness import route


@route()
def instructions(turn):
    # The last paragraph is today's date, which may turn between the two plays.
    return [turn.session.instructions.rpartition("\n\n")[0], turn.session.tools]


@route()
def describe(turn):
    return turn.session.call(
        "describe", {"entity": turn.random.choice([None, "customer", "expense", "agent"])}
    )


@route(weight=3)
def mask(turn):
    return turn.session.mask(turn.outside_text())


@route(weight=2)
def protect_a_record(turn):
    return turn.session.protect(turn.random.choice(turn.world.customers), entity="customer")


@route()
def protect_other_data(turn):
    return turn.session.protect({"subject": turn.outside_text(), "items": [{"body": turn.outside_text()}]})


def _plan(turn):
    fields = turn.random.sample(["first_name", "email", "iban", "birth_date", "notes", "password"], 2)
    parts = [
        {"type": "text", "text": f"Is it {turn.guess()}?"},
        {"type": "value", "refs": [turn.token("name", "email", "phone")]},
        {"type": "value", "refs": [turn.token("customer")], "fields": fields},
        {"type": "card", "refs": [turn.token("customer", "invoice")]},
        {"type": "table", "result": turn.token("result")},
    ]
    return {"parts": turn.random.sample(parts, 2)}


@route(weight=2)
def show(turn):
    return turn.session.call("show", _plan(turn))


@route()
def what_history_keeps_of_an_answer(turn):
    return turn.session.reveal(_plan(turn)).for_model


@route()
def mistakes(turn):
    guess = str(turn.guess())
    tool, arguments = turn.random.choice(
        [
            (guess, {}),
            ("query", guess),
            ("query", {"entity": guess}),
            ("read", {"ref": guess}),
            ("show", {guess: 1}),
        ]
    )
    return turn.session.call(tool, arguments)


@route()
def next_request(turn):
    turn.next_request()
