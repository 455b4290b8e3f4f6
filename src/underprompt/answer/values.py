"""A cell as the text that a person reads, in their locale and time zone."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import repeat
from types import NoneType
from typing import TYPE_CHECKING, Any, cast
from zoneinfo import ZoneInfo

from underprompt.answer.defuse import printable
from underprompt.answer.shown import DENIED, Cell, Cells
from underprompt.core.errors import SetupError
from underprompt.core.messages import message

if TYPE_CHECKING:
    from underprompt.answer.locales import Patterns


def is_number(value: object) -> bool:
    return isinstance(value, (int, Decimal, float)) and not isinstance(value, bool)


def label(name: str) -> str:
    """A field or an entity as a heading: customer.last_name is "Customer last name"."""
    words = " ".join(printable(name).replace(".", " ").replace("_", " ").split())
    return words[:1].upper() + words[1:]


def _text(value: str) -> str:
    return printable(value).strip()


class Wording:
    def __init__(self, locale: str, timezone: str) -> None:
        self.locale = locale
        self._timezone = timezone

    @cached_property
    def patterns(self) -> "Patterns":
        # An answer with no amount or date never loads Babel.
        from underprompt.answer.locales import patterns_of

        return patterns_of(self.locale)

    @cached_property
    def _zone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self._timezone)
        except (KeyError, ValueError, OSError):
            raise SetupError(
                "invalid_timezone", "The person's time zone is unknown. Use a name like Europe/Madrid."
            ) from None

    def local(self, moment: datetime) -> datetime:
        if moment.tzinfo is not None:
            # The first and last days of the calendar, which stand for "always", can't be moved.
            with suppress(OverflowError):
                return moment.astimezone(self._zone)
        return moment

    def cell(self, cell: Cell) -> str:
        if not cell.available:
            return message("not_available", self.locale)
        return self._value(cell.value, cell.currency)

    def column(self, cells: Cells) -> list[str]:
        """`cell` for each. Most columns are of one plain type, which is then looked at only once."""
        values: Sequence[Any] = cells.values
        types = set(map(type, values))
        first, *others = types - {NoneType} or {str}
        if types == {str} and printable(whole := "".join(values)) == whole:
            texts = list(map(str.strip, values))
        elif not others and (word := self._plain(first, any(cells.currencies or ()))):
            texts = ["" if value is None else word(value) for value in values]
        else:
            texts = list(map(self._value, values, cells.currencies or repeat(None)))
        for row in cells.denied:
            texts[row] = self.cell(DENIED)
        return texts

    def _plain(self, type_: type, has_currency: bool) -> Callable[[Any], str] | None:
        """How the commonest types are worded."""
        if type_ in (str, date):
            return _text if type_ is str else self.patterns.date
        if has_currency:
            return None
        return str if type_ is int else self.patterns.number if type_ is Decimal else None

    def _value(self, value: object, currency: str | None) -> str:
        if value is None:
            return ""
        if word := self._plain(type(value), bool(currency)):
            return word(value)
        if isinstance(value, Decimal):
            return (
                self.patterns.money(value, currency)
                if currency and value.is_finite()
                else self.patterns.number(value)
            )
        if isinstance(value, bool):
            return message("yes" if value else "no", self.locale)
        if isinstance(value, (int, float)):
            return self._value(Decimal(repr(value).removesuffix(".0")), currency)
        if isinstance(value, datetime):
            return self.patterns.datetime(self.local(value))
        if isinstance(value, time):
            return self.patterns.time(value)
        if isinstance(value, timedelta):
            return self.patterns.duration(value)
        if isinstance(value, (list, tuple)):
            return ", ".join(self._nested(item, currency) for item in cast(Sequence[object], value))
        if isinstance(value, dict):
            entries = cast(Mapping[object, object], value).items()
            return ", ".join(f"{printable(str(key))}: {self._nested(item, None)}" for key, item in entries)
        return _text(str(value))

    def _nested(self, value: object, currency: str | None) -> str:
        text = self._value(value, currency)
        return f"({text})" if isinstance(value, (list, tuple, dict)) else text
