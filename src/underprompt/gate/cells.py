"""Fields for the person: authorised again, read fresh as the revealer, and made into cells."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from underprompt.answer import Cell
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal
from underprompt.core.kinds import Kind
from underprompt.gate.request import Request
from underprompt.masking.shown import ShownTextMasker
from underprompt.policy.catalog import STRINGS, FieldType
from underprompt.policy.rulebook import RuledField
from underprompt.postgres.reads import Fetched
from underprompt.query.checked import Admitted, CheckedQuery, Column, Measure, Output, Source
from underprompt.query.sight import Paths, Sight

DENIED = Cell(None, available=False)


class PersonSight(Sight):
    """For checking a plan's names. What the person may not read is a denied cell, and not a bad plan."""

    def sees(self, entity: str) -> bool:
        return entity in self.catalog.entities and entity not in self.rulebook.excluded

    def fields(self, entity: str) -> dict[str, RuledField]:
        return self.rulebook.fields(entity)


class _Value(NamedTuple):
    output: Column | Measure
    admitted: Admitted | None
    currency: Column | None


class CellReader:
    """Collects the fields wanted of one query's rows, then reads them all in one statement."""

    def __init__(self, request: Request, event: AuditEvent, checked: CheckedQuery) -> None:
        self._request = request
        self._event = event
        self._checked = checked
        self.sight = PersonSight(request.sight.rulebook, request.access)
        self._paths = Paths(self.sight, checked.root)
        # A record is shown by its name, so one path may take several values. None is a denied one.
        self._wanted: dict[str | Column, list[_Value | None]] = {}

    def want(self, path: str) -> None:
        checked = self._checked
        output = checked.outputs.get(path) if checked.is_grouped else None
        try:
            output = output or self._paths.column(path, "A field of the plan")
        except Refusal as refusal:
            raise Refusal("invalid_plan", refusal.message) from None
        if isinstance(output, Column) and not self._is_one_per_row(output):
            names = ", ".join(checked.outputs)
            raise Refusal(
                "invalid_plan", f"A table's fields are its result's, or those of a grouped record: {names}."
            )
        if isinstance(output, Column) and output.field is None:
            key = self.sight.fields(output.source.entity).get(path.rpartition(".")[2])
            outputs = (
                [Column(output.source, key)]
                if key and key.name in self._key_of(output)
                else self._title(output)
            )
        else:
            outputs = [output]
        self._wanted[path] = [self._authorised(each) for each in outputs]

    def want_text(self, field: RuledField) -> Column:
        """A field exactly as a pseudonym was made from it."""
        column = Column(self._checked.root, field, as_text=True)
        self._wanted[column] = [self._authorised(column)]
        return column

    def _key_of(self, column: Column) -> tuple[str, ...]:
        return self.sight.catalog.entities[column.source.entity].key

    def _is_one_per_row(self, column: Column) -> bool:
        checked = self._checked
        if not checked.is_grouped:
            return column.source.anchor is checked.root
        source: Source | None = column.source
        while source and Column(source) not in checked.groups:
            source = source.parent
        return column in checked.groups or (source is not None and column.source.anchor is checked.root)

    def _title(self, record: Column) -> list[Column]:
        fields = self.sight.title_fields(record.source.entity)
        return [Column(record.source, field) for field in fields]

    def _authorised(self, output: Column | Measure) -> _Value | None:
        column = output.column if isinstance(output, Measure) else output
        if column is None or column.field is None:
            return _Value(output, None, None)
        field, source = column.field, column.source
        rules = self._request.access.revealable_rows(field.entity, field.name, field.kind)
        if not rules or field.name not in self._request.sight.fields(field.entity):
            return None
        admitted = None if rules == source.rows else Admitted(source, rules)
        # A figure or a group can't be split by which of its rows another role reveals.
        if admitted and (isinstance(output, Measure) or column in self._checked.groups):
            return None
        return _Value(output, admitted, self._currency(output, column))

    def _currency(self, output: Column | Measure, column: Column) -> Column | None:
        money = column.field and column.field.spec.money
        if (
            not money
            or not money.currency_field
            or (isinstance(output, Measure) and output.fn.startswith("count"))
        ):
            return None
        try:
            currency = self._paths.column(money.currency_field, "", start=column.source)
        except Refusal:
            return None
        return currency if self._is_one_per_row(currency) else None

    def read(self) -> tuple[Fetched, dict[str | Column, list[Cell]]]:
        values = [value for each in self._wanted.values() for value in each if value]
        outputs: list[Output] = [output for value in values for output in value if output]
        sources = [
            self._checked.root,
            *(value.output.source for value in values if isinstance(value.output, Column)),
        ]
        keys = [Column(source) for source in sources if self.sight.has_refs(source.entity)]
        outputs += filter(self._is_one_per_row, keys)
        # A query needs a column, even if every field is denied.
        fetched = self._request.reads("revealer").fetch(
            self._checked, outputs or [Admitted(self._checked.root, ())]
        )
        cells = {
            name: self._joined([self._cells(value, fetched) for value in each], fetched)
            for name, each in self._wanted.items()
        }
        for output, found in fetched.columns.items():
            if isinstance(output, Column) and output.field is None:
                self._event.saw(output.source.entity, found)
        return fetched, cells

    def _joined(self, parts: list[list[Cell]], fetched: Fetched) -> list[Cell]:
        if len(parts) == 1:
            return parts[0]
        return [_as_one(cells) for cells in zip(*parts, strict=True)] if parts else [DENIED] * fetched.length

    def _cells(self, value: _Value | None, fetched: Fetched) -> list[Cell]:
        if value is None:
            return [DENIED] * fetched.length
        output, admitted, currency = value
        found = fetched.columns[output]
        column = (
            output.column if isinstance(output, Measure) and not output.fn.startswith("count") else output
        )
        field = column.field if isinstance(column, Column) else None
        if field and isinstance(output, Column) and not output.as_text:
            found = self._without_denied_kinds(field, found)
        is_hidden = bool(field and field.treatment)
        fixed = field and field.spec.money and field.spec.money.currency
        if currency:
            cells = [
                Cell(each, code, True, is_hidden)
                for each, code in zip(found, fetched.columns[currency], strict=True)
            ]
        else:
            cells = [Cell(each, fixed or None, True, is_hidden) for each in found]
        if admitted:
            return [
                cell if is_allowed else DENIED
                for cell, is_allowed in zip(cells, fetched.columns[admitted], strict=True)
            ]
        return cells

    def _without_denied_kinds(self, field: RuledField, values: Sequence[Any]) -> Sequence[Any]:
        if field.spec.type is FieldType.JSON:
            return [
                self._text.json(value, field.name, partial(self._may_show_inside, field)) for value in values
            ]
        is_free = field.spec.type in STRINGS and field.kind is Kind.VALUE and not field.spec.public
        return self._text.texts(values) if is_free else values

    def _may_show_inside(self, field: RuledField, path: str, kind: Kind | None) -> bool:
        access, listed = self._request.access, self.sight.fields(field.entity).get(path)
        kind = listed.kind if listed else kind or field.kind
        rules = access.revealable_rows(field.entity, path, kind)
        return (
            rules == access.revealable_rows(field.entity, field.name, field.kind)
            and kind not in self._denied_kinds
        )

    @cached_property
    def _denied_kinds(self) -> set[Kind]:
        return {kind for kind in Kind if not self._request.access.may_be_shown(kind)}

    @cached_property
    def _text(self) -> ShownTextMasker:
        request = self._request
        scanner = request.services.scanner(request.sight.rulebook.policy, self._denied_kinds)
        return ShownTextMasker(self._denied_kinds, scanner, request.text.nets, request.principal.locale)


def _as_one(cells: Sequence[Cell]) -> Cell:
    if not any(cell.available for cell in cells):
        return DENIED
    text = " ".join(str(cell.value) for cell in cells if cell.value is not None)
    return Cell(text or None, hidden_from_model=any(cell.hidden_from_model for cell in cells))
