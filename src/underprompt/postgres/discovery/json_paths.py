"""Finds the personal paths in a column of JSON documents or arrays."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from types import NoneType
from typing import Any, cast

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import MAX_NAME_BYTES, Field, FieldType
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.evidence import Evidence, is_ordinary
from underprompt.postgres.discovery.facts import is_account_fact, is_scanned
from underprompt.postgres.discovery.names import (
    is_explained,
    is_party,
    named_kind,
    names_someone,
    sensitive_topic,
)
from underprompt.postgres.discovery.schema import Column
from underprompt.postgres.discovery.strings import judge_string
from underprompt.postgres.discovery.verdict import Verdict, unsure

Path = tuple[str, ...]

# Any other key may be data itself (an email, an id), and must not reach the catalog.
_PLAIN_KEY = re.compile(r"[^\W\d][\w-]{0,39}")
_ANY_KEY = "*"
_MAX_PATHS = 200
_PARTLY_SHOWN = (Kind.CARD, Kind.IBAN, Kind.NATIONAL_ID, Kind.PASSPORT)


class _Leaves:
    """The values of sampled documents, by path. Arrays add no segment."""

    def __init__(self, column: str, documents: list[str]) -> None:
        self.values: defaultdict[Path, list[Any]] = defaultdict(list)
        self.in_arrays: set[Path] = set()
        for document in documents:
            with suppress(ValueError, RecursionError):  # The sample cut it short.
                self._add(json.loads(document), (column,), in_array=False)

    def _add(self, value: Any, path: Path, in_array: bool) -> None:
        if isinstance(value, dict):
            for key, item in cast("dict[str, Any]", value).items():
                if not (is_plain := _PLAIN_KEY.fullmatch(key)):
                    self.values[*path, _ANY_KEY].append(key)
                self._add(item, (*path, key if is_plain else _ANY_KEY), in_array)
        elif isinstance(value, list):
            for item in cast("list[Any]", value):
                self._add(item, path, in_array=True)
        else:
            self.values[path].append(value)
            if in_array:
                self.in_arrays.add(path)


def _kind_by_name(path: Path, values: list[Any], of_person: bool) -> Kind | None:
    """A path can't be left out, so what a column would be left out for is a secret here."""
    of_person = of_person or any(map(words.PEOPLE.heads, path[:-1]))
    if any(sensitive_topic(key, of_person) for key in path[1:]):
        return Kind.SECRET
    types: set[type[Any]] = {type(value) for value in values if value is not None}
    if types == {bool} or words.PLACES.ends(path[-1]) or words.ABOUT.heads(path[-1]):
        return None
    field_type = FieldType.INTEGER if types and str not in types else FieldType.TEXT
    inherited = next(filter(None, (named_kind(key, field_type) for key in reversed(path))), None)
    if len(path) > 1 and words.OWN_NAME.is_all_of(path[-1]) and inherited is not Kind.SECRET:
        is_thing = any(sort.heads(path[-2]) for sort in (words.GOODS, words.THINGS, words.BUSINESSES))
        return None if is_thing else Kind.NAME
    return inherited


def _path_field(path: Path, values: list[Any], of_person: bool, evidence: Evidence) -> Field | None:
    """None for a value that needs no field of its own."""
    strings = [value[:300] for value in values if isinstance(value, str) and value]
    # A secret's text is hidden wherever it turns up, and "true" must not be.
    field_type = (
        FieldType.BOOLEAN if {type(value) for value in values} - {NoneType} == {bool} else FieldType.TEXT
    )
    if kind := _kind_by_name(path, values, of_person):
        return Field(type=field_type, kind=evidence.corrected(kind, strings))
    is_known = is_account_fact(path[-1], strings) or (strings and is_scanned(path[-1], strings))
    is_doubtful = of_person and not is_known
    if values and not strings:
        return Field(type=field_type, kind=Kind.SECRET) if is_doubtful else None
    field = judge_string(path[-1], strings, evidence, of_person=of_person).field or Field(kind=Kind.SECRET)
    if not field.kind and any(map(is_party, path[-2:-1])) and not is_explained(path[-1]):
        return Field(kind=Kind.ADDRESS)
    if is_doubtful and not field.kind:
        return Field(kind=Kind.SECRET)
    return field if field.kind or field.type is FieldType.LABEL else None


def _are_everyday_words(values: list[Any]) -> bool:
    strings = [value for value in values if isinstance(value, str) and value]
    return any(map(is_ordinary, strings)) or 0 < len(set(strings)) <= len(strings) / 3


def judge_json(
    column: Column, kind: Kind | None, documents: list[str], of_person: bool, evidence: Evidence
) -> Verdict:
    is_list = column.is_array and not column.base_type.startswith("json")
    # The last four of each value in a card's object would show its expiry and part of its CVV.
    if kind and (is_list or kind not in _PARTLY_SHOWN):
        return Verdict(Field(type=FieldType.JSON, kind=kind))
    leaves = _Leaves(column.name, documents)
    found = leaves.values or ({(column.name,): list[Any]()} if is_list else {})
    if not found or len(found) > _MAX_PATHS:
        return unsure("JSON with no steady keys" if found else "JSON with no values to judge by")
    paths: dict[str, Field] = {}
    for path, values in found.items():
        if not (field := _path_field(path, values, of_person, evidence)):
            continue
        name = ".".join(path)
        is_nameable = len(path) > 1 and _ANY_KEY not in path and len(name.encode()) <= MAX_NAME_BYTES
        if not field.kind:
            # A label that most rows have is worth filtering by.
            if is_nameable and path not in leaves.in_arrays and len(values) > max(1, len(documents) / 2):
                paths[name] = field
            continue
        # As a secret, a `large` or a `none` would be hidden in every text.
        if field.kind is Kind.SECRET and _are_everyday_words(values):
            return unsure("a detail of no known sort, inside it")
        if len(path) == len(found) == 1:
            return Verdict(Field(type=FieldType.JSON, kind=field.kind))
        is_named = _kind_by_name(path, values, of_person) or any(map(names_someone, path[-1:]))
        if not (is_nameable and (is_named or len(values) > 1 or len(documents) == 1)):
            return unsure("JSON with no steady keys")
        if Verdict(field).is_withheld and path in leaves.in_arrays:
            return unsure("a secret inside an array, which no view can remove")
        paths[name] = field
    return Verdict(Field(type=FieldType.JSON), paths)
