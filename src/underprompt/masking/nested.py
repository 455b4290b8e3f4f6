"""Masking nested data by path: JSON fields, and what the host gives to `protect`."""

import dataclasses
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple, cast

import orjson
from pydantic import BaseModel

from underprompt.core.errors import Refusal
from underprompt.core.kinds import Kind
from underprompt.detect import kind_of_label
from underprompt.masking.batch import Batch, Unhidden
from underprompt.masking.places import is_public
from underprompt.masking.scalars import json_scalar
from underprompt.policy.rulebook import Rulebook
from underprompt.policy.treatment import Strategy, Treatment, strictest
from underprompt.vault.vault import Origin

MAX_DEPTH = 64
# A shorter number can't be a phone, a card or an ID.
_MIN_SCANNED_DIGITS = 9
_SCALARS = frozenset({str, int, float, bool, type(None), Decimal, date, datetime})


class Unscanned(NamedTuple):
    """A string that waits for the batch's scan. `number` is what it was, if a number."""

    text: str
    origin: Origin | None
    number: object = None


def as_container(value: object, depth: int) -> dict[Any, Any] | list[Any] | None:
    if depth > MAX_DEPTH:
        raise Refusal("too_large", f"The data is nested over {MAX_DEPTH} deep. Flatten it.")
    if type(value) in _SCALARS:
        return None
    if isinstance(value, Mapping):
        return dict(cast(Mapping[Any, Any], value))
    if isinstance(value, BaseModel):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "_asdict"):
        return cast(Any, value)._asdict()
    if isinstance(value, list | tuple | set | frozenset):
        return list(cast(Iterable[Any], value))
    return None


# Bounded, since keys come from the data.
@lru_cache(maxsize=4096)
def _hiding(
    rulebook: Rulebook, entity: str, path: str, key: str, is_flag: bool
) -> tuple[Kind, Treatment | None]:
    """What a member's path and key say of it."""
    if entity in rulebook.catalog.entities and (listed := rulebook.fields(entity).get(path)):
        return listed.kind, listed.treatment
    labelled = None if is_flag else kind_of_label(key)
    by_kind = rulebook.for_kind(labelled) if labelled else None
    return labelled or Kind.VALUE, strictest((rulebook.at(entity, path, labelled), by_kind))


class NestedMasker:
    """`walk` leaves an `Unhidden` for what paths and keys name, and an `Unscanned` for other strings. See `finish`."""

    def __init__(self, batch: Batch, entity: str, origin: Origin | None) -> None:
        self._batch = batch
        self._entity = entity
        self._origin = origin
        rulebook = batch.text.rulebook
        self._rulebook = rulebook
        self._listed = rulebook.fields(entity) if entity in rulebook.catalog.entities else {}

    def walk(self, value: object, path: str, kind: Kind, treatment: Treatment | None, depth: int = 0) -> Any:
        container = as_container(value, depth)
        if treatment and not (isinstance(container, list) and treatment.strategy is not Strategy.REDACT):
            return self._hidden(value, container, path, kind, treatment, depth)
        if isinstance(container, list):
            return [self.walk(item, path, kind, treatment, depth + 1) for item in container]
        if container is not None:
            return dict(
                filter(None, (self._member(str(key), item, path, depth) for key, item in container.items()))
            )
        return self._visible(json_scalar(value, self._batch.zone), path)

    def _member(self, key: str, value: object, parent: str, depth: int) -> tuple[Unscanned, Any] | None:
        path = f"{parent}.{key}" if parent else key
        kind, treatment = _hiding(self._rulebook, self._entity, path, key, isinstance(value, bool))
        # A placeholder would tell that the key is there, which `redact` hides.
        if treatment and treatment.strategy in (Strategy.REDACT, Strategy.DROP):
            self._hidden(value, as_container(value, depth), path, kind, treatment, depth)
            return None
        return self._unscanned(key), self.walk(value, path, kind, treatment, depth + 1)

    def _hidden(
        self, value: object, container: Any, path: str, kind: Kind, treatment: Treatment, depth: int
    ) -> Any:
        if container is None:
            scalar = str(value) if isinstance(value, Decimal) else json_scalar(value, self._batch.zone)
            text = None if scalar is None else str(scalar)
        else:
            # An object is hidden as one value, keys and all, less the parts that a stricter rule removes.
            text = orjson.dumps(self._leaves(container, path, kind, treatment, depth)).decode()
        origin = self._origin and Origin(self._origin.entity, path, self._origin.key)
        return self._batch.will_hide(text, kind, treatment, origin)

    def _leaves(self, value: object, path: str, kind: Kind, treatment: Treatment, depth: int) -> Any:
        container = as_container(value, depth)
        if isinstance(container, list):
            return [self._leaves(item, path, kind, treatment, depth + 1) for item in container]
        if container is None:
            text = str(json_scalar(value, self._batch.zone))
            self._batch.text.seen.add([text] if isinstance(value, str) else [], kind, treatment)
            return None if value is None else text
        return {
            key: self._leaves(container[name], f"{path}.{key}", kind, treatment, depth + 1)
            for key, name in sorted((str(name), name) for name in container)
            if not self._is_removed(f"{path}.{key}", key)
        }

    def _is_removed(self, path: str, key: str) -> bool:
        listed = self._listed.get(path)
        treatment = listed.treatment if listed else self._rulebook.at(self._entity, path, kind_of_label(key))
        return treatment is not None and treatment.strategy in (Strategy.REDACT, Strategy.DROP)

    def _visible(self, scalar: object, path: str) -> Any:
        listed = self._listed.get(path)
        if listed and is_public(listed.spec, str(scalar)):
            return scalar
        if isinstance(scalar, str):
            return self._unscanned(scalar)
        if type(scalar) is int and len(str(scalar)) >= _MIN_SCANNED_DIGITS:
            return self._unscanned(str(scalar), scalar)
        return scalar

    def _unscanned(self, text: str, number: object = None) -> Unscanned:
        self._batch.will_scan([text])
        return Unscanned(text, self._origin, number)


def finish(batch: Batch, value: Any) -> Any:
    """What `walk` returned, with its strings masked. The batch has been scanned."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, Unhidden):
        return value.stand_in
    if isinstance(value, Unscanned):
        masked = batch.scanned(value.text, value.origin)
        return value.number if value.number is not None and masked == value.text else masked
    if isinstance(value, list):
        return [finish(batch, item) for item in cast(list[Any], value)]
    if isinstance(value, dict):
        return {finish(batch, key): finish(batch, item) for key, item in cast(dict[Any, Any], value).items()}
    return value
