"""A locale's number and date patterns, read from Babel once and then applied with Python's own formatting."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Any

from babel import Locale, UnknownLocaleError, dates, numbers, units

from underprompt.answer.defuse import printable

# A unit price may have this many decimals. More come from a division, and are rounded away.
_MONEY_DECIMALS = 6
_ANY_SIZE = Context(prec=200_000, rounding=ROUND_HALF_UP)
_DURATION_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))

# Pattern fields as `str.format` spells them, over (the value, its month's name, its hour of 12, AM or PM).
_FIELDS = {
    "y": "{0.year}",
    "M": "{0.month}",
    "MM": "{0.month:02}",
    "MMM": "{1}",
    "d": "{0.day}",
    "dd": "{0.day:02}",
    "H": "{0.hour}",
    "HH": "{0.hour:02}",
    "h": "{2}",
    "mm": "{0.minute:02}",
    "ss": "{0.second:02}",
    "a": "{3}",
}


def _known_locale(name: str) -> Locale:
    name = name.replace("-", "_")
    for candidate in (name, name.partition("_")[0]):
        try:
            return Locale.parse(candidate)
        except (ValueError, UnknownLocaleError):
            continue
    return Locale("en")


class Patterns:
    def __init__(self, name: str) -> None:
        self._locale = locale = _known_locale(name)
        self.decimal_symbol = numbers.get_decimal_symbol(locale)
        symbols = {",": numbers.get_group_symbol(locale), ".": self.decimal_symbol}
        self._symbols = str.maketrans({ours: theirs for ours, theirs in symbols.items() if ours != theirs})
        self._money_style = lru_cache(maxsize=256)(self._read_money_style)
        self._grouping = locale.decimal_formats[None].grouping
        self.months = [dates.format_date(date(2000, month, 1), "MMM", locale) for month in range(1, 13)]
        self.periods = [dates.format_time(time(hour), "a", locale=locale) for hour in (1, 13)]
        clock, exact_clock = (locale.time_formats[width].pattern for width in ("short", "medium"))
        day = locale.date_formats["medium"].pattern
        both = str(locale.datetime_formats["medium"]).replace("{1}", day)
        self.date: Callable[[date], str] = self._compiled(day)
        self._times = [self._compiled(pattern) for pattern in (clock, exact_clock)]
        self._datetimes = [self._compiled(both.replace("{0}", pattern)) for pattern in (clock, exact_clock)]

    def time(self, value: time) -> str:
        return self._times[value.second > 0](value)

    def datetime(self, value: datetime) -> str:
        return self._datetimes[value.second > 0](value)

    def duration(self, value: timedelta) -> str:
        left = abs(value).total_seconds()
        words: list[str] = []
        for unit, seconds in _DURATION_UNITS:
            count, left = divmod(left, seconds) if seconds > 1 else (round(left, 6), 0)
            if count or (seconds == 1 and not words):
                words.append(units.format_unit(count, f"duration-{unit}", "short", locale=self._locale))
        return printable("-" * (value.days < 0) + " ".join(words))

    def number(self, value: Decimal) -> str:
        """Every digit stays. A whole number may be a year or an id, so it is not grouped."""
        digits = f"{value:,f}"
        point = digits.find(".")
        if point < 0:
            return f"{value:f}"
        if len(digits) - point - 1 > _MONEY_DECIMALS:
            digits = digits.rstrip("0").removesuffix(".")
        return self._localised(digits, self._grouping)

    def money(self, value: Decimal, currency: str) -> str:
        places, grouping, positive, negative = self._money_style(currency)
        whole, _, fraction = f"{value:,f}".partition(".")
        fraction = fraction.rstrip("0")
        if len(fraction) > _MONEY_DECIMALS:
            rounded = value.quantize(Decimal(1).scaleb(-places), context=_ANY_SIZE)
            whole, _, fraction = f"{rounded:,f}".partition(".")
        digits = f"{whole}.{fraction.ljust(places, '0')}".strip("-.")
        before, after = negative if value < 0 else positive
        return before + self._localised(digits, grouping) + after

    def _localised(self, digits: str, grouping: tuple[int, int]) -> str:
        if grouping != (3, 3):
            whole, point, fraction = digits.replace(",", "").partition(".")
            last, others = grouping
            digits = re.sub(rf"(?<=\d)(?=(?:\d{{{others}}})*\d{{{last}}}$)", ",", whole) + point + fraction
        return digits.translate(self._symbols) if self._symbols else digits

    def _read_money_style(self, currency: str) -> tuple[int, tuple[int, int], list[str], list[str]]:
        """The decimals, the grouping, and the text on either side of a positive and of a negative amount."""
        code = currency.strip().upper()
        if not re.fullmatch("[A-Z]{3}", code):
            name = printable(f" {currency.strip()}")
            return 2, self._grouping, ["", name], ["-", name]
        samples = (numbers.format_currency(amount, code, locale=self._locale) for amount in (7, -7))
        positive, negative = (re.split(r"7(?:\D0+)?", printable(sample)) for sample in samples)
        grouping = self._locale.currency_formats["standard"].grouping
        return numbers.get_currency_precision(code), grouping, positive, negative

    def _compiled(self, pattern: str) -> Callable[[Any], str]:
        parsed, locale = dates.parse_pattern(pattern), self._locale
        fields = set(re.findall(r"%\((\w+)\)", str(parsed.format)))
        if not fields <= _FIELDS.keys():
            return lambda value: printable(parsed.apply(value, locale))
        template = printable(str(parsed.format) % _FIELDS).format
        months, periods = self.months if "MMM" in fields else None, self.periods

        def plain(value: Any) -> str:
            return template(value, months and months[int(value.month) - 1])

        def with_period(value: Any) -> str:
            hour: int = value.hour
            return template(
                value, months and months[int(value.month) - 1], hour % 12 or 12, periods[hour > 11]
            )

        return plain if fields.isdisjoint("ha") else with_period


patterns_of = lru_cache(maxsize=64)(Patterns)
