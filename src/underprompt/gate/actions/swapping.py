"""An action's tokens: checked against its markers when it is proposed, and swapped when it is shown or run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from underprompt.answer import Answer, Cell, ChoicePart, Plan, Shown, ShownCard, parse_plan
from underprompt.answer.defuse import holds_token, printable
from underprompt.answer.shown import DENIED
from underprompt.core.errors import Refusal, unknown_token
from underprompt.core.tokens import TOKEN, prefix_of
from underprompt.gate.actions.action import Action
from underprompt.gate.actions.markers import Draft, Marker, Ref, Token
from underprompt.gate.history.texts import strings_in
from underprompt.gate.request import Request
from underprompt.gate.reveal.clearance import Clearance, Hidden
from underprompt.gate.reveal.filling import Filling, Held, denials, tokens_of
from underprompt.gate.reveal.pseudonyms import for_action, is_one_off
from underprompt.gate.reveal.recipient import Recipient, is_nobodys
from underprompt.gate.reveal.records import Records
from underprompt.policy.catalog import REF
from underprompt.vault.vault import Entry


class Swapped(NamedTuple):
    # Each argument as the person reads it.
    shown: dict[str, Cell]
    # What the function gets for the arguments that have a marker. None if anything was denied, missing or empty.
    values: dict[str, Any] | None
    hidden: Sequence[Hidden] = ()

    def __repr__(self) -> str:
        return "<swapped arguments>"


def _listed(value: Any) -> list[Any]:
    return [] if value is None else cast(list[Any], value) if isinstance(value, list) else [value]


def _plan(parts: Any) -> Plan:
    plan = parse_plan({"parts": parts})
    if any(isinstance(part, ChoicePart) for part in plan.parts):
        raise Refusal("invalid_plan", "Invalid plan: a message can't hold a choice.")
    return plan


def held_tokens(request: Request, action: Action, arguments: Mapping[str, Any]) -> Held:
    """The entries of every token in the arguments. Its refusals depend on nothing hidden."""
    tokens = {name: _tokens_in(name, action.markers.get(name), value) for name, value in arguments.items()}
    wanted = {token for each in tokens.values() for token in each}
    held = request.look_up(wanted)
    if len(held) < len(wanted):
        raise unknown_token()
    for name, marker in action.markers.items():
        if not isinstance(marker, Draft):
            for token in tokens[name]:
                _check_accepted(action, name, marker, token, held[token][0])
    # A table runs its query again, and that may be filtered by tokens.
    queries = [entries[0].held for entries in held.values() if entries[0].sort == "result"]
    return held | request.look_up({found[0] for query in queries for found in TOKEN.finditer(query)})


def _tokens_in(name: str, marker: Marker | None, value: Any) -> list[str]:
    if isinstance(marker, Draft):
        return [] if value is None else [token for part in _plan(value).parts for token in tokens_of(part)]
    if marker:
        if not all(map(TOKEN.fullmatch, _listed(value))):
            raise _not_accepted(name, marker)
        return _listed(value)
    if any(map(holds_token, strings_in(value))):
        raise Refusal("invalid_arguments", f"{name} takes no token. Write it in plain words.")
    # The person must be able to read all that they approve.
    if any(printable(text) != text.replace("\r\n", "\n") for text in strings_in(value)):
        raise Refusal("invalid_arguments", f"{name} holds an invisible character. Remove it.")
    return []


def _check_accepted(action: Action, name: str, marker: Token | Ref, token: str, entry: Entry) -> None:
    if isinstance(marker, Ref):
        if (entry.sort, entry.entity) != ("ref", marker.entity):
            raise _not_accepted(name, marker)
    elif is_one_off(entry):
        # What it holds is for `swap` to find, where the model hears nothing.
        if not action.takes_one_offs:
            raise Refusal(
                "invalid_arguments", f"{name} can't take that token. Get a pseudonym from query or read."
            )
    elif entry.sort != "pseudonym" or prefix_of(token) not in marker.kinds:
        raise _not_accepted(name, marker)


def _not_accepted(name: str, marker: Token | Ref) -> Refusal:
    wanted = (
        f"{' or '.join(marker.kinds)} pseudonyms" if isinstance(marker, Token) else f"refs of {marker.entity}"
    )
    return Refusal("invalid_arguments", f"{name} takes {wanted} only. Copy one from a result.")


def check_drafts(
    clearance: Clearance, markers: Mapping[str, Marker], arguments: Mapping[str, Any], held: Held
) -> None:
    for name, marker in markers.items():
        if isinstance(marker, Draft) and arguments[name] is not None:
            Filling(clearance, _plan(arguments[name]).parts, held)


def swap(
    clearance: Clearance, markers: Mapping[str, Marker], arguments: Mapping[str, Any], held: Held
) -> Swapped:
    """Authorises each origin, and reads it fresh."""
    rows, recipients = _read(clearance, markers, arguments, held)
    shown = {name: Cell(value) for name, value in arguments.items()}
    values: dict[str, Any] = {}
    can_run = True
    for name, marker in markers.items():
        if (given := arguments[name]) is None:
            continue
        if isinstance(marker, Draft):
            values[name], denied = _drafted(clearance, given, held, recipients[marker.recipient])
            shown[name], can_run = Cell(values[name].text), can_run and not denied
            continue
        cells, is_key = rows[name], isinstance(marker, Ref) and not marker.field
        texts = [cell.value for cell in cells]
        found = [_key(held[token][0]) for token in _listed(given)] if is_key else texts
        if isinstance(given, list):
            values[name], shown[name] = found, Cell(texts)
        else:
            values[name], shown[name] = found[0], Cell(texts[0], cells[0].currency)
        if denied := cells.count(DENIED):
            clearance.event.denied += denied
            shown[name] = DENIED
        can_run = can_run and not (denied or None in found or "" in found)
    return Swapped(shown, values if can_run else None, clearance.hidden)


def _read(
    clearance: Clearance, markers: Mapping[str, Marker], arguments: Mapping[str, Any], held: Held
) -> tuple[dict[str, list[Cell]], dict[str, Recipient]]:
    """The cells of each `Token` and `Ref`, and the drafts' recipients. What goes along must be a recipient's own."""
    drafts = [marker for marker in markers.values() if isinstance(marker, Draft)]
    others = {name: marker for name, marker in markers.items() if not isinstance(marker, Draft)}
    rows = _rows(records := Records(clearance), others, arguments, held)
    recipients = {draft.recipient: _recipient(records, arguments[draft.recipient], held) for draft in drafts}
    free = {name for draft in drafts for name in (draft.recipient, *draft.exempt)}
    limited = {
        name: marker
        for name, marker in others.items()
        if drafts and name not in free and not _is_nobodys(clearance, marker, recipients.values())
    }
    own = [_rows(Records(clearance, each), limited, arguments, held) for each in recipients.values()]
    for name in limited:
        rows[name] = [
            cell if any(each[name][at] is not DENIED for each in own) else DENIED
            for at, cell in enumerate(rows[name])
        ]
    return rows, recipients


def _rows(
    records: Records, markers: Mapping[str, Token | Ref], arguments: Mapping[str, Any], held: Held
) -> dict[str, list[Cell]]:
    rows = {
        name: [
            records.pseudonym(token, for_action(held[token], marker.kinds))
            if isinstance(marker, Token)
            else records.record(held[token][0], [marker.field or REF])
            for token in _listed(arguments[name])
        ]
        for name, marker in markers.items()
    }
    records.read()
    return {name: [row()[0] for row in each] for name, each in rows.items()}


def _recipient(records: Records, token: str, held: Held) -> Recipient:
    first = held[token][0]
    if first.sort == "ref" and first.key:
        return Recipient(first.entity, [first.key])
    return records.owners(token, held[token])


def _is_nobodys(clearance: Clearance, marker: Token | Ref, recipients: Iterable[Recipient]) -> bool:
    return isinstance(marker, Ref) and all(
        is_nobodys(clearance.sight, marker.entity, each.entity) for each in recipients
    )


def _key(entry: Entry) -> Any:
    return entry.key[0] if entry.key and len(entry.key) == 1 else entry.key


def _drafted(clearance: Clearance, parts: Any, held: Held, recipient: Recipient) -> tuple[Answer, int]:
    shown = [_for_recipient(part) for part in Filling(clearance, _plan(parts).parts, held, recipient).read()]
    principal = clearance.request.principal
    return Answer(shown, "", principal.locale, principal.timezone), denials(shown)


def _for_recipient(part: Shown) -> Shown:
    """With no "Hidden from the assistant", which is for the person."""
    if not isinstance(part, ShownCard):
        return part
    plain = [
        [cell if cell is DENIED else Cell(cell.value, cell.currency) for cell in row] for row in part.records
    ]
    return replace(part, records=plain)
