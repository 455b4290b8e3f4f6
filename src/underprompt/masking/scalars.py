"""Numbers, dates and the like, as the JSON that the model reads."""

import math
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

from pydantic_core import to_jsonable_python

from underprompt.core.errors import Refusal
from underprompt.core.results import exact_number

_MAX_JSON_INTEGER = 2**63
# The usual types of a column, which need no other test. PostgreSQL's integers fit JSON's.
_DIRECT: dict[type, Callable[[Any], object]] = {int: int, Decimal: exact_number, date: date.isoformat}


def json_scalars(column: Iterable[object], zone: tzinfo) -> list[object]:
    return [
        direct(value) if (direct := _DIRECT.get(type(value))) else json_scalar(value, zone)
        for value in column
    ]


def json_scalar(value: object, zone: tzinfo) -> object:
    match value:
        case Enum():
            return json_scalar(value.value, zone)
        case None | str() | bool():
            return value
        case int():
            return value if abs(value) < _MAX_JSON_INTEGER else str(value)
        case Decimal():
            return exact_number(value)
        case datetime():
            return (value.astimezone(zone) if value.tzinfo else value).isoformat()
        case date() | time():
            return value.isoformat()
        case float():
            return value if math.isfinite(value) else str(value)
        case UUID() | timedelta():
            return to_jsonable_python(value)
        case _:
            raise Refusal(
                "unsupported_data",
                f"A {type(value).__name__} can't be masked. Pass JSON-like data, or a model of it.",
            )
