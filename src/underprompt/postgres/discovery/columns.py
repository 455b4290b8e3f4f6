"""Sorts each column into a field, with its kind, or out of the catalog. When unsure, it hides."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import Field, FieldType
from underprompt.postgres.discovery import words
from underprompt.postgres.discovery.evidence import (
    Evidence,
    are_codes,
    are_coordinates,
    are_prose,
    shaped_like_names,
)
from underprompt.postgres.discovery.json_paths import ANY_KEY, values_by_path
from underprompt.postgres.discovery.names import (
    declared_kind,
    is_named_for_people,
    named_kind,
    names_someone,
    sensitive_topic,
)
from underprompt.postgres.discovery.samples import Sample
from underprompt.postgres.discovery.schema import Column, Schema, Table, TableId
from underprompt.postgres.discovery.tables import writes_utc

Samples = Mapping[TableId, Mapping[str, Sample]]
_MAX_PATHS = 200


class Verdict(NamedTuple):
    """A field and the personal paths inside it, or why the column is left out."""

    field: Field | None = None
    paths: Mapping[str, Field] = MappingProxyType({})
    why_left_out: str = ""


def _unsure(topic: str) -> Verdict:
    return Verdict(why_left_out=f"may be personal: {topic}")


class Classifier:
    """Judges by names, types and the samples of every table at once."""

    def __init__(self, schema: Schema, samples: Samples) -> None:
        self._samples = samples
        self._evidence = Evidence()
        self._writes_utc = writes_utc(schema)
        tables = [schema[table] for table in samples]
        self._people = {table.id for table in tables if is_named_for_people(table)}
        for table in tables:
            for column in table.columns.values():
                if column.type is FieldType.TEXT and (kind := self._plain_kind(table, column)):
                    self._evidence.learn(kind, self._values(table, column))
        self._people.update(table.id for table in tables if self._has_people_for_rows(table))

    def is_person(self, table: Table) -> bool:
        return table.id in self._people

    def classify(self, table: Table, column: Column, *, shared: bool = False) -> Verdict:
        kind = self._plain_kind(table, column)
        values = self._values(table, column)
        if column.type is None:
            return Verdict(why_left_out="a secret" if kind else f"no field holds a {column.base_type}")
        topic = sensitive_topic(column.name, self.is_person(table))
        if column.base_type.startswith("macaddr"):
            topic = "a user name or device"
        if topic and kind is not Kind.SECRET:
            return _unsure(topic)
        if column.is_enum:
            return Verdict(Field(type=column.type, public=True))
        if column.type is FieldType.JSON:
            return self._json(table, column, kind, values)
        if column.type is FieldType.TIMESTAMP and not kind:
            # Midnight on every row is a date, which no time zone should move.
            is_date = bool(values) and all(value.endswith(" 00:00:00") for value in values)
            return Verdict(Field(type=column.type, utc=self._writes_utc and not is_date))
        if column.type is not FieldType.TEXT:
            return Verdict(Field(type=column.type, kind=kind))
        if kind in (None, Kind.ADDRESS) and self._evidence.kind_of_values(values, 0.8) is Kind.EMAIL:
            kind = Kind.EMAIL
        if kind:
            return Verdict(
                Field(type=FieldType.LABEL if kind is Kind.COMPANY_TAX_ID else column.type, kind=kind)
            )
        if self._is_public(table, column, values, shared):
            return Verdict(Field(type=FieldType.LABEL, public=True))
        return self._string(column.name, values, _is_heading(table, column))

    def _values(self, table: Table, column: Column) -> list[str]:
        return self._samples[table.id][column.name].values

    def _plain_kind(self, table: Table, column: Column) -> Kind | None:
        is_own_name = column.type is FieldType.TEXT and _is_own_name(table, column)
        if is_own_name and self.is_person(table):
            return Kind.NAME
        return None if is_own_name else declared_kind(table, column)

    def _has_people_for_rows(self, table: Table) -> bool:
        """A table of no known sort, whose `name` column reads like people's."""
        if _is_known_sort(table):
            return False
        named = [c for c in table.columns.values() if c.type is FieldType.TEXT and _is_own_name(table, c)]
        return any(
            shaped_like_names(values) or self._evidence.kind_of_values(values, 0.4) is Kind.NAME
            for values in (self._values(table, column) for column in named)
        )

    def _is_public(self, table: Table, column: Column, values: list[str], shared: bool) -> bool:
        if table.is_view or self.is_person(table) or words.PERFORMERS.ends(table.id.name):
            return False
        if words.CODES.ends(column.name) and are_codes(values):
            return not self._evidence.kind_of_values(values, 0.3)
        is_goods = words.GOODS.ends(table.id.name)
        if not (is_goods or (shared and values)) or not _is_heading(table, column):
            return False
        # A shared table's titles are no tenant's words: a film may be called "Ana Ruiz".
        return (is_goods and shared) or not self._evidence.mention_someone(values)

    def _string(self, name: str, values: list[str], is_heading: bool = False) -> Verdict:
        """A string whose name gives no kind."""
        is_prose = words.PROSE.ends(name) or are_prose(values)
        is_label = is_heading or any(
            v.ends(name) for v in (words.PLACES, words.LABELS, words.GOODS, words.THINGS)
        )
        kind = self._evidence.kind_of_values(values, 0.6 if is_prose or is_label else 0.3)
        if kind in (Kind.NAME, Kind.ADDRESS) and is_label:
            kind = None  # Cities and brands are named after people.
        is_state = 0 < len(set(values)) <= min(8, len(values) / 3) and not any(" " in v for v in values)
        if not kind and names_someone(name) and not (is_state and all(map(str.islower, values))):
            kind = Kind.NAME
        if kind:
            return Verdict(Field(kind=kind))
        if are_coordinates(values):
            return _unsure("coordinates")
        if not (is_prose or is_label) and len(set(values)) > len(values) / 4 and shaped_like_names(values):
            return _unsure("its values are shaped like names")
        return Verdict(Field(type=FieldType.TEXT if is_prose and not is_heading else FieldType.LABEL))

    def _json(self, table: Table, column: Column, kind: Kind | None, documents: list[str]) -> Verdict:
        if kind:
            return Verdict(Field(type=FieldType.JSON, kind=kind))
        found = values_by_path(documents) or {}
        if not found and not (column.is_array and not column.base_type.startswith("json")):
            return _unsure("JSON with no values to judge by")
        if len(found) > _MAX_PATHS:
            return _unsure("JSON with no steady keys")
        paths: dict[str, Field] = {}
        for path, values in found.items() or [((), list[Any]())]:
            kind = self._path_kind((column.name, *path), values, self.is_person(table))
            if kind and (not path or ANY_KEY in path):
                return Verdict(Field(type=FieldType.JSON, kind=kind)) if len(found) < 2 else _unsure(kind)
            if kind:
                paths[".".join((column.name, *path))] = Field(kind=kind)
        return Verdict(Field(type=FieldType.JSON), paths)

    def _path_kind(self, path: tuple[str, ...], values: list[Any], of_person: bool) -> Kind | None:
        """A path can't be left out, so what a column would be left out for is a secret here."""
        strings = [value[:300] for value in values if isinstance(value, str) and value]
        is_number = not strings and any(type(value) in (int, float) for value in values)
        of_person = of_person or any(map(words.PEOPLE.ends, path[:-1]))
        if any(sensitive_topic(key, of_person) for key in path):
            return Kind.SECRET
        if values and all(isinstance(value, bool) for value in values):
            return None
        field_type = FieldType.INTEGER if is_number else FieldType.TEXT
        if kind := named_kind(path[-1], field_type):
            return kind
        if len(path) > 1 and not words.PLACES.ends(path[-1]) and (kind := named_kind(path[-2], field_type)):
            return Kind.NAME if words.OWN_NAME.is_all_of(path[-1]) else kind
        if is_number:
            return None
        if words.OWN_NAME.is_all_of(path[-1]) and of_person:
            return Kind.NAME
        verdict = self._string(path[-1], strings)
        return verdict.field.kind if verdict.field else Kind.SECRET


def _is_known_sort(table: Table) -> bool:
    sorts = (words.GOODS, words.THINGS, words.TENANTS, words.PERFORMERS, words.PLACES, words.LABELS)
    return any(sort.ends(table.id.name) for sort in sorts)


def _is_own_name(table: Table, column: Column) -> bool:
    """`name`, or `product_name` and `product` in `products`."""
    subject = words.words_of(table.id.name)
    rest = [stem for stem in words.words_of(column.name) if stem not in subject]
    is_named = words.OWN_NAME.is_all_of(column.name) or (len(rest) == 1 and words.OWN_NAME.has(rest[0]))
    return (is_named and not named_kind("_".join(subject), FieldType.TEXT)) or (
        not rest and words.words_of(column.name) == subject[-1:] and not declared_kind(table, column)
    )


def _is_heading(table: Table, column: Column) -> bool:
    return _is_own_name(table, column) or (
        words.HEADINGS.ends(column.name) and not words.OWN_NAME.ends(column.name)
    )
