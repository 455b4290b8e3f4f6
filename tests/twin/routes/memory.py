"""History and memory."""

import json
import re

from tests.twin.harness import route

_FIELDS = ["first_name", "email", "iban", "birth_date", "notes"]


def _own_words(turn):
    form = turn.random.choice(
        ["Soon, ask about {}, and then about {}", "Ask {1} Soon about {0}", "{1} {0}", "{0} {1} wrote"]
    )
    return form.format(turn.guess(), turn.token("customer", "name", "email"))


def _undated(result):
    """The day may turn between the two plays."""
    return re.sub(r"""(saved|date)\W+[\d-]{10}""", "", json.dumps(result))


@route(weight=2)
def history(turn):
    session, own, arguments = turn.session, _own_words(turn), {"entity": str(turn.guess())}
    session.record_model_turn(own)
    turns = [
        ("system", turn.outside_text()),
        ("user", turn.outside_text()),
        ("assistant", own),
        ("assistant", json.dumps(arguments)),
        ("tool", str(session.call("query", arguments))),
        ("assistant", '{"ticket": "first"}'),
        ("tool", json.dumps({"body": turn.outside_text()})),
        ("assistant", turn.outside_text()),
    ]
    turn.next_request()
    return turn.session.mask_turns(turns)


@route(weight=2)
def replayed_answer(turn):
    part = {"type": turn.random.choice(["value", "card"]), "refs": [turn.token("customer")]}
    parts = [
        {"type": "text", "text": f"Is it {turn.guess()}? "},
        part | {"fields": turn.random.sample(_FIELDS, 2)},
    ]
    rendered = getattr(
        turn.session.reveal({"parts": parts}), turn.random.choice(["text", "markdown", "html"])
    )
    turn.next_request()
    return turn.session.mask_turns(
        [("assistant", turn.random.choice(["{}", "So:\n\n{}\n\nMore?"]).format(rendered))]
    )


@route()
def older_result_after_tightening(turn):
    result = str(turn.session.call("query", {"entity": "customer", "limit": 3}))
    turn.session.tighten([{"pattern": "customer.birth_date", "strategy": "drop"}])
    return turn.session.mask_turns([("tool", result)])


@route(weight=2)
def remember(turn):
    saved = turn.session.call(
        "remember", {"text": _own_words(turn), "topic": turn.random.choice([None, "style"])}
    )
    turn.session.memory().set_profile("about", turn.outside_text())
    return _undated([saved, turn.session.call("memories"), turn.session.context()])


@route(weight=2)
def recall(turn):
    turn.session.mask(f"Soon: {turn.outside_text()}")
    text = turn.random.choice([str(turn.guess()), turn.token("name", "email"), "soon"])
    return _undated(turn.session.call("recall", {"text": text}))
