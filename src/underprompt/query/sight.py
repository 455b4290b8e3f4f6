"""The schema as one person's model sees it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from underprompt.access.roles import EVERY_ROW, Access, RowRule
from underprompt.core.errors import Refusal
from underprompt.core.kinds import Kind
from underprompt.core.normalise import squeeze
from underprompt.policy.catalog import NUMBERS, STRINGS, Relation, ToMany
from underprompt.policy.rulebook import Rulebook, RuledField
from underprompt.query.checked import Source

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
        self._fields: dict[str, dict[str, RuledField]] = {}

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
        if entity not in self._fields:
            fields = self.rulebook.fields(entity).values()
            self._fields[entity] = {f.name: f for f in fields if not f.spec.uses or self._sees_uses(f)}
        return self._fields[entity]

    def _sees_uses(self, field: RuledField) -> bool:
        used = filter(None, (self.catalog.used_field(field.entity, use) for use in field.spec.uses))
        return all(self._reads_all_of(other, field.entity) for other, _ in used)

    def _reads_all_of(self, other: str, entity: str) -> bool:
        """Whether the rows of `other` that go with a readable row of `entity` are all readable too."""
        theirs = self.access.readable_rows(other)
        if other == entity or EVERY_ROW in theirs:
            return bool(theirs)
        relations = self.catalog.entities[other].relations
        upward = [name for name, relation in relations.items() if relation.to == entity]
        own = self.catalog.entities[entity].relations
        return all(
            any(RowRule(parents=((name, ours),)) in theirs for name in upward)
            or any(own[name].to == other and parent in theirs for name, parent in ours.parents)
            for ours in self.access.readable_rows(entity)
        ) and bool(theirs)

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

    def visible_key(self, source: Source) -> RuledField | None:
        """The field by which a person numbers these records, if the way to them compares that very column."""
        if source.parent and not (source.many or source.onward):
            relation = self.catalog.entities[source.parent.entity].relations[source.relation]
            if self.catalog.references(relation) != self.catalog.entities[source.entity].key:
                return None
        key, fields = self.catalog.entities[source.entity].key, self.fields(source.entity).values()
        return next((f for f in fields if (f.spec.column or f.name,) == key and not f.is_ref_only), None)

    def far_side(self, many: ToMany) -> str | None:
        """A link table's other relation. One with figures of its own holds lines, which split a row's amount."""
        entity = self.catalog.entities[many.entity]
        if any(
            f.spec.type in NUMBERS and not f.is_ref_only for f in self.rulebook.fields(many.entity).values()
        ):
            return None
        near = entity.relations[many.relation].columns
        for name, relation in self.relations(many.entity).items():
            if name != many.relation and {*near, *relation.columns} == set(entity.key):
                return name if self.has_refs(relation.to) else None
        return None

    def source(self, entity: str) -> Source:
        return Source(entity, self.access.readable_rows(entity), _is_key_hidden(self.rulebook, entity))


@lru_cache(maxsize=1024)
def _is_key_hidden(rulebook: Rulebook, name: str, visited: tuple[str, ...] = ()) -> bool:
    entity = rulebook.catalog.entities[name]
    fields = {field.spec.column or field.name: field for field in rulebook.fields(name).values()}
    for column in entity.key:
        field = fields.get(column)
        targets = [relation.to for relation in entity.relations.values() if column in relation.columns]
        if field and (field.treatment or (field.spec.type in STRINGS and not field.spec.public)):
            return True
        if not (field or targets) or any(
            _is_key_hidden(rulebook, to, (*visited, name)) for to in targets if to not in visited
        ):
            return True
    return False
