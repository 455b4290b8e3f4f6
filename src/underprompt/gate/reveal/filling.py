"""Filling one tenant's parts of a plan, in one statement for each entity and one for each table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import orjson

from underprompt.answer.plan import CardPart, Part, TablePart, TextPart, ValuePart
from underprompt.answer.shown import (
    DENIED,
    Cells,
    Shown,
    ShownCard,
    ShownChoice,
    ShownTable,
    ShownText,
    ShownValue,
)
from underprompt.core.arguments import parse_arguments
from underprompt.core.errors import Refusal, Unavailable
from underprompt.core.normalise import fold
from underprompt.gate.reading.binding import bind
from underprompt.gate.reveal.cells import CellReader
from underprompt.gate.reveal.clearance import Clearance
from underprompt.gate.reveal.recipient import Recipient
from underprompt.gate.reveal.records import Records
from underprompt.policy.catalog import REF
from underprompt.query.guard import check_query
from underprompt.query.shape import Query
from underprompt.vault.vault import Entry

Held = Mapping[str, Sequence[Entry]]

# Its fields were never checked, so they aren't repeated to the person.
DENIED_TABLE = ShownTable([""], [Cells.all_denied(1)])


def tokens_of(part: Part) -> tuple[str, ...]:
    return () if isinstance(part, TextPart) else (part.result,) if isinstance(part, TablePart) else part.refs


def unfilled(part: Part) -> Shown:
    """The model's words, or "not available" for each value."""
    if isinstance(part, TextPart):
        return ShownText(part.text)
    if isinstance(part, TablePart):
        return DENIED_TABLE
    if isinstance(part, ValuePart):
        return ShownValue([[DENIED]])
    return (ShownCard if isinstance(part, CardPart) else ShownChoice)("", [""], [[DENIED]] * len(part.refs))


def denials(shown: Sequence[Shown]) -> int:
    records = (part.records for part in shown if not isinstance(part, ShownText | ShownTable))
    columns = (column for part in shown if isinstance(part, ShownTable) for column in part.columns)
    return sum(row.count(DENIED) for rows in records for row in rows) + sum(len(c.denied) for c in columns)


class Filling:
    """Making one checks the parts and reads no value, so its refusals are safe for the model. `read` refuses nothing."""

    def __init__(
        self, clearance: Clearance, parts: Iterable[Part], held: Held, recipient: Recipient | None = None
    ) -> None:
        self._clearance = clearance
        self._held = held
        self._recipient = recipient
        self._records = Records(clearance, recipient)
        self._makers = [self._prepared(part) for part in parts]

    def read(self) -> list[Shown]:
        self._records.read()
        shown = [make() for make in self._makers]
        self._clearance.event.denied += denials(shown)
        return shown

    def _prepared(self, part: Part) -> Callable[[], Shown]:
        if isinstance(part, TextPart):
            return partial(unfilled, part)
        firsts = [self._held[token][0] for token in tokens_of(part)]
        if fault := _fault(part, firsts):
            raise Refusal("invalid_plan", f"Invalid plan: {fault}.")
        if isinstance(part, TablePart):
            return prepared_table(self._clearance, firsts[0], part, self._recipient)
        sight, entity = self._clearance.request.sight, firsts[0].entity or ""
        if not isinstance(part, ValuePart) and not sight.sees(entity):
            return partial(unfilled, part)
        fields = part.fields or (sight.default_paths(entity) if isinstance(part, CardPart) else None) or [REF]
        rows = [
            self._records.record(first, fields)
            if first.sort == "ref"
            else self._records.pseudonym(token, self._held[token])
            for token, first in zip(part.refs, firsts, strict=True)
        ]
        if isinstance(part, ValuePart):
            return lambda: ShownValue([row() for row in rows])
        shape = ShownCard if isinstance(part, CardPart) else ShownChoice
        return lambda: shape(entity, fields, [row() for row in rows])


def _fault(part: Part, entries: list[Entry]) -> str | None:
    sorts = {entry.sort for entry in entries}
    if isinstance(part, TablePart):
        return None if sorts == {"result"} else "a table takes the result token of a query"
    if not isinstance(part, ValuePart):
        is_right = sorts == {"ref"} and len({entry.entity for entry in entries}) == 1
        return None if is_right else f"a {part.type} takes refs of one entity"
    if "result" in sorts:
        return "a result goes in a table part"
    if "pseudonym" in sorts and part.fields:
        return "a pseudonym has no fields, so give it a part of its own"
    return None


def prepared_table(
    clearance: Clearance, entry: Entry, part: TablePart, recipient: Recipient | None, limit: int | None = None
) -> Callable[[], ShownTable]:
    """Runs the query again, so its figures are the database's. With `limit`, from its first row."""
    request = clearance.request
    try:
        checked = check_query(parse_arguments(Query, orjson.loads(entry.held)), request.sight, request.zone)
    except Refusal:
        return lambda: DENIED_TABLE
    if limit:
        checked = replace(checked, limit=limit, offset=0)
    fields = part.fields or [name for name in checked.outputs if name != REF or len(checked.outputs) == 1]
    reader = CellReader(clearance, checked, recipient)
    for path in (*fields, *filter(None, [part.sort])):
        reader.want(path)

    def read() -> ShownTable:
        with suppress(Unavailable, Refusal):
            bind(request, checked)
            fetched, columns = reader.read()
            shown = [columns[path] for path in fields]
            if part.sort:
                order = _order(columns[part.sort].values, descending=part.dir == "desc")
                shown = [cells.in_order(order) for cells in shown]
            return ShownTable(fields, shown, fetched.more)
        return DENIED_TABLE

    return read


def _order(by: Sequence[object], *, descending: bool) -> list[int]:
    """Denied and empty cells come last, in the query's order, so the order tells nothing of them."""

    def key(row: int) -> Any:
        return fold(str(by[row])) if is_mixed or type(by[row]) in (str, list, dict) else by[row]

    # NaN is not equal to itself, and has no place in an order.
    valued = [row for row, value in enumerate(by) if value is not None and value == value]
    is_mixed = len({type(by[row]) for row in valued}) > 1
    return [*sorted(valued, key=key, reverse=descending), *sorted(set(range(len(by))) - set(valued))]
