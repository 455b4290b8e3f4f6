"""The cells of refs and pseudonyms, read in one statement for each entity."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from underprompt.answer import Cell
from underprompt.answer.defuse import printable, without_links
from underprompt.answer.shown import DENIED
from underprompt.core.audit import Key
from underprompt.core.errors import Refusal, Unavailable
from underprompt.core.kinds import Kind
from underprompt.core.tokens import prefix_of
from underprompt.core.words import Words
from underprompt.detect import plain_value
from underprompt.gate.reveal.cells import CellReader, Quote
from underprompt.gate.reveal.clearance import NO_RECORD, Clearance
from underprompt.gate.reveal.pseudonyms import by_keys, is_one_off, still_held
from underprompt.gate.reveal.recipient import Recipient
from underprompt.gate.reveal.shown_text import denied_kinds
from underprompt.masking.echoes import OWN_WORDS
from underprompt.policy.catalog import FieldType
from underprompt.policy.rulebook import RuledField
from underprompt.policy.treatment import PSEUDONYMIZE
from underprompt.query.checked import CheckedQuery, Column
from underprompt.vault.vault import Entry

# Gives a record's cells, once they are read.
Row = Callable[[], list[Cell]]


class Records:
    """Ask for each record and pseudonym, then `read`, then call what you were given."""

    def __init__(self, clearance: Clearance, recipient: Recipient | None = None) -> None:
        self._clearance = clearance
        self._request = clearance.request
        self._recipient = recipient
        self._readers: dict[str, tuple[CheckedQuery, CellReader]] = {}
        self._cells: dict[tuple[str | None, Key | None, str | Quote], Cell] = {}

    def record(self, entry: Entry, paths: Sequence[str]) -> Row:
        if reader := self._reader(entry):
            for path in paths:
                reader.want(path)
        return lambda: [self._cells.get((entry.entity, entry.key, path), DENIED) for path in paths]

    def pseudonym(self, token: str, entries: Sequence[Entry]) -> Row:
        """One origin must still be allowed, and still hold the value."""
        for entry in entries:
            if (quote := self._quote(token, entry)) and (reader := self._reader(entry)):
                reader.want_quote(quote)

        def row() -> list[Cell]:
            for _, value in self._values(token, entries):
                self._clearance.hidden.append(([value], Kind(prefix_of(token)), PSEUDONYMIZE))
                return [Cell(value, hidden_from_model=True)]
            return [DENIED]

        return row

    def owners(self, token: str, entries: Sequence[Entry]) -> Recipient:
        """The records that have the value as a field of their own. A note that quotes an address doesn't own it."""
        found = [
            (entry.entity, entry.key)
            for entry, _ in self._values(token, entries)
            if entry.key and (quote := self._quote(token, entry)) and quote.kind is None
        ]
        entity = found[0][0] if found else None
        return Recipient(entity, [key for each, key in found if each == entity])

    def read(self) -> None:
        for entity, (checked, reader) in self._readers.items():
            with suppress(Unavailable, Refusal):
                fetched, columns = reader.read()
                keys = fetched.columns[Column(checked.root)]
                for name, cells in columns.items():
                    self._cells.update(zip([(entity, key, name) for key in keys], cells, strict=True))

    def _reader(self, entry: Entry) -> CellReader | None:
        entity = entry.entity
        if not (entity and entry.key and self._request.sight.sees(entity)):
            return None
        if entity not in self._readers:
            checked = by_keys(self._request.sight.source(entity), [])
            self._readers[entity] = checked, CellReader(self._clearance, checked, self._recipient)
        checked, reader = self._readers[entity]
        checked.root.conditions[0].values.append(entry.key)
        return reader

    def _quote(self, token: str, entry: Entry) -> Quote | None:
        """The listed field that held the value, if the person's roles let it out of there."""
        if not (entry.entity and entry.field and self._request.sight.sees(entry.entity)):
            return None
        fields, kind = self._clearance.sight.fields(entry.entity), Kind(prefix_of(token))
        if field := fields.get(entry.field):
            return Quote(field, None if field.treatment and field.kind is kind else kind)
        root = fields.get(entry.field.partition(".")[0])
        rules = self._request.access.revealable_rows(entry.entity, entry.field, kind)
        return Quote(root, kind) if root and rules == self._clearance.rows(root) else None

    def _values(self, token: str, entries: Sequence[Entry]) -> Iterator[tuple[Entry, str]]:
        for entry in entries:
            quote = self._quote(token, entry)
            if is_one_off(entry):
                if self._may_show_anyones(holds := (entry.field or "").split()):
                    yield entry, without_links(printable(entry.held)) if OWN_WORDS in holds else entry.held
            elif entry.key is None:
                if self._may_show_loose(Kind(prefix_of(token)), entry, quote):
                    yield entry, entry.held
            elif quote and (value := self._quoted(token, entry, quote)) is not None:
                yield entry, value

    def _quoted(self, token: str, entry: Entry, quote: Quote) -> str | None:
        """The value as its record has it now."""
        if not isinstance(text := self._cells.get((entry.entity, entry.key, quote), DENIED).value, str):
            return None
        if quote.kind is None and quote.field.spec.type is not FieldType.JSON:
            entry = replace(entry, held=None)
        if isinstance(entry.held, str) and not _occurs(entry.held, text):
            return None
        return still_held(self._request, token, entry, text)

    def _may_show_anyones(self, kinds: Iterable[str]) -> bool:
        return not self._recipient and denied_kinds(self._clearance, self._refused_loose).isdisjoint(kinds)

    def _may_show_loose(self, kind: Kind, entry: Entry, quote: Quote | None) -> bool:
        """A value of no known record: the person's own words, the host's data, or a row with no key."""
        if not self._may_show_anyones([kind]):
            return False
        if entry.entity is None:
            return True
        if not quote or self._clearance.rows(quote.field) != self._request.access.readable_rows(entry.entity):
            return False
        return not self._clearance.refused([(quote.field, NO_RECORD)])

    @cached_property
    def _refused_loose(self) -> list[RuledField]:
        return [
            field for field, _ in self._clearance.refused((f, NO_RECORD) for f in self._clearance.quotable)
        ]


def _occurs(value: str, text: str) -> bool:
    """Whether the field's text still holds every word of a value that was found inside it."""
    letters = Words(plain_value(text)).letters
    return all(word in letters for word in Words(value).words)
