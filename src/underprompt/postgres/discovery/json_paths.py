"""Finds the personal paths in a column of JSON documents or arrays."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, cast

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import Field, FieldType
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.evidence import Evidence
from underprompt.postgres.discovery.names import named_kind, names_someone, sensitive_topic
from underprompt.postgres.discovery.schema import MAX_NAME_BYTES, Column
from underprompt.postgres.discovery.strings import judge_string
from underprompt.postgres.discovery.verdict import Verdict, unsure

Path = tuple[str, ...]

# Any other key may be data itself (an email, an id), and must not reach the catalog.
_PLAIN_KEY = re.compile(r"[^\W\d][\w-]{0,39}")
_ANY_KEY = "*"
_MAX_PATHS = 200
_PARTLY_SHOWN = (Kind.CARD, Kind.IBAN, Kind.NATIONAL_ID, Kind.PASSPORT)


def _leaves(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict):
        for key, item in cast("dict[str, Any]", value).items():
            if not _PLAIN_KEY.fullmatch(key):
                yield (*path, _ANY_KEY), key
            yield from _leaves(item, (*path, key if _PLAIN_KEY.fullmatch(key) else _ANY_KEY))
    elif isinstance(value, list):
        for item in cast("list[Any]", value):
            yield from _leaves(item, path)
    else:
        yield path, value


def _values_by_path(column: str, documents: list[str]) -> dict[Path, list[Any]]:
    found: defaultdict[Path, list[Any]] = defaultdict(list)
    for document in documents:
        try:
            for path, value in _leaves(json.loads(document), (column,)):
                found[path].append(value)
        except (ValueError, RecursionError):
            continue  # The sample cut it short.
    return found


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


def judge_json(
    column: Column, kind: Kind | None, documents: list[str], of_person: bool, evidence: Evidence
) -> Verdict:
    is_list = column.is_array and not column.base_type.startswith("json")
    # The last four of each value in a card's object would show its expiry and part of its CVV.
    if kind and (is_list or kind not in _PARTLY_SHOWN):
        return Verdict(Field(type=FieldType.JSON, kind=kind))
    found = _values_by_path(column.name, documents) or ({(column.name,): list[Any]()} if is_list else {})
    if not found:
        return unsure("JSON with no values to judge by")
    paths: dict[str, Field] = {}
    for path, values in found.items():
        kind = by_name = _kind_by_name(path, values, of_person)
        if not kind and (any(isinstance(value, str) for value in values) or not values):
            strings = [value[:300] for value in values if isinstance(value, str) and value]
            field = judge_string(path[-1], strings, evidence).field
            kind = field.kind if field else Kind.SECRET
        if kind and len(path) == len(found) == 1:
            return Verdict(Field(type=FieldType.JSON, kind=kind))
        is_steady = len(values) > 1 or len(documents) == 1 or by_name or names_someone(path[-1])
        is_nameable = (
            len(path) > 1 and _ANY_KEY not in path and len(".".join(path).encode()) <= MAX_NAME_BYTES
        )
        if len(found) > _MAX_PATHS or (kind and not (is_nameable and is_steady)):
            return unsure("JSON with no steady keys")
        if kind:
            paths[".".join(path)] = Field(kind=kind)
    return Verdict(Field(type=FieldType.JSON), paths)
