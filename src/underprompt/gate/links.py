"""Links to answers, for a channel where everything may reach the model. Only the same person can open one."""

from dataclasses import replace

import orjson

from underprompt.core.errors import unknown_token
from underprompt.core.principal import Principal
from underprompt.core.tokens import RESULT_PREFIX
from underprompt.gate.gate import Gate
from underprompt.gate.request import Request
from underprompt.gate.reveal.answering import check_plan
from underprompt.gate.reveal.show import RawPlan
from underprompt.gate.session import Session

_PREFIX = f"{RESULT_PREFIX}_"


def _shelves(gate: Gate, principal: Principal, channel: str) -> list[Request]:
    """A scope of the person's own that no login session binds, since a browser signs in apart from the client."""
    members = replace(principal, session=None).in_each_tenant()
    return [
        gate.session(each, purpose="link", conversation="links", channel=channel).request()
        for each in members
    ]


def link_to(gate: Gate, principal: Principal, session: Session, raw: RawPlan) -> str:
    """An id for a plan, which is checked now and filled when it is opened. It lasts as long as the plan's tokens."""
    request = session.request(next(iter(principal.tenants), None))
    plan = request.step("show", lambda event: check_plan(request, event, raw))
    purpose, conversation, channel, _ = request.occasion
    linked = orjson.dumps([plan, purpose, conversation, principal.session]).decode()
    shelf = _shelves(gate, principal, channel)[0]
    return shelf.step("link", lambda _: shelf.vault.result("", linked)).removeprefix(_PREFIX)


def open_link(gate: Gate, principal: Principal, link: str) -> tuple[Session, str]:
    """The linked conversation under the roles that the person has now, and the plan to `reveal` in it."""
    token = _PREFIX + link
    shelves = _shelves(gate, principal, "console")
    for shelf in shelves:
        shelf.start()
        if entries := shelf.vault.look_up([token]).get(token):
            plan, purpose, conversation, login = orjson.loads(entries[0].held)
            resumed = replace(principal, session=login)
            return gate.session(resumed, purpose=purpose, conversation=conversation, channel="console"), plan

    def refuse(_: object) -> tuple[Session, str]:
        raise unknown_token()

    return shelves[0].step("reveal", refuse)
