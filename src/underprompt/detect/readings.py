"""The ways in which a run of digits and separators could be read. They depend on its shape alone."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from underprompt.core.kinds import Kind
from underprompt.detect.formats import FORMATS

_FEWEST_DIGITS = 4
_MOST_GROUPS = 7
_LONGEST_NUMBER = 48
_MOST_REMEMBERED = 10_000

# Dates, amounts and times are no part of a number beside them, and nor is the tail of a code like INV-5520.
_APART = re.compile(
    rb"(?<![0./+])(?<![0a]-)(?:0000([./-])00?\1(?:00?)|00?([./-])00?\2(?:0000)|00?/00?/00|0+\.00?|0{1,3}\.0{4,}+)"
    rb"(?![./-]?0| 00(?![0:]))"
    rb"|(?<=a)0++(?:[./-]0++)*+|(?<=a-)0{1,5}+(?=[ ]0000)|(?<=0:)00(?!0)|(?<= )00?(?=:0)"
    rb"|(?<=0{9})[/-](?=0{9})|-(?=(?:0{1,3}\.){3}0)"
    rb"|(?<=0)(?:\. |[ ]{3,}|[ ]/[ ](?=0{3}[ 0]{6}))"
)
_NUMBER = re.compile(
    rb"(?:\(\+|\+ ?\(?|\((?=0{1,5}\)[ .-]{0,2}0))?0(?:[ ./-]{0,3}+(?:\(0{1,5}\)[ .-]{0,2}0|\)[ .-]{0,2}0|0))*+"
)
_GROUP = re.compile(rb"[(+]*0(?:[.()-]{0,2}0)*+")


class Test(NamedTuple):
    kind: Kind
    digits: Callable[[bytes], object] | None
    checksum: Callable[[bytes], bool] | None
    sure: bool


Part = tuple[int, int, tuple[Test, ...]]


class Reading(NamedTuple):
    """A stretch that may be one number, or may hold some. Offsets are into the shape that was read."""

    start: int
    end: int
    digit_count: int
    tests: tuple[Test, ...]
    parts: tuple[Part, ...]
    may_be_dni: bool


@cache
def known_readings(_region: str) -> dict[bytes, tuple[Reading, ...]]:
    """What `read` has worked out so far, by shape. A shape holds no digit of a value."""
    return {}


def read(shape: bytes, region: str) -> tuple[Reading, ...]:
    """`shape` has two characters of context at each end."""
    readings = tuple(_reading(shape, start, end, region) for start, end in _stretches(shape))
    if len(shape) <= _LONGEST_NUMBER:
        known = known_readings(region)
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        known[shape] = readings
    return readings


def _stretches(shape: bytes) -> Iterator[tuple[int, int]]:
    start = 0 if shape[:1] in b"(+" else 1
    last = len(shape) - 2
    for end, after in [*(apart.span() for apart in _APART.finditer(shape, 2)), (last, last)]:
        for number in _NUMBER.finditer(shape, start, min(end, last)):
            if number[0].count(b"0") >= _FEWEST_DIGITS:
                yield number.span()
        start = after


def _reading(shape: bytes, start: int, end: int, region: str) -> Reading:
    groups = [group.span() for group in _GROUP.finditer(shape, start, end)]
    parts = [
        (first, last, tests)
        for place, (first, _) in enumerate(groups)
        for _, last in groups[place : place + _MOST_GROUPS]
        if 6 < last - first < end - start and (tests := tests_for(shape[first:last], region))
    ]
    # The order in which parts are tried: sure before unsure, then from the left, then the longest.
    parts.sort(key=lambda part: (not part[2][0].sure, part[0], -part[1]))
    count = shape.count(b"0", start, end)
    tail = shape[end : end + 2]
    may_be_dni = count in (7, 8) and (tail[:1] == b"a" or tail in (b" a", b"-a", b".a"))
    return Reading(start, end, count, tests_for(shape[start:end], region), tuple(parts), may_be_dni)


def tests_for(shape: bytes, region: str) -> tuple[Test, ...]:
    return _short_tests(shape, region) if len(shape) <= _LONGEST_NUMBER else ()


@lru_cache(maxsize=8192)
def _short_tests(shape: bytes, region: str) -> tuple[Test, ...]:
    return tuple(
        Test(
            form.kind,
            re.compile(form.digits.encode()).match if form.digits else None,
            form.checksum,
            form.sure,
        )
        for form, pattern in zip(FORMATS, _shapes(), strict=True)
        if (not form.regions or region in form.regions.split()) and pattern.fullmatch(shape)
    )


@cache
def _shapes() -> list[re.Pattern[bytes]]:
    return [re.compile(form.shape.encode()) for form in FORMATS]
