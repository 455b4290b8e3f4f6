"""An answer replayed where nothing noted it. A hidden number is no known value, so no net would catch it."""

import re
from collections.abc import Sequence
from functools import partial

from underprompt.core.kinds import Kind
from underprompt.core.messages import placeholder
from underprompt.core.tokens import TOKEN
from underprompt.gate.history.texts import each_string, parsed, written
from underprompt.gate.request import Request
from underprompt.policy.catalog import STRINGS

_FIGURE = re.compile(rf"(?P<kept>{TOKEN.pattern}|\*{{4}}\w+)|\d(?:[\d.,:/\u00a0\u202f-]*\d)?")


def without_figures(requests: Sequence[Request], masked: str) -> str:
    """Only without a conversation, and where a rule hides a field of numbers or dates."""
    if requests[0].occasion.conversation or not any(map(_hides_figures, requests)):
        return masked
    hidden = placeholder(Kind.VALUE, requests[0].principal.locale)
    blank = partial(_FIGURE.sub, lambda found: found["kept"] or hidden)
    return blank(masked) if (data := parsed(masked)) is None else written(each_string(data, blank))


def _hides_figures(request: Request) -> bool:
    rulebook = request.sight.rulebook
    return any(
        field.treatment and field.kind is Kind.VALUE and field.spec.type not in STRINGS
        for entity in rulebook.catalog.entities
        for field in rulebook.fields(entity).values()
    )
