"""What the person does with an answer: picks a choice, exports a table, or asks what the model saw."""

from typing import Any

from underprompt.answer import Answer, CardPart, ChoicePart, Part, TablePart, parse_plan, to_csv
from underprompt.answer.defuse import without_tokens
from underprompt.answer.shown import DENIED, Cell, ShownCard
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal, unknown_token
from underprompt.core.results import to_json
from underprompt.core.tokens import TOKEN
from underprompt.gate.request import Request
from underprompt.gate.reveal.clearance import Clearance
from underprompt.gate.reveal.filling import DENIED_TABLE, Filling, denials, prepared_table
from underprompt.gate.reveal.part_ids import part_of
from underprompt.gate.reveal.shown_text import may_quote
from underprompt.masking.protect import Protector
from underprompt.policy.rulebook import RuledField
from underprompt.policy.treatment import Strategy
from underprompt.vault.vault import Entry, Sort


def _entry(request: Request, token: object, sort: Sort) -> Entry:
    """The token may come from a browser, and so be anything."""
    entries = request.vault.look_up([token]).get(token) if isinstance(token, str) else None
    if not entries or entries[0].sort != sort:
        raise unknown_token()
    return entries[0]


def choose(request: Request, event: AuditEvent, choice: str, position: int) -> str:
    part = part_of(request, choice)
    if not isinstance(part, ChoicePart):
        raise unknown_token()
    if type(position) is not int or not 1 <= position <= len(part.refs):
        raise Refusal("invalid_arguments", f"The position must be a whole number from 1 to {len(part.refs)}.")
    entry = _entry(request, ref := part.refs[position - 1], "ref")
    event.saw(entry.entity or "", [entry.key])
    return ref


def export(request: Request, event: AuditEvent, table: str, changes: dict[str, Any]) -> str:
    """`table` is a table's id, or a query's result token."""
    shown: Part | None = None if TOKEN.fullmatch(str(table)) else part_of(request, table)
    given = shown.model_dump() if shown else {"type": "table", "result": table}
    (part,) = parse_plan({"parts": [given | changes]}).parts
    if not isinstance(part, TablePart):
        raise unknown_token()
    entry, clearance = _entry(request, part.result, "result"), Clearance(request, event, "export")
    request.require("export")
    cap = request.services.catalog.limits.export_rows
    found = prepared_table(clearance, entry, part, None, cap)()
    if found is DENIED_TABLE:
        raise Refusal("forbidden", "That result is no longer available to this account.")
    if found.more:
        raise Refusal("too_large", f"An export may have {cap:,} rows. Narrow the query.")
    event.denied = denials([found])
    return to_csv(found, request.principal.locale, request.principal.timezone)


def model_card(request: Request, event: AuditEvent, ref: str) -> Answer:
    """What the person may see of a record, masked as it is for the model."""
    entry, principal = _entry(request, ref, "ref"), request.principal
    (card,) = Filling(Clearance(request, event, "reveal"), [CardPart(refs=(ref,))], {ref: [entry]}).read()
    assert isinstance(card, ShownCard)
    cells = dict(zip(card.fields, card.records[0], strict=True))
    fields = request.sight.fields(card.entity) if card.entity else {}
    values = {name: cell.value for name, cell in cells.items() if name in fields}
    seen = values and Protector(request.batch(), request.sight.sees, event).protect(values, card.entity)
    row = [_as_seen(cell, fields.get(name), seen.get(name), principal.locale) for name, cell in cells.items()]
    return Answer([ShownCard(card.entity, card.fields, [row])], "", principal.locale, principal.timezone)


def _as_seen(cell: Cell, field: RuledField | None, seen: object, locale: str) -> Cell:
    """With no field, the cell is another record, of which the model has only a ref."""
    if cell is DENIED:
        return cell
    if field is None or (field.treatment and field.treatment.strategy is not Strategy.MASK_PARTIAL):
        return Cell(None, hidden_from_model=True)
    if seen is None or not (field.treatment or may_quote(field)):
        return cell
    text = without_tokens(seen if isinstance(seen, str) else to_json(seen), locale)
    return Cell(text, hidden_from_model=seen != cell.value)
