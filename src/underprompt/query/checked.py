"""A query that has passed the guard. Policy is settled here, so the compiler only writes SQL."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, NamedTuple

from underprompt.access.roles import RowRules
from underprompt.policy.rulebook import RuledField
from underprompt.query.shape import Bucket, Function, Operator


@dataclass(eq=False, slots=True, repr=False)
class Source:
    """An entity in a query: the root, or one reached from `parent`."""

    entity: str
    rows: RowRules
    # The order of its keys would tell something hidden.
    is_key_hidden: bool
    parent: Source | None = None
    # The to-one relation that links the two: the parent's, or this entity's if it is to-many.
    relation: str = ""
    many: Literal["with", "without"] | None = None
    # For a link table that a group passes through: its relation to the far side. It is joined, to-many as it is.
    onward: str | None = None
    # The relations that lead here from the root.
    path: str = ""
    children: dict[str, Source] = field(default_factory=dict[str, "Source"])
    conditions: list[Condition] = field(default_factory=list["Condition"])

    @property
    def anchor(self) -> Source:
        """The root or to-many source whose conditions this one's belong to."""
        return self if self.many or self.parent is None else self.parent.anchor

    def walk(self) -> Iterator[Source]:
        yield self
        for child in self.children.values():
            yield from child.walk()


class Column(NamedTuple):
    """A field of a source or, with no field, its key."""

    source: Source
    field: RuledField | None = None
    bucket: Bucket | None = None
    # As PostgreSQL prints it, which is what a pseudonym stands for.
    as_text: bool = False


class Measure(NamedTuple):
    fn: Function
    column: Column | None = None


class Admitted(NamedTuple):
    """Whether a source's row passes one of the rules."""

    source: Source
    rules: RowRules


Output = Column | Measure | Admitted


class Period(NamedTuple):
    """A constant that equals every moment from `first` to `last`."""

    first: date
    last: date


@dataclass(slots=True, repr=False)
class Condition:
    """`eq` and `ne` take any number of values. Tokens must be swapped for keys or values before compiling."""

    target: Column | Measure
    op: Operator
    values: list[Any]
    # Where it stood in the arguments.
    place: str = ""
    has_tokens: bool = False


class Labels(NamedTuple):
    """The labels of one field that masking changes, each as the model would see it."""

    masked: dict[str, str]
    # With one fixed character for every pseudonym, since a token's letters mean nothing.
    comparable: dict[str, str]


@dataclass(slots=True, repr=False)
class CheckedQuery:
    root: Source
    outputs: dict[str, Column | Measure] = field(default_factory=dict[str, Column | Measure])
    is_grouped: bool = False
    groups: list[Column] = field(default_factory=list[Column])
    # The currency that totalling an amount added to the groups.
    split_by: str | None = None
    having: list[Condition] = field(default_factory=list[Condition])
    # Each with whether it descends. None leaves the rows in any order.
    order: list[tuple[Column | Measure, bool]] | None = None
    limit: int | None = None
    offset: int = 0
    # Labels that are compared, each with the only texts that it is compared to, or None for any.
    compared_labels: dict[RuledField, set[str] | None] = field(
        default_factory=dict[RuledField, set[str] | None]
    )
    labels: dict[RuledField, Labels] = field(default_factory=dict[RuledField, Labels])

    def is_one_per_row(self, column: Column) -> bool:
        """Whether each row of the result has a single value of it: in a group, a field of a grouped record."""
        source: Source | None = column.source
        while self.is_grouped and source and Column(source) not in self.groups:
            source = source.parent
        return column in self.groups or (source is not None and column.source.anchor is self.root)

    def token_conditions(self) -> list[Condition]:
        return [each for source in self.root.walk() for each in source.conditions if each.has_tokens]
