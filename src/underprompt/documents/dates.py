"""Dates as documents print them: 11/08/1956, 1956-08-11, 11 08 1956, 11 AUG/AOÛT 56, August 11th, 1956."""

import re

_MONTH = r"(?:jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic)[^\W\d]{0,8}\.?(?: ?/ ?[^\W\d]{3,9})?"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)?\d\d"
DATE = re.compile(
    rf"""(?<!\d)(?:
        (?:19|20)\d\d(?:\ ?[-/.]\ ?[01]?\d\ ?[-/.]\ ?[0-3]?\d | \ [01]\d\ [0-3]\d)
      | [0-3]?\d\ ?[-/.]\ ?[0-3]?\d\ ?[-/.]\ ?{_YEAR}
      | [0-3]\d\ ?[0-3]\d\ ?(?:19|20)\d\d
      | {_DAY}(?:\ de\ |\ of\ |[-\s]?)(?-x:{_MONTH})(?:\ del?\ |,?[-\s]?){_YEAR}
      | \b(?-x:{_MONTH})\s{_DAY},?\s(?:19|20)\d\d
    )(?!\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_FIGURES = re.compile(r"(?:19|20)(\d\d)(?!\d)|(\d\d?)")


def figures(date: str) -> list[int]:
    """Its numbers, in any order, with the year's last two digits."""
    return [int(year or other) for year, other in _FIGURES.findall(date)]


def may_be_same(printed: str, known: list[int]) -> bool:
    """Two numbers in common are enough, since a month may be a word, or a digit misread."""
    own = figures(printed)
    return sum(min(own.count(number), known.count(number)) for number in set(own)) >= 2
