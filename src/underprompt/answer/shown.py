"""What the gate hands to the renderers: values that the person may see now. No repr shows one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias


# Not frozen: a table builds hundreds of cells, and a frozen one costs three times as much.
@dataclass(slots=True, repr=False, eq=False)
class Cell:
    """`value` is None, text, a number, a bool, a date, a time, a timedelta, a UUID, a list or a dict."""

    value: object
    currency: str | None = None
    available: bool = True
    hidden_from_model: bool = False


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
    rows: Records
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
