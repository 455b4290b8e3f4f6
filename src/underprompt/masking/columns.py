"""Masking a query's rows, a column at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

from underprompt.core.audit import Key
from underprompt.core.errors import Refusal
from underprompt.detect.scanner import MAX_TEXT_LENGTH
from underprompt.masking.batch import Batch, present
from underprompt.masking.nested import NestedMasker, finish
from underprompt.masking.places import is_public
from underprompt.masking.scalars import json_scalars
from underprompt.policy.catalog import STRINGS, FieldType
from underprompt.policy.rulebook import RuledField
from underprompt.vault.vault import Origin


class RawColumn(NamedTuple):
    """`field` is an entity's name for a column of keys, and None for figures. `keys` are the rows' owners."""

    field: RuledField | str | None
    values: Sequence[Any]
    keys: Sequence[Key | None] | None = None


# A column's masked values or, if it holds text, what gives them once the batch is scanned.
Begun = Sequence[Any] | Callable[[], Sequence[Any]]


def mask_columns(batch: Batch, columns: Sequence[RawColumn]) -> list[Sequence[Any]]:
    begun = [_begin(batch, column) for column in columns]
    if batch.unscanned_length > MAX_TEXT_LENGTH:
        raise Refusal(
            "too_large",
            f"The rows hold over {MAX_TEXT_LENGTH:,} characters of text. Ask for fewer rows or fields.",
        )
    batch.scan()
    return [each() if callable(each) else each for each in begun]


def _begin(batch: Batch, column: RawColumn) -> Begun:
    field, values, keys = column
    if isinstance(field, str):
        return present(values, lambda found: batch.text.vault.refs(field, found))
    if field is None:
        return json_scalars(values, batch.zone)
    spec, origin = field.spec, Origin(field.entity, field.name)
    if spec.type is FieldType.JSON and not spec.is_cut:
        walked = [
            NestedMasker(batch, field.entity, origin._replace(key=key)).walk(
                value, field.name, field.kind, field.treatment
            )
            for value, key in zip(values, keys or repeat(None), strict=False)
        ]
        return partial(finish, batch, walked)
    if field.treatment:
        return batch.hide(values, field.kind, field.treatment, origin, keys, is_cut=spec.is_cut)
    if spec.type in STRINGS and not spec.public:
        texts = (
            [None if text and is_public(spec, text) else text for text in values] if spec.place else values
        )
        batch.will_scan(texts)
        return lambda: _with_changes(values, batch.scanned_column(texts, origin, keys))
    return (
        values if spec.type in STRINGS or spec.type is FieldType.BOOLEAN else json_scalars(values, batch.zone)
    )


def _with_changes(values: Sequence[Any], changed: dict[int, str]) -> Sequence[Any]:
    return list(map(changed.get, range(len(values)), values)) if changed else values
