"""What the catalog's roles let one person read, and be shown for one purpose. Anything else is denied."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple, cast

from underprompt.core.kinds import Kind
from underprompt.core.principal import Principal
from underprompt.policy.catalog import Catalog
from underprompt.policy.patterns import parse_pattern, path_of
from underprompt.policy.roles import Permission, Role


class RowRule(NamedTuple):
    """The rows of an entity that one role reads. Every part must hold."""

    # The column holds one of these.
    equals: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # The to-one relation is empty, or leads to a row that passes the rule.
    parents: tuple[tuple[str, RowRule], ...] = ()
    # Some `entity.relation` points here from a row that passes the rule.
    owners: tuple[tuple[str, RowRule], ...] = ()


EVERY_ROW = RowRule()

# A row passes if it passes any of them.
RowRules = tuple[RowRule, ...]


# Bounded, since JSON keys come from the data.
@lru_cache(maxsize=16_384)
def _is_named(patterns: tuple[str, ...], entity: str, field: str, kind: Kind) -> bool:
    path = path_of(entity, field)
    matching = [text for text in patterns if parse_pattern(text.removeprefix("!")).matches(path, kind)]
    return bool(matching) and not any(text[0] == "!" for text in matching)


class Access:
    def __init__(
        self,
        catalog: Catalog,
        principal: Principal,
        purpose: str,
        context: Mapping[str, Any] | None = None,
        now: datetime | None = None,
    ) -> None:
        self._catalog = catalog
        self.principal = principal
        self._purpose = purpose
        self._context = context or {}
        self.roles = {
            name: role
            for name in principal.roles
            if (role := catalog.roles.get(name)) and self._counts(role, now)
        }
        # Whoever holds the install's secrets may administer any tenant.
        self.is_operator = False
        # In an emergency, a role that can `break_glass` reveals all that it reads.
        self.is_glass_broken = False

    def _counts(self, role: Role, now: datetime | None) -> bool:
        if role.hours and not role.hours.include(now or datetime.now(UTC)):
            return False
        return all(set(self._values(fact)) & set(self._values(values)) for fact, values in role.when.items())

    @property
    def has_role(self) -> bool:
        return bool(self.roles)

    def can(self, permission: Permission) -> bool:
        return self.is_operator or any(permission in role.can for role in self.roles.values())

    def may_read(self, entity: str) -> bool:
        return bool(self._readers(entity))

    def readable_rows(self, entity: str) -> RowRules:
        return self._any_of(self._readers(entity), entity)

    def revealable_rows(self, entity: str, field: str, kind: Kind) -> RowRules:
        """The rows whose field may be shown. One role must both read the row and reveal the field."""
        return self._any_of(
            [role for role in self._readers(entity) if self._reveals(role, entity, field, kind)], entity
        )

    def reveals_everywhere(self, entity: str, field: str, kind: Kind) -> bool:
        """Whether the field may be shown whichever row it came from, as a value quoted in text must."""
        if not self.may_read(entity):
            return any(self._reveals(role, entity, field, kind) for role in self.roles.values())
        return self.revealable_rows(entity, field, kind) == self.readable_rows(entity)

    def reveals_all(self) -> bool:
        """Whether every role reveals every field, secrets aside."""
        return self.has_role and all(set(self._patterns(role)) == {"*"} for role in self.roles.values())

    def _readers(self, entity: str) -> list[Role]:
        return [role for role in self.roles.values() if "*" in role.read or entity in role.read]

    def _patterns(self, role: Role) -> tuple[str, ...]:
        if self.is_glass_broken and "break_glass" in role.can:
            return ("*",)
        return role.reveal.get("*", ()) + role.reveal.get(self._purpose, ())

    def _reveals(self, role: Role, entity: str, field: str, kind: Kind) -> bool:
        return kind is not Kind.SECRET and _is_named(self._patterns(role), entity, field, kind)

    def _any_of(self, roles: list[Role], entity: str) -> RowRules:
        # A value that a detector found is asked about too, and it has no rows.
        has_rows = entity in self._catalog.entities
        rules = tuple(
            self._row_rule(role, entity, ()) if role.rows and has_rows else EVERY_ROW for role in roles
        )
        return (EVERY_ROW,) if EVERY_ROW in rules else rules

    def _row_rule(self, role: Role, name: str, visited: tuple[str, ...]) -> RowRule:
        """Narrowing customers also narrows what points at them (invoices) and what they own (addresses)."""
        if name in role.rows:
            return RowRule(
                tuple((column, self._values(source)) for column, source in role.rows[name].items())
            )
        entity, visited = self._catalog.entities[name], (*visited, name)
        parents = [
            (relation_name, self._row_rule(role, relation.to, visited))
            for relation_name, relation in entity.relations.items()
            if relation.to not in visited
            and f"{name}.{relation_name}" not in self._catalog.entities[relation.to].tenant_from
        ]
        owners = [
            (route, self._row_rule(role, owner, visited))
            for route in entity.tenant_from
            if (owner := route.partition(".")[0]) not in visited
        ]
        is_narrowed = any(rule != EVERY_ROW for _, rule in owners)
        return RowRule(
            parents=tuple(parent for parent in parents if parent[1] != EVERY_ROW),
            owners=tuple(owners) if is_narrowed else (),
        )

    def _values(self, source: str | tuple[object, ...]) -> tuple[str, ...]:
        """A fact's values, or the listed ones, as PostgreSQL prints them. A missing fact has none."""
        value: object = source
        if isinstance(source, str):
            holder, _, name = source.partition(".")
            facts = self._context if holder == "context" else self.principal.attributes
            value = self.principal.user if source == "user" else facts.get(name)
        values = (
            cast(Iterable[object], value) if isinstance(value, list | tuple | set | frozenset) else [value]
        )
        return tuple(
            str(each).lower() if isinstance(each, bool) else str(each) for each in values if each is not None
        )
