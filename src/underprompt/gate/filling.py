"""Filling one tenant's part of a plan, in one statement for each entity and one for each table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import orjson

from underprompt.answer import Cell, ShownTable, TablePart
from underprompt.core.arguments import parse_arguments
from underprompt.core.audit import AuditEvent, Key
from underprompt.core.errors import Refusal, Unavailable
from underprompt.core.kinds import Kind
from underprompt.core.normalise import fold
from underprompt.core.tokens import prefix_of
from underprompt.core.words import Words
from underprompt.detect import plain_value
from underprompt.gate.binding import bind
from underprompt.gate.cells import DENIED, CellReader
from underprompt.gate.pseudonyms import by_keys, still_held
from underprompt.gate.request import Request
from underprompt.policy.catalog import REF
from underprompt.query.checked import Column
from underprompt.query.guard import check_query
from underprompt.query.shape import Query
from underprompt.vault.vault import Entry

# Its fields were never checked, so they aren't repeated to the person.
DENIED_TABLE = ShownTable([""], [[DENIED]])


class Records:
    """Ask for refs and pseudonyms with `want_…`, then `read`, then take the cells."""

    def __init__(self, request: Request, event: AuditEvent) -> None:
        self._request = request
        self._event = event
        self._readers: dict[str, tuple[CellReader, list[Key], Column]] = {}
        self._cells: dict[tuple[str, Key | None, str | Column], Cell] = {}
        self._texts: dict[tuple[str | None, str | None], Column] = {}

    def _reader(self, entity: str, key: Key) -> CellReader:
        if entity not in self._readers:
            root = self._request.sight.source(entity)
            checked = by_keys(root, [])
            self._readers[entity] = (
                CellReader(self._request, self._event, checked),
                root.conditions[0].values,
                Column(root),
            )
        reader, keys, _ = self._readers[entity]
        keys.append(key)
        return reader

    def want_record(self, entry: Entry, paths: Sequence[str]) -> None:
        if entry.entity and entry.key and self._request.sight.sees(entry.entity):
            reader = self._reader(entry.entity, entry.key)
            for path in paths:
                reader.want(path)

    def want_pseudonym(self, entries: Sequence[Entry]) -> None:
        sight = self._request.sight
        for entry in entries:
            if entry.entity and entry.key and entry.field and sight.sees(entry.entity):
                fields = sight.rulebook.fields(entry.entity)
                if field := fields.get(entry.field) or fields.get(entry.field.partition(".")[0]):
                    self._texts[entry.entity, entry.field] = self._reader(entry.entity, entry.key).want_text(
                        field
                    )

    def read(self) -> None:
        for entity, (reader, _, key_column) in self._readers.items():
            try:
                fetched, columns = reader.read()
            except (Unavailable, Refusal):
                continue
            for name, cells in columns.items():
                self._cells.update(
                    zip([(entity, key, name) for key in fetched.columns[key_column]], cells, strict=True)
                )

    def record(self, entry: Entry, paths: Sequence[str]) -> list[Cell]:
        return [self._cells.get((entry.entity or "", entry.key, path), DENIED) for path in paths]

    def pseudonym(self, token: str, entries: Sequence[Entry]) -> Cell:
        """One origin must still be allowed, and still hold the value."""
        for entry in entries:
            if (value := self._allowed_value(token, entry)) is not None:
                return Cell(value, hidden_from_model=True)
        return DENIED

    def _allowed_value(self, token: str, entry: Entry) -> str | None:
        request, kind = self._request, Kind(prefix_of(token))
        is_whole_field = entry.held is None
        if not is_whole_field and not request.access.may_be_shown(kind):
            return None
        if entry.entity is None or entry.field is None:
            return entry.held
        if not request.sight.sees(entry.entity) or not request.access.revealable_rows(
            entry.entity, entry.field, kind
        ):
            return None
        if entry.key is None:
            rules = request.access.revealable_rows(entry.entity, entry.field, kind)
            return entry.held if rules == request.access.readable_rows(entry.entity) else None
        cell = self._cells.get(
            (entry.entity, entry.key, self._texts.get((entry.entity, entry.field), "")), DENIED
        )
        text = cell.value if isinstance(cell.value, str) else ""
        if not cell.available or (isinstance(entry.held, str) and not _occurs(entry.held, text)):
            return None
        return still_held(request, token, entry, text)


def _occurs(value: str, text: str) -> bool:
    """Whether the field's text still holds every word of a value that was found inside it."""
    letters = Words(plain_value(text)).letters
    return all(word in letters for word in Words(value).words)


def table(
    request: Request, event: AuditEvent, entry: Entry, part: TablePart, *, limit: int | None = None
) -> ShownTable:
    """Runs the query again, so its figures are the database's. With `limit`, from its first row."""
    query = parse_arguments(Query, orjson.loads(entry.held))
    try:
        checked = check_query(query, request.sight, request.zone)
        bind(request, checked)
    except (Unavailable, Refusal):
        return DENIED_TABLE
    if limit:
        checked = replace(checked, limit=limit, offset=0)
    fields = list(part.fields) or [
        name for name in checked.outputs if name != REF or len(checked.outputs) == 1
    ]
    reader = CellReader(request, event, checked)
    for path in (*fields, *filter(None, [part.sort])):
        reader.want(path)
    try:
        fetched, columns = reader.read()
    except (Unavailable, Refusal):
        return DENIED_TABLE
    rows = list(zip(*(columns[path] for path in fields), strict=True))
    if part.sort:
        rows = _sorted(rows, columns[part.sort], descending=part.dir == "desc")
    return ShownTable(fields, rows, fetched.more)


def _sorted(rows: list[tuple[Cell, ...]], by: list[Cell], *, descending: bool) -> list[tuple[Cell, ...]]:
    """Denied and empty cells come last, in the query's order, so the order tells nothing of them."""

    def key(position: int) -> Any:
        value = by[position].value
        return fold(str(value)) if is_mixed or type(value) in (str, list, dict) else value

    valued = [position for position, cell in enumerate(by) if cell.value is not None]
    is_mixed = len({type(by[position].value) for position in valued}) > 1
    order = sorted(valued, key=key, reverse=descending) + [
        i for i, cell in enumerate(by) if cell.value is None
    ]
    return [rows[position] for position in order]
