"""Keeping a drafted message to its recipient's own records."""

from typing import NamedTuple

from underprompt.core.audit import Key
from underprompt.query.checked import Column, Condition, Source
from underprompt.query.paths import Paths
from underprompt.query.sight import Sight


class Recipient(NamedTuple):
    """The records that a message goes to. An address from no record has no entity, and so owns nothing."""

    entity: str | None
    keys: list[Key]


def _route(sight: Sight, start: str, target: str | None) -> list[str] | None:
    """The fewest to-one relations to the target. Another person is nobody's record, so no route leaves one."""
    routes: dict[str, list[str]] = {start: []}
    for entity in (waiting := [start]):
        if entity == target:
            return routes[entity]
        spec = sight.catalog.entities[entity]
        relations = {} if spec.person else sight.relations(entity)
        for name in sorted(relations, key=lambda name: name not in (spec.tenant_via, spec.part_of)):
            if (to := relations[name].to) not in routes:
                routes[to] = [*routes[entity], name]
                waiting.append(to)
    return None


def is_nobodys(sight: Sight, entity: str, recipient: str | None) -> bool:
    """Whether its rows are no person and lead to none, as a product's or a template's."""
    people = [name for name, each in sight.catalog.entities.items() if each.person]
    return all(_route(sight, entity, target) is None for target in (recipient, *people))


class OwnRecords:
    """Narrows a query to the rows that are the recipient, or lead to them."""

    def __init__(self, paths: Paths, recipient: Recipient) -> None:
        self._sight = paths.sight
        self._entity = recipient.entity
        self._own: set[Source] = set()
        route = _route(paths.sight, paths.root.entity, recipient.entity)
        if route is not None:
            self._recipient = paths.column(".".join([*route, "ref"]), "The recipient").source
            paths.root.conditions.append(Condition(Column(self._recipient), "eq", recipient.keys))
            source: Source | None = self._recipient
            while source:
                self._own.add(source)
                source = source.parent

    def __bool__(self) -> bool:
        return bool(self._own)

    def include(self, column: Column) -> bool:
        """A join may lead back out, to someone else. It may still reach what is nobody's: a product's name."""
        source, entities = column.source, self._sight.catalog.entities
        if source in self._own:
            return True
        entity = entities[source.entity]
        if source.parent is self._recipient and f"{self._entity}.{source.relation}" in entity.tenant_from:
            return True
        is_apart = not entity.person and _route(self._sight, source.entity, self._entity) is None
        is_hidden = bool(column.field and column.field.treatment)
        return is_apart and not is_hidden and self.include(Column(source.parent or source))
