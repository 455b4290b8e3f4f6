"""The model's constants, read as the type of the field that they are compared with."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from uuid import UUID

from pydantic import TypeAdapter

from underprompt.core.errors import Refusal
from underprompt.policy.catalog import Field, FieldType
from underprompt.query.checked import Period

# What the smallest float column can read.
_MAX_EXPONENT = 37
_RANGE = ". For a month or a year, use gte and lt"


def _number(value: object) -> Decimal:
    number = Decimal(str(value))
    if not number.is_finite() or abs(number.adjusted()) > _MAX_EXPONENT:
        raise ValueError
    return number


def _text(value: object) -> str:
    if "\0" in str(value):
        raise ValueError
    return str(value).lower() if isinstance(value, bool) else str(value)


def _moment(value: object) -> date:
    """A date stays a date, since it means a whole day."""
    text = str(value)
    return datetime.fromisoformat(text) if len(text) > len("2024-01-31") else date.fromisoformat(text)


def _time(value: object) -> time:
    return time.fromisoformat(str(value)).replace(tzinfo=None)


def _duration(value: object) -> timedelta:
    """A bare number has no unit."""
    if not str(value).lstrip("-").startswith("P"):
        raise ValueError
    return TypeAdapter(timedelta).validate_python(value)


_READERS: dict[FieldType, tuple[Callable[[object], object], str]] = {
    FieldType.LABEL: (_text, "text"),
    FieldType.TEXT: (_text, "text"),
    FieldType.INTEGER: (_number, "a number"),
    FieldType.DECIMAL: (_number, "a number"),
    FieldType.FLOAT: (_number, "a number"),
    FieldType.BOOLEAN: (lambda value: {"true": True, "false": False}[_text(value).lower()], "true or false"),
    FieldType.DATE: (_moment, f"a date such as 2024-01-31{_RANGE}"),
    FieldType.TIMESTAMP: (_moment, f"a date such as 2024-01-31, or 2024-01-31T09:30:00{_RANGE}"),
    FieldType.TIMESTAMPTZ: (_moment, f"a date such as 2024-01-31, or 2024-01-31T09:30:00{_RANGE}"),
    FieldType.TIME: (_time, "a time such as 09:30"),
    FieldType.INTERVAL: (_duration, "a duration such as PT2H"),
    FieldType.UUID: (lambda value: UUID(str(value)), "a UUID"),
}


def read_constant(value: object, type_: FieldType, place: str) -> object:
    reader, expected = _READERS[type_]
    try:
        return reader(value)
    except (ValueError, ArithmeticError, KeyError):
        raise Refusal("invalid_query", f"{place}: each value must be {expected}.") from None


def as_stored(moment: date, spec: Field, zone: tzinfo) -> date:
    """The person's date or time, as the column holds it."""
    if not isinstance(moment, datetime):
        return moment
    is_absolute = spec.type is FieldType.TIMESTAMPTZ or spec.utc
    try:
        stored = moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC if is_absolute else zone)
    except OverflowError:
        stored = moment.replace(tzinfo=UTC)
    if spec.type is FieldType.DATE:
        return moment.date()
    return stored if spec.type is FieldType.TIMESTAMPTZ else stored.replace(tzinfo=None)


def day_of(moment: date, spec: Field, zone: tzinfo) -> Period:
    """All of the person's day, or just the moment if it has a time."""
    if isinstance(moment, datetime):
        first = last = moment
    else:
        # Where clocks go back at midnight, the day's last hour comes twice.
        first, last = datetime.combine(moment, time.min), datetime.combine(moment, time.max.replace(fold=1))
    return Period(as_stored(first, spec, zone), as_stored(last, spec, zone))
