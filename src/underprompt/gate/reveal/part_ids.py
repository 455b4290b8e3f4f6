"""Ids for choices and tables. Each is its own part, sealed, so any worker reads it and no token is in a page."""

from contextlib import suppress
from dataclasses import replace

from underprompt.answer import Part, Shown, ShownChoice, ShownTable, parse_plan
from underprompt.core.errors import unknown_token
from underprompt.gate.request import Request
from underprompt.vault.keys import Unopenable

_CONTEXT = b"part of an answer"


def with_id(request: Request, part: Part, shown: Shown) -> Shown:
    if isinstance(shown, ShownChoice) or (isinstance(shown, ShownTable) and request.access.can("export")):
        return replace(shown, id=request.state.keyring.seal(part.model_dump_json().encode(), _CONTEXT).hex())
    return shown


def part_of(request: Request, id_: str) -> Part:
    """An id is no permission: the part's tokens must still be this person's."""
    with suppress(TypeError, ValueError, Unopenable):
        part = request.state.keyring.open(bytes.fromhex(id_), _CONTEXT)
        return parse_plan(b'{"parts":[%s]}' % part).parts[0]
    raise unknown_token()
