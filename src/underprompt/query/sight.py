"""The schema as one person's model sees it, and the paths through it."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal

from underprompt.access.roles import Access
from underprompt.core.errors import Refusal
from underprompt.core.kinds import Kind
from underprompt.core.normalise import squeeze
from underprompt.policy.catalog import REF, STRINGS, Relation, ToMany
from underprompt.policy.rulebook import Rulebook, RuledField
from underprompt.query.checked import Column, Source

MAX_SOURCES = 12
_MAX_LISTED = 60
_OWN_NAME = re.compile(
    r"(first|last|given|family|middle|full|sur|fore)?name|nombre(completo)?|\w*apellidos?\d?"
)
_TITLES = ("name", "title", "number", "code", "subject", "nombre", "titulo", "numero", "codigo", "asunto")


def listed(names: Iterable[str]) -> str:
    names = list(names)
    return (
        ", ".join(names[:_MAX_LISTED]) + (" and more (see describe)" if names[_MAX_LISTED:] else "") or "none"
    )


class Sight:
    """An entity that is excluded or unreadable is not here at all, and neither is any way to it."""

    def __init__(self, rulebook: Rulebook, access: Access) -> None:
        self.rulebook = rulebook
        self.access = access
        self.catalog = rulebook.catalog

    def sees(self, entity: str) -> bool:
        return (
            entity in self.catalog.entities
            and entity not in self.rulebook.excluded
            and self.access.may_read(entity)
        )

    def entities(self) -> list[str]:
        return list(filter(self.sees, self.catalog.entities))

    def require(self, entity: str) -> None:
        if not self.access.has_role:
            raise Refusal("forbidden", "This account has no role here, so it can't read any records.")
        if not self.sees(entity):
            raise Refusal(
                "unknown_entity", f"That entity isn't available. Use one of: {listed(self.entities())}."
            )

    def fields(self, entity: str) -> dict[str, RuledField]:
        fields = self.rulebook.fields(entity)
        return {
            name: field for name, field in fields.items() if not field.spec.uses or self._sees_uses(field)
        }

    def _sees_uses(self, field: RuledField) -> bool:
        used = filter(None, (self.catalog.used_field(field.entity, use) for use in field.spec.uses))
        return all(self.access.may_read(entity) for entity, _ in used)

    def relations(self, entity: str) -> dict[str, Relation]:
        return {name: each for name, each in self.rulebook.relations(entity).items() if self.sees(each.to)}

    def to_many(self, entity: str) -> dict[str, ToMany]:
        return {
            name: each
            for name, each in self.catalog.to_many[entity].items()
            if self.sees(each.entity) and each.relation in self.rulebook.relations(each.entity)
        }

    def has_refs(self, entity: str) -> bool:
        return bool(self.catalog.entities[entity].key)

    def default_paths(self, entity: str) -> list[str]:
        """What "every field" means."""
        owner = self.catalog.entities[entity]
        fields = self.fields(entity).values()
        return [
            *(f.name for f in fields if not (f.is_ref_only or f.is_dropped or owner.json_root(f.name))),
            *(name for name, relation in self.relations(entity).items() if self.has_refs(relation.to)),
        ]

    def title_fields(self, entity: str) -> list[RuledField]:
        """What a person calls a record: its name, or else its title or number, or else its key."""
        owner, fields = self.catalog.entities[entity], self.fields(entity).values()
        plain = [field for field in fields if not owner.json_root(field.name) and not field.is_ref_only]
        names = [field for field in plain if field.kind is Kind.NAME]
        names = [field for field in names if _OWN_NAME.fullmatch(squeeze(field.name))] or names[:1]
        titles = [field for field in plain if field.name.lower() in _TITLES][:1]
        keys = [field for field in fields if (field.spec.column or field.name) in owner.key]
        return (names or titles if owner.person else titles) or keys

    def source(self, entity: str) -> Source:
        return Source(entity, self.access.readable_rows(entity), self._is_key_hidden(entity, ()))

    def _is_key_hidden(self, name: str, visited: tuple[str, ...]) -> bool:
        entity = self.catalog.entities[name]
        fields = {field.spec.column or field.name: field for field in self.rulebook.fields(name).values()}
        for column in entity.key:
            field = fields.get(column)
            targets = [relation.to for relation in entity.relations.values() if column in relation.columns]
            if field and (field.treatment or (field.spec.type in STRINGS and not field.spec.public)):
                return True
            if not (field or targets) or any(
                self._is_key_hidden(to, (*visited, name)) for to in targets if to not in visited
            ):
                return True
        return False


class Paths:
    """Turns paths such as `customer.city` into columns, joining each source once."""

    def __init__(
        self, sight: Sight, root: Source, many: Mapping[str, Literal["with", "without"]] | None = None
    ) -> None:
        self.sight = sight
        self.root = root
        self._many = many or {}

    def column(self, path: str, place: str, start: Source | None = None) -> Column:
        """`place` says where in the arguments the path stood. The path itself is input, so no error repeats it."""
        source, rest, walked = start or self.root, path, ""
        while True:
            if rest == REF:
                return self._ref(source, place)
            field = self.sight.fields(source.entity).get(rest)
            if field and not field.is_ref_only:
                return Column(source, field)
            step, _, after = rest.partition(".")
            walked += step
            child = self._child(source, step, walked, place)
            if child is None:
                return self._key_column(source, rest, field, place)
            if not after:
                return self._ref(child, place)
            source, rest, walked = child, after, walked + "."

    def to_many(self, path: str, place: str) -> None:
        source, walked = self.root, ""
        for step in path.split("."):
            walked += step
            child = self._child(source, step, walked, place)
            if child is None or (walked == path and not child.many):
                names = listed(self.sight.to_many(source.entity))
                raise Refusal(
                    "unknown_field", f"{place} is no to-many relation of {source.entity}. It has: {names}."
                )
            source, walked = child, walked + "."

    def _child(self, source: Source, name: str, path: str, place: str) -> Source | None:
        if name in source.children:
            return source.children[name]
        if relation := self.sight.relations(source.entity).get(name):
            return self._join(source, name, relation.to, name, None)
        many = self.sight.to_many(source.entity).get(name)
        if many and path not in self._many:
            raise Refusal(
                "invalid_query",
                f"{place} goes through {name}, a to-many relation. To filter by it, name {path} in `with` or "
                f"`without`. To read or total it, query {many.entity} and filter or group by {many.relation}.",
            )
        return many and self._join(source, name, many.entity, many.relation, self._many[path])

    def _join(
        self, parent: Source, name: str, entity: str, relation: str, many: Literal["with", "without"] | None
    ) -> Source:
        if len(list(self.root.walk())) >= MAX_SOURCES:
            raise Refusal("too_large", f"A query may reach at most {MAX_SOURCES} entities. Split it.")
        child = parent.children[name] = self.sight.source(entity)
        child.parent, child.relation, child.many = parent, relation, many
        return child

    def _key_column(self, source: Source, name: str, field: RuledField | None, place: str) -> Column:
        """A key or a foreign key, asked for by its column's name, is a ref."""
        entity = self.sight.catalog.entities[source.entity]
        relations = self.sight.relations(source.entity)
        for relation_name, relation in relations.items():
            if relation.columns == (name,):
                child = source.children.get(relation_name)
                return self._ref(
                    child or self._join(source, relation_name, relation.to, relation_name, None), place
                )
        if field and entity.key == (field.spec.column or name,):
            return self._ref(source, place)
        cut = entity.relations.get(name.partition(".")[0])
        if cut and self.sight.sees(cut.to):
            raise Refusal(
                "hidden_field", f"The link from {source.entity} to {cut.to} is hidden from the assistant."
            )
        names = listed(self.sight.default_paths(source.entity))
        raise Refusal("unknown_field", f"{place} is no field of {source.entity}. It has: {names}.")

    def _ref(self, source: Source, place: str) -> Column:
        if not self.sight.has_refs(source.entity):
            raise Refusal(
                "invalid_query", f"{place}: {source.entity} has no key, so no refs. Name one of its fields."
            )
        return Column(source)
