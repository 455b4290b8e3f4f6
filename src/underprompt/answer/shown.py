"""What the gate hands to the renderers: values that the person may see now. No repr shows one."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Self, TypeAlias


@dataclass(slots=True, repr=False, eq=False)
class Cell:
    """`value` is None, text, a number, a bool, a date, a time, a timedelta, a UUID, a list or a dict."""

    value: object
    currency: str | None = None
    available: bool = True
    hidden_from_model: bool = False


# Denied, missing, and empty but denied are all this one cell.
DENIED = Cell(None, available=False)


@dataclass(slots=True, repr=False, eq=False)
class Cells:
    """A column, which is worded and escaped as a whole. Its `denied` rows have no value."""

    values: Sequence[object]
    currencies: Sequence[str | None] | None = None
    hidden_from_model: bool = False
    denied: Collection[int] = ()

    @classmethod
    def of(cls, cells: Sequence[Cell]) -> Self:
        is_hidden = any(cell.hidden_from_model for cell in cells)
        whole = cls([cell.value for cell in cells], [cell.currency for cell in cells], is_hidden)
        return whole.denying(row for row, cell in enumerate(cells) if not cell.available)

    @classmethod
    def all_denied(cls, length: int) -> Self:
        return cls([None] * length, denied=range(length))

    def denying(self, rows: Iterable[int]) -> Self:
        denied = {*self.denied, *rows}
        values = [None if row in denied else value for row, value in enumerate(self.values)]
        return replace(self, values=values, denied=denied)

    def in_order(self, rows: Sequence[int]) -> Self:
        currencies = self.currencies and [self.currencies[row] for row in rows]
        denied = {place for place, row in enumerate(rows) if row in self.denied}
        return replace(self, values=[self.values[row] for row in rows], currencies=currencies, denied=denied)

    def __iter__(self) -> Iterator[Cell]:
        for row, (value, currency) in enumerate(
            zip(self.values, self.currencies or repeat(None), strict=False)
        ):
            yield DENIED if row in self.denied else Cell(value, currency, True, self.hidden_from_model)


Records: TypeAlias = Sequence[Sequence[Cell]]


@dataclass(frozen=True, slots=True, repr=False)
class ShownText:
    text: str


@dataclass(frozen=True, slots=True, repr=False)
class ShownValue:
    """Stands inside a sentence: a record's cells are joined by spaces, and records by commas."""

    records: Records


@dataclass(frozen=True, slots=True, repr=False)
class ShownCard:
    entity: str
    fields: Sequence[str]
    records: Records


@dataclass(frozen=True, slots=True, repr=False)
class ShownTable:
    fields: Sequence[str]
    columns: Sequence[Cells]
    more: bool = False
    # What the host passes to `export`. Empty if the person can't export.
    id: str = ""


@dataclass(frozen=True, slots=True, repr=False)
class ShownChoice:
    """Options are rendered with their positions, counted from 1. With `id`, the gate maps one to its ref."""

    entity: str
    fields: Sequence[str]
    records: Records
    id: str = ""


Shown: TypeAlias = ShownText | ShownValue | ShownCard | ShownTable | ShownChoice
