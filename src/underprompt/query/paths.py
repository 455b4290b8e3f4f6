"""Paths such as `customer.city`, resolved to columns. A path is input, so no error repeats one."""

from collections.abc import Mapping
from typing import Literal

from underprompt.core.errors import Refusal
from underprompt.policy.catalog import REF, ToMany
from underprompt.policy.rulebook import RuledField
from underprompt.query.checked import Column, Condition, Source
from underprompt.query.sight import Sight, listed

MAX_SOURCES = 12


class Paths:
    """Joins each source once. `many` holds the to-many paths that may be followed."""

    def __init__(
        self, sight: Sight, root: Source, many: Mapping[str, Literal["with", "without"]] | None = None
    ) -> None:
        self.sight = sight
        self.root = root
        self._many = many or {}

    def column(
        self, path: str, place: str, start: Source | None = None, *, may_fan_out: bool = False
    ) -> Column:
        """`place` says where in the arguments the path stood. `may_fan_out` lets it cross a link table."""
        source, rest = start or self.root, path
        while True:
            if rest == REF:
                return self._ref(source, place)
            field = self.sight.fields(source.entity).get(rest)
            if field and not field.is_ref_only:
                return Column(source, field)
            step, _, after = rest.partition(".")
            child = self._child(source, step, place, may_fan_out=may_fan_out)
            if child is None and after and rest == path and step == source.entity:
                # invoice.total, as SQL would have it.
                child = source
            if child is None:
                return self._key_column(source, rest, field, place)
            if not after:
                return self._ref(child, place)
            source, rest = child, after

    def to_many(self, path: str, place: str) -> None:
        source = self.root
        for step in path.split("."):
            child = self._child(source, step, place)
            if child is None or (child.path == path and not (child.many or child.onward)):
                names = listed(self.sight.to_many(source.entity))
                raise Refusal(
                    "unknown_field",
                    f"{place} is no to-many relation of {source.entity}. It has: {names}. "
                    "A to-one relation needs no entry: name its fields, or test it with not_empty or is_empty.",
                )
            source = child

    def onward(self, link: Source) -> Column:
        """The record on the far side of a link table."""
        return self.column(link.onward or "", "", link)

    def _child(self, source: Source, name: str, place: str, *, may_fan_out: bool = False) -> Source | None:
        if name in source.children:
            return source.children[name]
        if relation := self.sight.relations(source.entity).get(name):
            return self._join(source, name, relation.to, name)
        many = self.sight.to_many(source.entity).get(name)
        return many and self._join_many(source, name, many, place, may_fan_out=may_fan_out)

    def _join_many(self, parent: Source, name: str, many: ToMany, place: str, *, may_fan_out: bool) -> Source:
        child = self._join(parent, name, many.entity, many.relation)
        clause = self._many.get(child.path)
        if may_fan_out and clause != "without" and (onward := self.sight.far_side(many)):
            child.onward = onward
            if clause:
                parent.anchor.conditions.append(Condition(Column(child), "not_empty", []))
        elif clause:
            child.many = clause
        else:
            del parent.children[name]
            raise Refusal(
                "invalid_query",
                f"{place} goes through {name}, a to-many relation. To filter by it, name {child.path} in `with` or "
                f"`without`. To read, count or total it, query {many.entity} and filter or group by {many.relation}.",
            )
        return child

    def _join(self, parent: Source, name: str, entity: str, relation: str) -> Source:
        if len(list(self.root.walk())) >= MAX_SOURCES:
            raise Refusal("too_large", f"A query may reach at most {MAX_SOURCES} entities. Split it.")
        child = parent.children[name] = self.sight.source(entity)
        child.parent, child.relation, child.path = parent, relation, f"{parent.path}.{name}".removeprefix(".")
        return child

    def _key_column(self, source: Source, name: str, field: RuledField | None, place: str) -> Column:
        """A key or a foreign key, asked for by its column's name, is a ref."""
        entity = self.sight.catalog.entities[source.entity]
        for relation_name, relation in self.sight.relations(source.entity).items():
            if relation.columns == (name,):
                child = source.children.get(relation_name)
                return self._ref(
                    child or self._join(source, relation_name, relation.to, relation_name), place
                )
        if field and entity.key == (field.spec.column or name,):
            return self._ref(source, place)
        cut = entity.relations.get(name.partition(".")[0])
        if cut and self.sight.sees(cut.to):
            raise Refusal(
                "hidden_field", f"The link from {source.entity} to {cut.to} is hidden from the assistant."
            )
        fields = self.sight.fields(source.entity).values()
        inner = [each.name for each in fields if entity.json_root(each.name) and not each.is_dropped]
        names = listed([*self.sight.default_paths(source.entity), *inner])
        raise Refusal("unknown_field", f"{place} is no field of {source.entity}. It has: {names}.")

    def _ref(self, source: Source, place: str) -> Column:
        if not self.sight.has_refs(source.entity):
            raise Refusal(
                "invalid_query", f"{place}: {source.entity} has no key, so no refs. Name one of its fields."
            )
        return Column(source)
