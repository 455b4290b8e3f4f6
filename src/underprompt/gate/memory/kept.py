"""A text that is kept for later, and how the model reads it under today's policy and permissions."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from underprompt.core.audit import AuditEvent
from underprompt.core.kinds import Kind
from underprompt.core.messages import placeholder
from underprompt.core.tokens import TOKEN
from underprompt.gate.history.outside import mask_texts, tightened
from underprompt.gate.memory.links import Link, Today
from underprompt.gate.request import Request

Author = Literal["assistant", "user"]


@dataclass(frozen=True, slots=True, repr=False)
class Kept:
    """`text` is masked, and has the tokens of its day. `links` says what they stood for."""

    id: str
    at: datetime
    author: Author
    text: str
    links: dict[str, Link]
    topic: str | None = None


def for_model(request: Request, event: AuditEvent, kept: Sequence[Kept]) -> list[tuple[Kept, str]]:
    """One that speaks of a record out of reach is left out, since its words may quote that record."""
    today = Today(request, [link for each in kept for link in each.links.values()])
    hidden = placeholder(Kind.VALUE, request.principal.locale)
    found: list[tuple[Kept, str]] = []
    for each in kept:
        if all(map(today.reaches, each.links.values())):
            fresh = {token: today.for_model(link) for token, link in each.links.items()}
            found.append((each, TOKEN.sub(lambda token, fresh=fresh: fresh.get(token[0], hidden), each.text)))
            for origin in (origin for link in each.links.values() for origin in link.origins):
                event.saw(origin.entity or "", [origin.key])
    # Whether a partly shown value may still be can't be told from its last digits.
    typed = iter(
        mask_texts([request], [tightened([request], text) for each, text in found if each.author == "user"])
    )
    return [
        (each, next(typed) if each.author == "user" else request.text.mask_own(text)) for each, text in found
    ]
