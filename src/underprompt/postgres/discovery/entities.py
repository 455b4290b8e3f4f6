"""Turns the chosen tables, their verdicts and their routes into the catalog's entities."""

from collections import Counter
from collections.abc import Collection, Mapping

from underprompt.core.kinds import Kind
from underprompt.core.tokens import token_prefix
from underprompt.policy.catalog import DATES, MAX_NAME_BYTES, REF, Entity, Field, FieldType, Relation
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.columns import Classifier
from underprompt.postgres.discovery.links import is_polymorphic, relation_name, without_id
from underprompt.postgres.discovery.routes import Routes
from underprompt.postgres.discovery.schema import ForeignKey, Schema, Table, TableId
from underprompt.postgres.discovery.tables import live_rows
from underprompt.postgres.discovery.verdict import Verdict, Verdicts
from underprompt.postgres.discovery.words import singular, stems_of

# Short enough to take a suffix and still be a name.
_STEM_LENGTH = 13


def _fitted(name: str) -> str:
    """A name that the catalog accepts."""
    plain = "".join(char if char.isprintable() and char != "." else "_" for char in name)
    return plain.encode()[:MAX_NAME_BYTES].decode(errors="ignore")


def _is_field_name(column: str) -> bool:
    return column not in (REF, "") and _fitted(column) == column


def entity_names(tables: Collection[TableId]) -> dict[TableId, str]:
    """The table's name, with its schema's in front if another table has it too."""
    counts = Counter(token_prefix(table.name) for table in tables)
    names: dict[TableId, str] = {}
    used: set[str] = set()
    for table in tables:
        is_plain = table.schema == "public" or counts[token_prefix(table.name)] == 1
        name = table.name if is_plain else f"{table.schema}_{table.name}"
        name = _fitted(name)
        if token_prefix(name) in used:
            name = f"{name[:_STEM_LENGTH]}_{len(used)}"
        used.add(token_prefix(name))
        names[table] = name
    return names


def holds_personal_data(verdicts: Mapping[str, Verdict]) -> bool:
    return any(verdict.kind for verdict in verdicts.values())


class EntityBuilder:
    def __init__(
        self, schema: Schema, names: dict[TableId, str], classifier: Classifier, verdicts: Verdicts
    ) -> None:
        self._schema, self._names, self._classifier, self._verdicts = schema, names, classifier, verdicts
        self._relations = {table: self._name_relations(schema[table]) for table in names}
        # Entity to column to the reason.
        self.left_out: dict[str, dict[str, str]] = {}

    def _key(self, table: Table) -> tuple[str, ...]:
        verdicts = self._verdicts[table.id]
        is_usable = all(_is_field_name(column) and not verdicts[column].is_withheld for column in table.key)
        return table.key if is_usable else ()

    def _part_of(self, table: Table, routes: Routes | None) -> str | None:
        """The relation to a soft-deleted parent that this table's rows are lines of."""
        stems = stems_of(table.id.name)
        for key, name in self._relations[table.id].items():
            parent = self._schema[key.to]
            is_glued = table.id.name in (singular(parent.id.name) + word for word in ("line", "item"))
            is_named_after = set(stems_of(parent.id.name)) < set(stems) or is_glued
            is_document = not (
                self._classifier.is_person(parent)
                or words.GOODS.heads(parent.id.name)
                or words.TENANTS.heads(parent.id.name)
            )
            is_required = all(table.columns[column].not_null for column in key.columns)
            is_line = is_named_after or (is_document and words.LINES.heads(table.id.name))
            is_apart = parent is not table and (routes is None or routes.stands_without(parent.id, table.id))
            if is_line and is_required and is_apart and live_rows(parent):
                return name
        return None

    def _name_relations(self, table: Table) -> dict[ForeignKey, str]:
        keys = [key for key in dict.fromkeys(table.foreign_keys) if key.to in self._names]
        linked = {column for key in keys for column in key.columns}
        taken = {name for name in table.columns if name not in linked or name in table.key}
        named: dict[ForeignKey, str] = {}
        for key in sorted(keys, key=lambda key: list(table.columns).index(key.columns[-1])):
            named[key] = relation_name(key, taken)
            taken.add(named[key])
        return named

    def _points_at_people(self, table: Table, column: str) -> bool:
        targets = [self._schema[key.to] for key in table.foreign_keys if key.columns[-1] == column]
        if targets:
            return any(self._classifier.is_person(t) or t.id not in self._verdicts for t in targets)
        stem = without_id(column)
        is_id = stem != column or table.columns[column].type in (FieldType.INTEGER, FieldType.UUID)
        return is_id and (words.BY_SOMEONE.ends(stem) or (stem != column and words.PEOPLE.ends(stem)))

    def _key_field(self, table: Table, column: str, field: Field | None) -> Field:
        if field is None:
            return Field(type=table.columns[column].type or FieldType.TEXT, kind=Kind.NAME)
        of_people = self._classifier.is_person(table) or self._points_at_people(table, column)
        is_plain = field.public or (field.type in (FieldType.INTEGER, *DATES) and not field.kind)
        is_plain = is_plain or (
            field.type is FieldType.LABEL and not field.kind and self._classifier.is_plain_key(table, column)
        )
        return field.model_copy(update={"visible": is_plain and not of_people})

    def _why_unlinked_is_left_out(self, table: Table, column: str, field: Field) -> str | None:
        """An id that no relation holds would reach the model as it is."""
        targets = [key.to for key in table.foreign_keys if column in key.columns]
        if is_polymorphic(table, column):
            return "points at several tables"
        if not targets:
            is_persons = not field.kind and self._points_at_people(table, column)
            return "a person's id, from no known table" if is_persons else None
        is_lookup = not self._points_at_people(table, column) and (
            field.type is FieldType.INTEGER or not holds_personal_data(self._verdicts.get(targets[0], {}))
        )
        if is_lookup and (field.type is not FieldType.UUID or words.CURRENCIES.ends(column)):
            return None
        return f"points at {targets[0]}, which is left out"

    def build(self, table: Table, routes: Routes | None) -> Entity:
        name, key, relations = self._names[table.id], self._key(table), self._relations[table.id]
        linked = {column for foreign_key in relations for column in foreign_key.columns}
        fields: dict[str, Field] = {}
        left_out = self.left_out[name] = {}
        for column, (field, paths, why) in self._verdicts[table.id].items():
            if column in key:
                field = self._key_field(table, column, field)
            elif column in linked:
                continue
            elif field:
                why = self._why_unlinked_is_left_out(table, column, field)
            if column not in key and (why or field is None):
                left_out[column] = why or ""
            elif field:
                label = column if _is_field_name(column) else _fitted(f"{column}_value")
                details = {
                    "description": table.columns[column].comment,
                    "column": None if label == column else column,
                }
                fields[label] = field.model_copy(update=details)
                fields.update({label + path.removeprefix(column): inner for path, inner in paths.items()})
        entity = Entity(
            table=None if name == table.id.name else table.id.name,
            schema=table.id.schema,
            description=table.comment,
            person=self._classifier.is_person(table),
            key=key,
            where=live_rows(table),
            fields=fields,
            relations={label: self._relation(foreign_key) for foreign_key, label in relations.items()},
            left_out=tuple(left_out),
        )
        route = self._route(table.id, routes) if routes else {}
        if (parent := self._part_of(table, routes)) != route.get("tenant_via"):
            route["part_of"] = parent
        return entity.model_copy(update=route)

    def _relation(self, key: ForeignKey) -> Relation:
        is_to_key = key.references == self._key(self._schema[key.to])
        return Relation(
            to=self._names[key.to], columns=key.columns, references=() if is_to_key else key.references
        )

    def _route(self, table: TableId, routes: Routes) -> dict[str, object]:
        if chain := routes.chains.get(table):
            if chain.hops:
                return {"tenant_via": self._relations[table][chain.hops[0]]}
            return {"tenant_column": chain.column}
        if owners := routes.owners.get(table):
            return {"tenant_from": tuple(f"{self._names[t]}.{self._relations[t][key]}" for t, key in owners)}
        return {"shared": True}
