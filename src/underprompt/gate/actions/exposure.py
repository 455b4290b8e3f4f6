"""Approved exposure: real values for one model processor, as far as a grant of the tenant's policy goes."""

from collections.abc import Mapping
from typing import Any

from underprompt.answer import Cell
from underprompt.answer.plan import MAX_REFS
from underprompt.answer.shown import DENIED
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal, unknown_token
from underprompt.gate.actions.proposals import Proposal
from underprompt.gate.actions.swapping import Swapped
from underprompt.gate.request import Request
from underprompt.gate.reveal.clearance import Clearance
from underprompt.gate.reveal.filling import Held
from underprompt.gate.reveal.records import Records
from underprompt.masking.nested import as_container
from underprompt.masking.scalars import json_scalar
from underprompt.policy.patterns import parse_pattern, path_of
from underprompt.policy.rules import Grant

# No function has this name, so no action does.
NAME = "expose to a model"


def ask(
    request: Request, event: AuditEvent, refs: list[str], fields: list[str], processor: str
) -> Proposal | list[dict[str, Any]]:
    """The rows, or a proposal if they need review."""
    if not (0 < len(refs) <= MAX_REFS and fields):
        raise Refusal("invalid_arguments", f"Give 1 to {MAX_REFS} refs, and at least one field.")
    held = request.vault.look_up(refs)
    if any(ref not in held or held[ref][0].sort != "ref" for ref in refs):
        raise unknown_token()
    arguments = {"processor": processor, "refs": refs, "fields": fields}
    grants = _grants(request, arguments, held)
    if not all(grants):
        raise Refusal(
            "forbidden",
            "The policy grants no such exposure. A grant must name the purpose, processor and fields.",
        )
    if any(grant.review for each in grants for grant in each):
        event.arguments = {"processor": processor, "fields": fields, "review": True}
        return Proposal.made_in(request, NAME, arguments, held, {}, None)
    if (values := read(request, event, arguments, held).values) is None:
        raise Refusal("forbidden", "A record or a field is not available to this account.")
    return values["rows"]


def _grants(request: Request, arguments: Mapping[str, Any], held: Held) -> list[list[Grant]]:
    """The grants that cover each field of each entity. None covers a secret, or what the policy drops."""
    grants = [
        grant
        for grant in request.sight.rulebook.policy.grants
        if (grant.purpose, grant.processor) == (request.occasion.purpose, arguments["processor"])
    ]

    def covering(entity: str, name: str) -> list[Grant]:
        field = request.sight.fields(entity).get(name) if request.sight.sees(entity) else None
        if not field or field.is_dropped:
            return []
        path = path_of(entity, name)
        return [
            each
            for each in grants
            if any(parse_pattern(text).matches(path, field.kind) for text in each.fields)
        ]

    entities = {held[ref][0].entity or "" for ref in arguments["refs"]}
    return [covering(entity, name) for entity in entities for name in arguments["fields"]]


def read(request: Request, event: AuditEvent, arguments: Mapping[str, Any], held: Held) -> Swapped:
    clearance, refs, fields = Clearance(request, event, "expose"), arguments["refs"], arguments["fields"]
    shown = {
        "processor": Cell(arguments["processor"]),
        "purpose": Cell(request.occasion.purpose),
        "values": DENIED,
    }
    if not all(_grants(request, arguments, held)):
        return Swapped(shown, None)
    event.arguments |= {"processor": arguments["processor"], "fields": fields}
    records = Records(clearance)
    wanted = [records.record(held[ref][0], fields) for ref in refs]
    records.read()
    cells = [row() for row in wanted]
    event.denied = sum(row.count(DENIED) for row in cells)
    if event.denied:
        return Swapped(shown, None)
    found = [
        {name: _plain(cell.value, request) for name, cell in zip(fields, row, strict=True)} for row in cells
    ]
    rows = [{"ref": ref, **row} for ref, row in zip(refs, found, strict=True)]
    return Swapped(shown | {"values": Cell(found)}, {"rows": rows})


def _plain(value: object, request: Request) -> Any:
    container = as_container(value, 0)
    if isinstance(container, dict):
        return {key: _plain(item, request) for key, item in container.items()}
    if container is None:
        return json_scalar(value, request.zone)
    return [_plain(item, request) for item in container]
