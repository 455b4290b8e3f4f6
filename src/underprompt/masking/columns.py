"""Masking a query's rows, a column at a time."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple

from underprompt.core.audit import Key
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


def mask_columns(batch: Batch, columns: Sequence[RawColumn]) -> list[Sequence[Any]]:
    begun = [_begin(batch, column) for column in columns]
    batch.scan()
    return [_finish(batch, column, values) for column, values in zip(columns, begun, strict=True)]


def _is_scanned(field: RuledField) -> bool:
    return field.spec.type in STRINGS and not field.treatment and not field.spec.public


def _less_places(field: RuledField, values: Sequence[Any]) -> Sequence[Any]:
    return [v for v in values if v and not is_public(field.spec, v)] if field.spec.place else values


def _origins(field: RuledField, column: RawColumn) -> list[Origin]:
    return [Origin(field.entity, field.name, key) for key in column.keys or repeat(None, len(column.values))]


def _begin(batch: Batch, column: RawColumn) -> Sequence[Any]:
    field, values, keys = column
    if isinstance(field, str):
        return present(values, lambda found: batch.text.vault.refs(field, found))
    if field is None:
        return json_scalars(values, batch.zone)
    if field.spec.type is FieldType.JSON and not field.spec.is_cut:
        return [
            NestedMasker(batch, field.entity, origin).walk(value, field.name, field.kind, field.treatment)
            for value, origin in zip(values, _origins(field, column), strict=True)
        ]
    if field.treatment:
        origin = Origin(field.entity, field.name)
        return batch.hide(values, field.kind, field.treatment, origin, keys, is_cut=field.spec.is_cut)
    if _is_scanned(field):
        batch.will_scan(_less_places(field, values))
    if field.spec.type in STRINGS or field.spec.type is FieldType.BOOLEAN:
        return values
    return json_scalars(values, batch.zone)


def _finish(batch: Batch, column: RawColumn, values: Sequence[Any]) -> Sequence[Any]:
    field = column.field
    if not isinstance(field, RuledField):
        return values
    if field.spec.type is FieldType.JSON:
        return finish(batch, values)
    if not _is_scanned(field) or batch.is_clean(values):
        return values
    return [
        value
        if value and is_public(field.spec, value)
        else batch.scanned(value, origin, is_field=origin.key is not None)
        for value, origin in zip(values, _origins(field, column), strict=True)
    ]
