"""The way back to the person. `fill` is a reveal's whole path."""

from collections.abc import Mapping
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

from underprompt.answer import (
    PLAN_SCHEMA,
    Answer,
    CardPart,
    Cell,
    Part,
    Plan,
    Shown,
    ShownCard,
    ShownChoice,
    ShownTable,
    ShownText,
    ShownValue,
    TablePart,
    TextPart,
    ValuePart,
    parse_plan,
    to_csv,
)
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal, Unavailable, unknown_token
from underprompt.core.results import to_json
from underprompt.gate.cells import DENIED
from underprompt.gate.filling import DENIED_TABLE, Records, table
from underprompt.gate.request import Request
from underprompt.gate.tool import Call, Tool
from underprompt.policy.catalog import REF
from underprompt.vault.vault import Entry


class _Held(NamedTuple):
    request: Request
    entries: list[Entry]


def reveal(request: Request, raw: str | bytes | Mapping[str, Any] | Plan) -> Answer:
    try:
        return request.step("reveal", lambda event: fill(request, event, parse_plan(raw)))
    except Unavailable:
        # With no log entry no value moves, but the model's words still stand.
        plan = parse_plan(raw)
        return _answer(request, plan, [_unavailable(part) for part in plan.parts])


def fill(request: Request, event: AuditEvent, plan: Plan) -> Answer:
    """Validate, authorise, read fresh and render. The step around it logs before anything is released."""
    event.arguments = {"parts": [part.type for part in plan.parts]}
    try:
        held = _look_up(request, plan)
    except Unavailable:
        event.denied = sum(not isinstance(part, TextPart) for part in plan.parts)
        return _answer(request, plan, [_unavailable(part) for part in plan.parts])
    owners = {position: _owner(part, held) for position, part in enumerate(plan.parts)}
    shown = {position: _unavailable(part) for position, part in enumerate(plan.parts)}
    for tenant in (request, *request.siblings):
        if parts := {position: plan.parts[position] for position, owner in owners.items() if owner is tenant}:
            work = partial(_fill_parts, tenant, parts, held)
            shown |= work(event) if tenant is request else tenant.step(event.tool, work)
    return _answer(request, plan, list(shown.values()))


def _tokens(part: Part) -> tuple[str, ...]:
    return () if isinstance(part, TextPart) else (part.result,) if isinstance(part, TablePart) else part.refs


def _look_up(request: Request, plan: Plan) -> dict[str, _Held]:
    """One token that this person doesn't hold, here and now, discards the plan."""
    wanted = {token for part in plan.parts for token in _tokens(part)}
    held: dict[str, _Held] = {}
    for tenant in (request, *request.siblings):
        tenant.start()
        held |= {
            token: _Held(tenant, entries)
            for token, entries in tenant.vault.look_up(wanted - set(held)).items()
        }
    if len(held) < len(wanted):
        raise unknown_token()
    return held


def _owner(part: Part, held: dict[str, _Held]) -> Request | None:
    """The tenant that a part's tokens belong to, once they are seen to suit the part."""
    if isinstance(part, TextPart):
        return None
    found = [held[token] for token in _tokens(part)]
    sorts = {each.entries[0].sort for each in found}
    if isinstance(part, TablePart):
        fault = sorts != {"result"} and "a table takes the result token of a query"
    elif isinstance(part, ValuePart):
        fault = "result" in sorts and "a result goes in a table part"
        fault = fault or (
            "pseudonym" in sorts and part.fields and "a pseudonym has no fields, so give it a part of its own"
        )
    else:
        entities = {each.entries[0].entity for each in found}
        fault = (sorts != {"ref"} or len(entities) > 1) and f"a {part.type} takes refs of one entity"
    if fault := fault or (len({each.request for each in found}) > 1 and "a part takes tokens of one tenant"):
        raise Refusal("invalid_plan", f"Invalid plan: {fault}.")
    return found[0].request


def _fill_parts(
    request: Request, parts: dict[int, Part], held: dict[str, _Held], event: AuditEvent
) -> dict[int, Shown]:
    records = Records(request, event)
    for part in parts.values():
        for token in () if isinstance(part, TablePart) else _tokens(part):
            entries = held[token].entries
            if entries[0].sort == "ref":
                records.want_record(entries[0], _fields(request, part, entries[0]))
            else:
                records.want_pseudonym(entries)
    records.read()
    shown = {position: _shown(request, event, part, held, records) for position, part in parts.items()}
    event.denied = sum(_denials(part) for part in shown.values())
    return shown


def _fields(request: Request, part: Part, entry: Entry) -> list[str]:
    assert not isinstance(part, TextPart)
    if part.fields or not isinstance(part, CardPart) or not request.sight.sees(entry.entity or ""):
        return list(part.fields) or [REF]
    return request.sight.default_paths(entry.entity or "")


def _shown(
    request: Request, event: AuditEvent, part: Part, held: dict[str, _Held], records: Records
) -> Shown:
    assert not isinstance(part, TextPart)
    first = held[_tokens(part)[0]].entries[0]
    if isinstance(part, TablePart):
        return table(request, event, first, part)
    rows: list[list[Cell]] = []
    for token in part.refs:
        entries = held[token].entries
        is_ref = entries[0].sort == "ref"
        rows.append(
            records.record(entries[0], _fields(request, part, entries[0]))
            if is_ref
            else [records.pseudonym(token, entries)]
        )
    if isinstance(part, ValuePart):
        return ShownValue(rows)
    if not request.sight.sees(first.entity or ""):
        return _unavailable(part)
    shape = ShownCard if isinstance(part, CardPart) else ShownChoice
    return shape(first.entity or "", _fields(request, part, first), rows)


def _denials(part: Shown) -> int:
    rows = () if isinstance(part, ShownText) else part.rows if isinstance(part, ShownTable) else part.records
    return sum(not cell.available for row in rows for cell in row)


def _unavailable(part: Part) -> Shown:
    if isinstance(part, TextPart):
        return ShownText(part.text)
    if isinstance(part, TablePart):
        return DENIED_TABLE
    if isinstance(part, ValuePart):
        return ShownValue([[DENIED]])
    return (ShownCard if isinstance(part, CardPart) else ShownChoice)("", [""], [[DENIED]] * len(part.refs))


def _answer(request: Request, plan: Plan, shown: list[Shown]) -> Answer:
    parts = [{"type": part.type, **part.model_dump(exclude_defaults=True)} for part in plan.parts]
    return Answer(shown, to_json({"parts": parts}), request.principal.locale, request.principal.timezone)


def export_table(request: Request, result: str, fields: tuple[str, ...]) -> str:
    def work(event: AuditEvent) -> str:
        request.require("export")
        (part,) = parse_plan({"parts": [{"type": "table", "result": result, "fields": fields}]}).parts
        entries = request.vault.look_up([result]).get(result)
        if not entries or entries[0].sort != "result" or not isinstance(part, TablePart):
            raise unknown_token()
        cap = request.services.catalog.limits.export_rows
        found = table(request, event, entries[0], part, limit=cap)
        if found is DENIED_TABLE:
            raise Refusal("forbidden", "That result is no longer available to this account.")
        if found.more:
            raise Refusal("too_large", f"An export may have {cap:,} rows. Narrow the query.")
        event.denied = _denials(found)
        return to_csv(found, request.principal.locale, request.principal.timezone)

    return request.step("export", work)


def _show(call: Call, arguments: dict[str, Any]) -> dict[str, Any]:
    call.show(fill(call.request, call.event, parse_plan(arguments)))
    # The same whatever was denied or missing.
    return {"shown": True}


SHOW = Tool(
    "show",
    "Shows the person real values: fields of records, pseudonyms, or a query's rows. You don't see them.",
    partial(deepcopy, PLAN_SCHEMA),
    _show,
    is_per_tenant=False,
)
