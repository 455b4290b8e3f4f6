"""A person's own pages: an answer behind a link, their approvals, and their memories."""

from starlette.responses import Response

from underprompt.console.visit import Visit
from underprompt.core.errors import Refusal
from underprompt.gate.links import open_link


def answer(visit: Visit) -> Response:
    session, plan = open_link(visit.site.gate, visit.person, visit.http.path_params["link"])
    with session:
        return visit.page("answer", answer=session.reveal(plan))


def export(visit: Visit) -> Response:
    session, _ = open_link(visit.site.gate, visit.person, visit.http.path_params["link"])
    with session:
        table = session.export(visit.given("table")).encode("utf-8-sig")
    return Response(table, 200, {"Content-Disposition": 'attachment; filename="answer.csv"'}, "text/csv")


def approvals(visit: Visit) -> Response:
    """From all of their tenants, since the link that brought them names none."""
    with visit.open_session(everywhere=True) as session:
        return visit.page("approvals", approvals=session.approvals())


def decide(visit: Visit) -> Response:
    try:
        with visit.open_session(everywhere=True) as session:
            if approval := visit.given("approve"):
                result = "failed" if session.approve(approval).error else "approved"
            else:
                session.decline(visit.given("decline"))
                result = "declined"
    except Refusal as refusal:
        result = refusal.code
    return visit.screen.redirect("/approvals", result=result)


def memories(visit: Visit) -> Response:
    memory = visit.session.memory()
    return visit.page("memories", entries=memory.entries(), messages=memory.messages())


def forget(visit: Visit) -> Response:
    memory = visit.session.memory()
    if visit.given("everything"):
        memory.forget_all()
    else:
        memory.forget(visit.given("forget"))
    return visit.screen.redirect("/memories", result="forgotten")
