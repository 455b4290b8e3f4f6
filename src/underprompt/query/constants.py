"""The model's constants, read as the type of the field that they are compared with."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from uuid import UUID

from pydantic import TypeAdapter

from underprompt.core.errors import Refusal
from underprompt.policy.catalog import Field, FieldType

_MAX_EXPONENT = 100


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


_READERS: dict[FieldType, tuple[Callable[[object], object], str]] = {
    FieldType.LABEL: (_text, "text"),
    FieldType.TEXT: (_text, "text"),
    FieldType.INTEGER: (_number, "a number"),
    FieldType.DECIMAL: (_number, "a number"),
    FieldType.FLOAT: (_number, "a number"),
    FieldType.BOOLEAN: (lambda value: {"true": True, "false": False}[_text(value).lower()], "true or false"),
    FieldType.DATE: (_moment, "a date such as 2024-01-31"),
    FieldType.TIMESTAMP: (_moment, "a date such as 2024-01-31, or 2024-01-31T09:30:00"),
    FieldType.TIMESTAMPTZ: (_moment, "a date such as 2024-01-31, or 2024-01-31T09:30:00"),
    FieldType.TIME: (lambda value: time.fromisoformat(str(value)), "a time such as 09:30"),
    FieldType.INTERVAL: (
        lambda value: TypeAdapter(timedelta).validate_python(value),
        "a duration such as PT2H",
    ),
    FieldType.UUID: (lambda value: UUID(str(value)), "a UUID"),
}


def read_constant(value: object, type_: FieldType, place: str) -> object:
    reader, expected = _READERS[type_]
    try:
        constant = reader(value)
        if isinstance(constant, date) and not date.min.year < constant.year < date.max.year:
            constant = constant.replace(year=min(max(constant.year, date.min.year + 1), date.max.year - 1))
    except (ValueError, ArithmeticError, KeyError):
        raise Refusal("invalid_query", f"{place}: each value must be {expected}.") from None
    return constant


def as_stored(moment: date, spec: Field, zone: tzinfo) -> date:
    """The person's date or time, as the column holds it."""
    if not isinstance(moment, datetime):
        if spec.type is FieldType.DATE:
            return moment
        moment = datetime.combine(moment, time())
    if spec.type is FieldType.DATE:
        return moment.date()
    aware = moment if moment.tzinfo else moment.replace(tzinfo=zone)
    if spec.type is FieldType.TIMESTAMPTZ:
        return aware
    return aware.astimezone(UTC if spec.utc else zone).replace(tzinfo=None)
