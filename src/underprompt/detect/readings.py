"""The ways in which a run of digits and separators could be read. They depend on its shape alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from underprompt.detect.common import Memo
from underprompt.detect.formats import FORMATS, Format

# No format has fewer, but for an IP address, and no label makes fewer count.
_FEWEST_DIGITS = 6
_MOST_GROUPS = 7
_SHORTEST_NUMBER = 7
_LONGEST_NUMBER = 48

_DATE = rb"(?:0000(?:-00?-|/00?/|\.00?\.)00?|00?(?:-00?-|/00?/|\.00?\.)0000|00?/00?/00)"
# What is no part of a number that it stands beside.
_APART = re.compile(
    b"|".join(
        (
            rb"(?<![0./+])(?<![0a]-)(?:%s(?:-%s)?|0++\.00?|0{1,3}\.0{4,}+)(?![./-]?0)" % (_DATE, _DATE),
            rb"(?<=0:)00(?!0)|(?<= )00?(?=:0)",  # a time's minutes and hours
            rb"(?<=a)0++(?>[./-]0++)*+|(?<=a-)0{1,5}+(?= 0000)",  # the tail of a code, as in INV-5520
            rb"(?<=0{9})[/-](?=0{9})|-(?=(?:0{1,3}\.){3}0)",  # what joins two phones, or two IPs
            rb" (?=(?:0{8}|00\.000\.000)-?a(?!0))",  # the space ahead of a DNI
            rb"(?<=0)(?:\. | {3,})|(?<=[0 .-]{8}0) [/-] (?=(?:[ .-]?0){7})",  # a full stop or a wide gap
        )
    )
)
_NUMBER = re.compile(
    rb"(?:\(\+|\+ ?\(?|\((?=0{1,5}\)[ .-]{0,2}0))?"
    rb"0(?>[ ./-]{0,3}+(?:\(0{1,5}\)[ .-]{0,2}0|\)[ .-]{0,2}0|0))*+"
)
_GROUP = re.compile(rb"[(+]*0(?>[.()-]{0,2}0)*+")


Part = tuple[int, int, tuple[Format, ...]]


@dataclass(slots=True, frozen=True)
class Reading:
    """A stretch that may be one number, or may hold some. Offsets are into the shape that was read."""

    start: int
    end: int
    digit_count: int
    formats: tuple[Format, ...]
    parts: tuple[Part, ...]
    may_be_dni: bool


@cache
def readings_in(region: str) -> Memo[tuple[Reading, ...]]:
    """By shape, with two characters of context at each end. A shape holds no digit of a value."""
    return Memo(partial(_read, region=region), most=10_000, longest=_LONGEST_NUMBER)


def _read(shape: bytes, region: str) -> tuple[Reading, ...]:
    every = (_reading(shape, start, end, region) for start, end in _stretches(shape))
    return tuple(reading for reading in every if reading.formats or reading.digit_count >= _FEWEST_DIGITS)


def _stretches(shape: bytes) -> Iterator[tuple[int, int]]:
    start = 0 if shape[:1] in b"(+" else 1
    last = len(shape) - 2
    for end, after in [*(apart.span() for apart in _APART.finditer(shape, 2)), (last, last)]:
        yield from (number.span() for number in _NUMBER.finditer(shape, start, min(end, last)))
        start = after


def _reading(shape: bytes, start: int, end: int, region: str) -> Reading:
    count = shape.count(b"0", start, end)
    tail = shape[end : end + 2]
    may_be_dni = count in (7, 8) and (tail[:1] == b"a" or tail in (b" a", b"-a", b".a"))
    formats = formats_for(shape[start:end], region)
    return Reading(start, end, count, formats, _parts(shape, start, end, region), may_be_dni)


def _parts(shape: bytes, start: int, end: int, region: str) -> tuple[Part, ...]:
    """The numbers that a stretch may hold: the sure ones first, then from the left, then the longest."""
    groups = [group.span() for group in _GROUP.finditer(shape, start, end)]
    count = len(groups)
    candidates = [
        (first, until, formats)
        for first in range(count)
        for until in range(first + 1, min(first + _MOST_GROUPS, count) + 1)
        if until - first < count
        and (formats := formats_for(shape[groups[first][0] : groups[until - 1][1]], region))
    ]
    # In a row of figures, any three or four could pass for a phone. So a part that has spaces, and no
    # checksum, counts only if the groups on both sides of it read as numbers too, or are a single one.
    opens, closes = {0}, {count}
    for first, until, _ in candidates:
        if first in opens:
            opens.add(until)
    for first, until, _ in reversed(candidates):
        if until in closes:
            closes.add(first)
    parts: list[Part] = []
    for first, until, formats in candidates:
        if not (until - first in (1, count - 1) or (first in opens and until in closes)):
            formats = tuple(form for form in formats if form.sure or form.checksum)
        if formats:
            parts.append((groups[first][0], groups[until - 1][1], formats))
    return tuple(sorted(parts, key=lambda part: (not part[2][0].sure, part[0], -part[1])))


def formats_for(shape: bytes, region: str) -> tuple[Format, ...]:
    return _fitting(shape, region) if _SHORTEST_NUMBER <= len(shape) <= _LONGEST_NUMBER else ()


@lru_cache(maxsize=8192)
def _fitting(shape: bytes, region: str) -> tuple[Format, ...]:
    in_region = (form for form in FORMATS if not form.regions or region in form.regions.split())
    return tuple(form for form in in_region if form.has_shape(shape))
