"""What an action's argument accepts. An argument with no marker takes the model's own words, and no token."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn


class NestedMarker(TypeError):
    pass


class _OnParameter:
    def __get_pydantic_json_schema__(self, *_: object) -> NoReturn:
        # Pydantic meets a marker only inside a model, where nothing would enforce it.
        raise NestedMarker


@dataclass(frozen=True, init=False)
class Token(_OnParameter):
    """A pseudonym of one of these kinds. The function gets its value."""

    kinds: tuple[str, ...]

    def __init__(self, kind: str, *more: str) -> None:
        object.__setattr__(self, "kinds", (kind, *more))


@dataclass(frozen=True)
class Ref(_OnParameter):
    """A ref of this entity. The function gets the record's key or, with `field`, that field's value."""

    entity: str
    field: str | None = None


@dataclass(frozen=True)
class Draft(_OnParameter):
    """Plan parts, limited to the own records of the argument that `recipient` names. The function gets the text.

    So is every other `Token` and `Ref` of the action, since it may go along, but for those named in `exempt`.
    """

    recipient: str
    exempt: Sequence[str] = ()


Marker = Token | Ref | Draft


def packed(marker: Marker) -> list[Any]:
    if isinstance(marker, Draft):
        return ["Draft", marker.recipient, list(marker.exempt)]
    values: Iterable[Any] = marker.kinds if isinstance(marker, Token) else vars(marker).values()
    return [type(marker).__name__, *values]


def unpacked(stored: list[Any]) -> Marker:
    return {"Token": Token, "Ref": Ref, "Draft": Draft}[stored[0]](*stored[1:])
