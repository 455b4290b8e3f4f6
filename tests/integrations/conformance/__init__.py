"""One driver for each integration: a host, written as its users would write it. test_conformance.py finds them.

A driver module has
- `APIS`: the provider APIs that it is run against, of "chat", "responses" and "messages";
- `chat(scene, api)`: a context manager that gives `say(words, stream)`. That runs one turn of one conversation to its
  end, keeps the history, and returns all the text that the person is shown;
- `sending(scene, api, parts)`, if its host has a model of its own: it sends one request with these `Parts`.

The host uses `scene.session()` for each turn, `INSTRUCTIONS` as its own system prompt, and `HOST_TOOLS` as its own
tools, whose exceptions it reports to the model. `SEES_THE_HOST = False` marks an integration that sees none of those.
"""

import re
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple
from uuid import uuid4

from tests.fixtures import ANA, Project
from tests.parts.provider import Provider, Reply
from underprompt import Gate, Token

HIDDEN = re.compile(r"(?i)mar[ií]a|l[oó]pez|655 ?501|Almendro|48778932|rub[eé]n|casta[nñ]o")
INSTRUCTIONS = "You help the accounts team. Pass complaints to Rubén Castaño."


def loyalty_card(number: int) -> dict:
    """Who holds a loyalty card."""
    return {"number": number, "holder": "María López", "phone": "+34 655 501 011", "points": 420}


def track_parcel(number: int) -> str:
    """Where a parcel is."""
    raise LookupError(f"The courier has no parcel {number} for maria.lopez@example.com")


HOST_TOOLS = (loyalty_card, track_parcel)


class Parts(NamedTuple):
    """What a host sends besides messages. Each driver gives them their names in its framework."""

    tool: object = loyalty_card
    # A Pydantic model.
    output: type | None = None
    user: str = "u1"
    metadata: str = "parcels"
    stop: str = "END"
    extra_body: dict | None = None
    # The name in a call that the history holds.
    called: str = "loyalty_card"
    allow: tuple = ()


@dataclass
class Scene:
    project: Project
    provider: Provider
    # It has one action, `remind`, which adds to `outbox`.
    gate: Gate
    conversation: str = field(default_factory=lambda: uuid4().hex)
    outbox: list = field(default_factory=list)

    def __post_init__(self):
        self.gate.tools.pop("remind", None)

        @self.gate.action
        def remind(to: Annotated[str, Token("email")]):
            """Sends a payment reminder."""
            self.outbox.append(to)

    def session(self, person=ANA):
        return self.gate.session(person, conversation=self.conversation)


def show(ref, *fields):
    """A call of the show tool."""
    return "show", {"parts": [{"type": "value", "refs": [ref], "fields": fields}]}


def finds_and_shows(field):
    """A script that looks up the person who was named, and shows one of their fields."""
    return (
        lambda sent: Reply(calls=[("search", {"text": sent.token("name"), "entity": "contact"})]),
        lambda sent: Reply("Here it is.", [show(sent.tokens("contact")[0], field)]),
        "Anything else?",
    )
