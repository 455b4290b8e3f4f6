"""A query as the model writes it. One that parses may still be refused."""

from typing import Annotated, Literal, cast

from pydantic import Field, StrictBool, StrictFloat, StrictInt, StringConstraints, field_validator

from underprompt.core.validation import Closed

MAX_LIMIT = 200
MAX_OFFSET = 1_000_000
MAX_ITEMS = 100
MAX_CONDITIONS = 30
MAX_VALUES = 200

Operator = Literal[
    "eq", "ne", "in", "lt", "lte", "gt", "gte", "contains", "starts_with", "is_empty", "not_empty"
]
Function = Literal["count", "count_distinct", "sum", "avg", "min", "max"]
Bucket = Literal["day", "week", "month", "quarter", "year"]
Name = Annotated[str, StringConstraints(max_length=400)]
Constant = Annotated[str, StringConstraints(max_length=2_000)] | StrictInt | StrictFloat | StrictBool


class Where(Closed):
    field: Name
    op: Operator
    values: tuple[Constant, ...] = Field(default=(), max_length=MAX_VALUES, description="Dates are ISO 8601.")

    @field_validator("values", mode="before")
    @classmethod
    def _as_list(cls, given: object) -> object:
        values = cast(list[object], given) if isinstance(given, list | tuple) else [given]
        if any(value is None for value in values):
            raise ValueError("null equals nothing; use is_empty or not_empty")
        return values


class GroupBy(Closed):
    field: Name
    bucket: Bucket | None = Field(default=None, description="For a date.")


class MeasureOf(Closed):
    fn: Function
    field: Name | None = Field(default=None, description="Leave out to count rows.")


class OrderBy(Closed):
    field: Name
    dir: Literal["asc", "desc"] = "asc"


class Query(Closed):
    entity: Name
    select: tuple[Name, ...] = Field(
        default=(), max_length=MAX_ITEMS, description="Fields, or paths such as customer.city. Default: all."
    )
    where: tuple[Where, ...] = Field(default=(), max_length=MAX_CONDITIONS, description="All must hold.")
    with_: tuple[Name, ...] = Field(
        default=(),
        alias="with",
        max_length=MAX_CONDITIONS,
        description="To-many relations that must have a row. Conditions with that prefix apply inside them.",
    )
    without: tuple[Name, ...] = Field(
        default=(), max_length=MAX_CONDITIONS, description="To-many relations that must have no such row."
    )
    group_by: tuple[GroupBy, ...] = Field(default=(), max_length=MAX_CONDITIONS)
    measures: tuple[MeasureOf, ...] = Field(
        default=(), max_length=MAX_CONDITIONS, description="Named count, or like sum_total."
    )
    having: tuple[Where, ...] = Field(
        default=(), max_length=MAX_CONDITIONS, description="Conditions on measures."
    )
    order_by: tuple[OrderBy, ...] = Field(default=(), max_length=MAX_CONDITIONS)
    limit: int = Field(default=50, ge=1, le=MAX_LIMIT, description=f"At most {MAX_LIMIT}. Default: 50.")
    offset: int = Field(default=0, ge=0, le=MAX_OFFSET)
