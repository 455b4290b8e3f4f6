"""What the model gets from a tool: JSON-ready data whose decimals keep their digits."""

from decimal import Decimal
from typing import Any

import orjson

_FLOAT_DIGITS = 15


class _Exact(float):
    """A number that any JSON library can write, and that `to_json` writes as the database did: 10.50."""

    __slots__ = ("digits",)
    digits: str


def exact_number(value: Decimal) -> float | str:
    digits = f"{value:f}"
    # A float would round it, so it travels as text.
    if not value.is_finite() or (len(digits) > _FLOAT_DIGITS and Decimal(repr(float(digits))) != value):
        return digits
    number = _Exact(digits)
    number.digits = digits
    return number


def _digits(value: object) -> orjson.Fragment:
    if isinstance(value, _Exact):
        return orjson.Fragment(value.digits)
    raise TypeError(type(value).__name__)


def as_parsed(number: _Exact) -> float | int:
    """What a JSON parser would make of its digits."""
    return float(number) if "." in number.digits else orjson.loads(number.digits)


def to_json(data: Any, *, indent: bool = False) -> str:
    return orjson.dumps(data, default=_digits, option=orjson.OPT_INDENT_2 if indent else None).decode()


class ToolResult(dict[str, Any]):
    """A dict; `str(result)` is the JSON to send to the model."""

    def __str__(self) -> str:
        return to_json(self)

    def __repr__(self) -> str:
        # It holds live tokens, which don't belong in a trace.
        return (
            repr(dict(self))
            if "error" in self
            else f"<ToolResult with {', '.join(self)}: print it to read it>"
        )
