"""Fields for the person: authorised again, read fresh as the revealer, and made into cells."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, cast

from underprompt.answer.shown import DENIED, Cell, Cells
from underprompt.core.audit import Key
from underprompt.core.errors import Refusal
from underprompt.core.kinds import Kind
from underprompt.gate.reveal.clearance import NO_RECORD, Clearance, Record
from underprompt.gate.reveal.recipient import OwnRecords, Recipient
from underprompt.gate.reveal.shown_text import denied_kinds, masked, may_quote
from underprompt.policy.rulebook import RuledField
from underprompt.postgres.reads import Fetched
from underprompt.query.checked import Admitted, CheckedQuery, Column, Measure, Output, Source
from underprompt.query.paths import Paths


class Quote(NamedTuple):
    """A field as PostgreSQL prints it, to find a pseudonym's value in. `kind` is None if that is the whole field."""

    field: RuledField
    kind: Kind | None


class _Value(NamedTuple):
    """An output that the roles reveal, of every row or of those that are `admitted`."""

    output: Column | Measure
    # What the output is a value of. None for a count of rows.
    column: Column | None
    admitted: Admitted | None = None
    currency: Column | None = None
    quoted: Kind | None = None


class CellReader:
    """Collects the fields wanted of one query's rows, then reads them all in one statement."""

    def __init__(self, clearance: Clearance, checked: CheckedQuery, recipient: Recipient | None) -> None:
        self._clearance = clearance
        self._checked = checked
        self._sight = clearance.sight
        self._paths = Paths(self._sight, checked.root)
        self._own = None if recipient is None else OwnRecords(self._paths, recipient)
        # A record is shown by its name, so one path may take several values. None is a denied one.
        self._wanted: dict[str | Quote, list[_Value | None]] = {}

    def want(self, path: str) -> None:
        """Raises `invalid_plan` for what the catalog alone shows to be wrong, so the model may hear it."""
        checked = self._checked
        try:
            output = checked.outputs.get(path) or self._paths.column(path, "A field of the plan")
        except Refusal as refusal:
            raise Refusal("invalid_plan", refusal.message) from None
        if isinstance(output, Column) and not checked.is_one_per_row(output):
            names = ", ".join(checked.outputs)
            raise Refusal(
                "invalid_plan", f"A table's fields are its result's, or those of a grouped record: {names}."
            )
        if isinstance(output, Column) and output.as_text and output not in checked.groups:
            output = Column(output.source, output.field, output.bucket)
        outputs: Sequence[Column | Measure] = [output]
        if isinstance(output, Column) and not output.field:
            outputs = self._title(output.source, path)
        self._wanted[path] = [self._authorised(each) for each in outputs]

    def want_quote(self, quote: Quote) -> None:
        value = self._authorised(Column(self._checked.root, quote.field, as_text=True))
        self._wanted[quote] = [value and value._replace(quoted=quote.kind)]

    def read(self) -> tuple[Fetched, dict[str | Quote, Cells]]:
        checked, clearance = self._checked, self._clearance
        if self._own is not None and not self._own:
            raise Refusal("forbidden", "These records aren't the recipient's.")
        values = [value for each in self._wanted.values() for value in each if value]
        sources = dict.fromkeys([checked.root, *(value.column.source for value in values if value.column)])
        records = {each: self._attributes(each) for each in sources if checked.is_one_per_row(Column(each))}
        keys = [Column(source) for source in records if self._sight.has_refs(source.entity)]
        outputs: list[Output] = [
            *(each for value in values for each in (value.output, value.admitted, value.currency) if each),
            *keys,
            *(column for attributes in records.values() for column in attributes.values()),
        ]
        # A query needs a column, even if every field is denied.
        fetched = clearance.request.reads("revealer").fetch(checked, outputs or [Admitted(checked.root, ())])
        for key in keys:
            clearance.event.saw(key.source.entity, fetched.columns[key])
        refused = self._refused(values, records, fetched) if clearance.authorizer else {}
        return fetched, {
            name: _joined([self._cells(value, fetched, refused) for value in each], fetched.length)
            for name, each in self._wanted.items()
        }

    def _title(self, source: Source, path: str) -> list[Column]:
        """What stands for a record: its key if that was asked for by name, or else what a person calls it."""
        key = self._sight.fields(source.entity).get(path.rpartition(".")[2])
        is_key = key and key.name in self._sight.catalog.entities[source.entity].key
        fields = [key] if key and is_key else self._sight.title_fields(source.entity)
        return [Column(source, field) for field in fields]

    def _authorised(self, output: Column | Measure) -> _Value | None:
        column = output.column if isinstance(output, Measure) else output
        if column and self._own and not self._own.include(column):
            return None
        if column is None or column.field is None:
            return _Value(output, None)
        rules = self._clearance.rows(column.field)
        admitted = None if rules == column.source.rows else Admitted(column.source, rules)
        # A figure or a group can't be split by which of its rows another role reveals.
        if not rules or (admitted and (isinstance(output, Measure) or column in self._checked.groups)):
            return None
        return _Value(output, column, admitted, None if _is_count(output) else self._currency(column))

    def _currency(self, column: Column) -> Column | None:
        money = column.field and column.field.spec.money
        path = money and money.currency_field
        currency = self._beside(column.source, path) if path else None
        return currency if currency and self._checked.is_one_per_row(currency) else None

    def _beside(self, source: Source, path: str) -> Column | None:
        try:
            return self._paths.column(path, "", start=source)
        except Refusal:
            return None

    def _attributes(self, source: Source) -> dict[str, Column]:
        authorizer = self._clearance.authorizer
        paths = authorizer.attributes.get(source.entity, ()) if authorizer else ()
        return {path: column for path in paths if (column := self._beside(source, path))}

    def _refused(
        self, values: list[_Value], attributes: dict[Source, dict[str, Column]], fetched: Fetched
    ) -> dict[_Value, list[frozenset[RuledField]]]:
        """For each row of each value, the fields that it shows or may quote which the authorizer refuses."""
        records = {source: list(_records(source, each, fetched)) for source, each in attributes.items()}
        asked: dict[_Value, list[list[tuple[RuledField, Record]]]] = {}
        for value in values:
            if value.column and (own := value.column.field):
                fields = self._clearance.made_from(own) + self._quotable(own) * (not _is_count(value.output))
                asked[value] = [
                    [(field, record if field.entity == own.entity else NO_RECORD) for field in fields]
                    for record in records.get(value.column.source) or [NO_RECORD] * fetched.length
                ]
        refused = self._clearance.refused(pair for rows in asked.values() for row in rows for pair in row)
        return {
            value: [
                frozenset(field for field, record in row if (field, record.identity) in refused)
                for row in rows
            ]
            for value, rows in asked.items()
        }

    def _quotable(self, field: RuledField) -> list[RuledField]:
        """The fields whose values its text may hold, and the listed paths inside it."""
        if not may_quote(field):
            return []
        fields = self._sight.fields(field.entity).values()
        return self._clearance.quotable + [each for each in fields if each.name.startswith(f"{field.name}.")]

    def _cells(
        self, value: _Value | None, fetched: Fetched, refused: dict[_Value, list[frozenset[RuledField]]]
    ) -> Cells:
        if value is None:
            return Cells.all_denied(fetched.length)
        found = fetched.columns[value.output]
        codes = fetched.columns[value.currency] if value.currency else None
        refusals = set(refused.get(value, ()))
        if len(refusals) <= 1:
            cells = self._made(value, found, codes, next(iter(refusals), ()))
        else:
            # Rows with the same refusals are masked together.
            made: dict[int, Cell] = {}
            for fields in refusals:
                rows = [row for row, each in enumerate(refused[value]) if each == fields]
                some = [found[row] for row in rows], codes and [codes[row] for row in rows]
                made.update(zip(rows, self._made(value, *some, fields), strict=True))
            cells = Cells.of([made[row] for row in range(fetched.length)])
        if value.admitted:
            return cells.denying(row for row, ok in enumerate(fetched.columns[value.admitted]) if not ok)
        return cells

    def _made(
        self,
        value: _Value,
        found: Sequence[object],
        codes: Sequence[str] | None,
        refused: Collection[RuledField],
    ) -> Cells:
        clearance, field = self._clearance, value.column and value.column.field
        if field and refused and any(each in refused for each in clearance.made_from(field)):
            return Cells.all_denied(len(found))
        if value.quoted and value.quoted in denied_kinds(clearance, refused):
            return Cells.all_denied(len(found))
        if not field or _is_count(value.output):
            return Cells(found)
        if may_quote(field) and not (value.column and value.column.as_text):
            found = masked(clearance, field, found, refused)
        if field.treatment and clearance.operation == "act":
            clearance.hidden.append(([str(each) for each in found if each], field.kind, field.treatment))
        money = field.spec.money
        return Cells(found, codes or (money and [money.currency] * len(found)), bool(field.treatment))


def _is_count(output: Column | Measure) -> bool:
    return isinstance(output, Measure) and output.fn.startswith("count")


def _records(source: Source, attributes: dict[str, Column], fetched: Fetched) -> Iterator[Record]:
    keys = fetched.columns.get(Column(source)) or [None] * fetched.length
    for row, key in enumerate(keys):
        values = {path: fetched.columns[column][row] for path, column in attributes.items()}
        plain = {
            path: ",".join(cast(Key, each)) if type(each) is tuple else each for path, each in values.items()
        }
        yield Record(key or (source, row), key and ",".join(key), plain)


def _joined(parts: list[Cells], length: int) -> Cells:
    if len(parts) <= 1:
        return parts[0] if parts else Cells.all_denied(length)
    return Cells.of([_as_one(cells) for cells in zip(*parts, strict=True)])


def _as_one(cells: Sequence[Cell]) -> Cell:
    if not any(cell.available for cell in cells):
        return DENIED
    text = " ".join([str(cell.value) for cell in cells if cell.value is not None])
    return Cell(text or None, hidden_from_model=any(cell.hidden_from_model for cell in cells))
