"""The playground: one question, with what the model saw beside what the person sees."""

import secrets

from starlette.responses import Response

from underprompt.console.stand_ins import StandIns
from underprompt.console.visit import Visit
from underprompt.core.arguments import as_object
from underprompt.core.errors import Refusal, UnderpromptError
from underprompt.gate.session import RawArguments

MAX_QUESTION = 2_000


def play(visit: Visit) -> Response:
    if not visit.may_play:
        raise Refusal("forbidden", "The playground shows all that the model gets. This account may see less.")
    model, reply, fault = visit.site.model, None, None
    words = question = visit.given("question") if visit.http.method == "POST" else ""
    if len(question) > MAX_QUESTION:
        raise Refusal("too_large", f"A question may have {MAX_QUESTION:,} characters. Shorten it.")
    # Each question starts afresh. Only a choice goes back to the conversation that offered it.
    choice = visit.given("choice")
    conversation = visit.given("conversation") if choice else secrets.token_hex(16)
    if model and question:
        with visit.open_session(f"playground {conversation}") as session:
            if choice:
                words += f"\n({session.choose(choice, visit.number('position') or 0)})"
            try:
                reply = model.take_turn(session, words)
            except UnderpromptError as error:
                fault = error
    calls = reply.calls if reply else ()
    return visit.page(
        "playground",
        model=model,
        question=question,
        conversation=conversation,
        limit=MAX_QUESTION,
        reply=reply,
        calls=[(tool, _parsed(arguments), result) for tool, arguments, result in calls],
        fault=fault,
        as_seen=StandIns(visit.screen.locale).html,
    )


def _parsed(arguments: RawArguments) -> object:
    """JSON can spell a token with escapes."""
    try:
        return as_object(arguments)
    except Refusal as refusal:
        return refusal.message
