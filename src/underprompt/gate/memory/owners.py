"""Whose a typed value is, so that erasing one person leaves everyone else's."""

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.gate.known import records_holding
from underprompt.gate.request import Request

Owner = tuple[str, Key]


def owners_of(request: Request, kind: Kind, value: str) -> set[Owner]:
    """The records that hold it or a part of it: a street without its town, or two words of a name."""
    net = request.services.known.net(request.state, request.text.rulebook)
    parts = {(hit.kind, value[hit.start : hit.end]) for hit in net.find_many([value])[0]}
    telling = {(each, part) for each, part in parts if each is not Kind.NAME or " " in part}
    return {owner for each in {(kind, value), *telling} for owner in records_holding(request, *each)}
