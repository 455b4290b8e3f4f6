"""An answer as blocks of finished text, ready for any medium to escape and arrange."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import TypeAlias

from underprompt.answer.defuse import (
    SLOT,
    could_link,
    plain_prose,
    without_links,
    without_markup,
    without_tokens,
)
from underprompt.answer.shown import Cell, Shown, ShownCard, ShownChoice, ShownTable, ShownText, ShownValue
from underprompt.answer.values import Wording, is_number, label
from underprompt.core.messages import message

NOTHING = "—"

_WORD = re.compile(r"\S+")
_OPENING = "([\"'“‘«¿¡*_"
_CLOSING = ")]\"'”’».,;:!?*_"


@dataclass(slots=True, repr=False)
class Prose:
    """The model's defused Markdown, with a `SLOT` for each value."""

    source: str
    values: list[str]


@dataclass(slots=True, repr=False)
class Entry:
    field: str
    label: str
    text: str
    available: bool
    # "Hidden from the assistant", or empty.
    note: str


@dataclass(slots=True, repr=False)
class Card:
    entity: str
    title: str
    entries: list[Entry]


@dataclass(slots=True, repr=False)
class Table:
    fields: Sequence[str]
    labels: list[str]
    numeric: list[bool]
    columns: list[list[str]]
    more: bool
    # Says that there are no rows or more of them, or is empty.
    note: str
    id: str

    @property
    def rows(self) -> Iterator[tuple[str, ...]]:
        return zip(*self.columns, strict=True)


@dataclass(slots=True, repr=False)
class Choice:
    entity: str
    id: str
    question: str
    options: list[str]


Block: TypeAlias = Prose | Card | Table | Choice


def lay_out(parts: Sequence[Shown], wording: Wording) -> list[Block]:
    blocks: list[Block] = []
    for inline, group in groupby(parts, lambda part: isinstance(part, ShownText | ShownValue)):
        run = list(group)
        if inline:
            prose = _prose(run, wording)
            blocks += [prose] if prose.source.strip() else []
            continue
        for part in run:
            if isinstance(part, ShownCard):
                blocks += _cards(part, wording)
            elif isinstance(part, ShownTable):
                blocks.append(_table(part, wording))
            elif isinstance(part, ShownChoice):
                options = [_record(record, " · ", wording) for record in part.records]
                blocks.append(Choice(part.entity, part.id, message("choose", wording.locale), options))
    return blocks


def _record(cells: Sequence[Cell], separator: str, wording: Wording) -> str:
    """Neighbours that are all unavailable say so once."""
    texts: list[str] = []
    for available, run in groupby(cells, lambda cell: cell.available):
        texts += map(wording.cell, islice(run, None if available else 1))
    return separator.join(filter(None, texts)) or NOTHING


def _prose(parts: Iterable[Shown], wording: Wording) -> Prose:
    """Parts are joined before they are defused, since a link or its markup may be split over several."""
    pieces: list[str] = []
    values: list[str] = []
    for part in parts:
        if isinstance(part, ShownText):
            pieces.append(plain_prose(part.text))
        elif isinstance(part, ShownValue):
            pieces.append(SLOT)
            values.append(", ".join(_record(record, " ", wording) for record in part.records) or NOTHING)
    source = without_links(without_tokens("".join(pieces), wording.locale))
    upcoming = iter(values)
    return Prose(_WORD.sub(lambda word: _set_apart(word[0], upcoming), source) if values else source, values)


def _set_apart(word: str, upcoming: Iterator[str]) -> str:
    """Put spaces where a value would join its neighbours in an address, and so carry them off in a link."""
    if SLOT not in word:
        return word
    before, *afters = word.split(SLOT)
    joined = without_markup(before) + "".join(next(upcoming) + without_markup(after) for after in afters)
    if not could_link(joined):
        return before + SLOT + SLOT.join([*(after or " " for after in afters[:-1]), afters[-1]])
    spaced = [before + " " * bool(before.strip(_OPENING))]
    spaced += (" " * bool(after.strip(_CLOSING)) + after + " " for after in afters)
    return SLOT.join(spaced)[:-1]


def _cards(card: ShownCard, wording: Wording) -> Iterator[Card]:
    hidden = message("hidden_from_assistant", wording.locale)
    labels = [label(field) for field in card.fields]
    for record in card.records:
        entries = [
            Entry(field, name, wording.cell(cell) or NOTHING, cell.available, hidden * cell.hidden_from_model)
            for field, name, cell in zip(card.fields, labels, record, strict=True)
        ]
        yield Card(card.entity, label(card.entity), entries)


def _table(table: ShownTable, wording: Wording) -> Table:
    columns = list(map(wording.column, table.columns))
    firsts = (next((value for value in each.values if value is not None), None) for each in table.columns)
    count, note = len(columns[0]) if columns else 0, ""
    if table.more or not count:
        note = message("more_rows" if count else "no_rows", wording.locale, count=count)
    labels, numeric = list(map(label, table.fields)), list(map(is_number, firsts))
    return Table(table.fields, labels, numeric, columns, table.more, note, table.id)
