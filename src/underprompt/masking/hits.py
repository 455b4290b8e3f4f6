"""What the nets catch in a text, and how their catches become one list."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from underprompt.core.kinds import Kind
from underprompt.policy.treatment import Treatment, stricter

# How a value is hidden.
How = tuple[Kind, Treatment]
# A hit's fields, for where a `Hit` would cost too much to make.
Found = tuple[int, int, Kind, Treatment]


class Hit(NamedTuple):
    start: int
    end: int
    kind: Kind
    treatment: Treatment


# Half the cost of calling `Hit`.
hit_of: Callable[[Found], Hit] = partial(tuple.__new__, Hit)  # pyright: ignore


def merged(text: str, hits: Iterable[Found]) -> list[Hit]:
    return list(map(hit_of, merge(text, set(hits))))


def merge(text: str, found: set[Found]) -> list[Found]:
    """Overlapping hits become one, so no half of a value is left. So do a first name and the surname after it."""
    result: list[Found] = []
    name, reached = Kind.NAME, -2
    for hit in sorted(found):
        start, end, kind, treatment = hit
        if start < reached or (
            start == reached + 1 and text[reached] == " " and kind is result[-1][2] is name
        ):
            first, _, last_kind, last_treatment = result.pop()
            kind = kind if end - start > reached - first else last_kind
            end = max(end, reached)
            hit = first, end, kind, stricter(last_treatment, treatment)
        result.append(hit)
        reached = end
    return result
