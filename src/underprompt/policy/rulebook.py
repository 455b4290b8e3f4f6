"""A policy applied to a catalog: how each field is treated, and which rule decides it."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import Catalog, Field, Relation
from underprompt.policy.patterns import parse_pattern, path_of, plain
from underprompt.policy.rules import Policy, Rule
from underprompt.policy.treatment import DEFAULTS, DROP, LAST_FOUR, Strategy, Treatment, strictest


class Match(NamedTuple):
    treatment: Treatment
    # None for a default.
    rule: Rule | None = None


@dataclass(frozen=True, eq=False, slots=True)
class RuledField:
    entity: str
    name: str
    spec: Field
    # VALUE for a field of no kind.
    kind: Kind
    treatment: Treatment | None
    # A key that reaches the model only as a ref.
    is_ref_only: bool

    @property
    def is_dropped(self) -> bool:
        return self.treatment == DROP


class Rulebook:
    def __init__(self, catalog: Catalog, policy: Policy) -> None:
        self.catalog = catalog
        self.policy = policy
        excluded = set(map(plain, policy.exclude))
        self.excluded = frozenset(name for name in catalog.entities if plain(name) in excluded)
        self._rules = [(parse_pattern(rule.pattern), rule) for rule in policy.rules]
        self.fields = cache(self._fields)
        self.relations = cache(self._relations)
        self.for_kind = cache(self._for_kind)
        # Bounded, since JSON keys come from the data.
        self.at = lru_cache(maxsize=4096)(self._at)

    def matches(self, entity: str, field: str) -> list[Match]:
        """Every rule and default that applies to a field, those that it inherits included."""
        owner = self.catalog.entities[entity]
        spec = owner.fields[field]
        found = self._matches(path_of(entity, field), spec.kind)
        if spec.is_cut:
            found.append(Match(LAST_FOUR))
        for source in self._sources(entity, field):
            is_excluded = source[0] in self.excluded and source[0] != entity
            found += [Match(DROP)] if is_excluded else self.matches(*source)
        return found

    def relation_matches(self, entity: str, name: str) -> list[Match]:
        """The rules that cut a relation. It is a ref already, so only `redact` and `drop` add anything."""
        names = (name, *self.catalog.entities[entity].relations[name].columns)
        found = [match for each in names for match in self._matches(path_of(entity, each), None)]
        return [match for match in found if match.treatment.strategy in (Strategy.REDACT, Strategy.DROP)]

    def _matches(self, path: tuple[str, ...], kind: Kind | None) -> list[Match]:
        found = [Match(rule.treatment, rule) for pattern, rule in self._rules if pattern.matches(path, kind)]
        if kind and kind in DEFAULTS and kind not in self.policy.disable_defaults:
            found.append(Match(DEFAULTS[kind]))
        return found

    def _sources(self, entity: str, field: str) -> list[tuple[str, str]]:
        """The fields that this one is made from: its JSON root, or what its sql uses."""
        owner = self.catalog.entities[entity]
        if root := owner.json_root(field):
            return [(entity, root)]
        return list(filter(None, (self.catalog.used_field(entity, use) for use in owner.fields[field].uses)))

    def _at(self, entity: str, path: str, kind: Kind | None) -> Treatment | None:
        """The treatment of a value inside JSON, or of data that no entity describes."""
        return strictest(match.treatment for match in self._matches(path_of(entity, path), kind))

    def _fields(self, entity: str) -> dict[str, RuledField]:
        return {name: self._field(entity, name) for name in self.catalog.entities[entity].fields}

    def _field(self, entity: str, name: str) -> RuledField:
        owner = self.catalog.entities[entity]
        spec = owner.fields[name]
        column = spec.column or name
        inherited = (
            self.catalog.entities[other].fields[field].kind for other, field in self._sources(entity, name)
        )
        kind = spec.kind or next(filter(None, inherited), Kind.VALUE)
        treatment = strictest(match.treatment for match in self.matches(entity, name))
        is_foreign = any(column in relation.columns for relation in owner.relations.values())
        is_own_key = column in owner.key and not spec.visible and spec.kind is None
        return RuledField(entity, name, spec, kind, treatment, not spec.sql and (is_own_key or is_foreign))

    def _relations(self, entity: str) -> dict[str, Relation]:
        """The to-one relations that the model may follow."""
        return {
            name: relation
            for name, relation in self.catalog.entities[entity].relations.items()
            if relation.to not in self.excluded and not self.relation_matches(entity, name)
        }

    def _for_kind(self, kind: Kind) -> Treatment | None:
        """What a detected value gets: the strictest treatment among the fields of its kind."""
        of_fields = (
            match.treatment
            for name, entity in self.catalog.entities.items()
            for field, spec in entity.fields.items()
            if spec.kind is kind
            for match in self.matches(name, field)
        )
        return strictest((*of_fields, self._at("text", kind, kind)))
