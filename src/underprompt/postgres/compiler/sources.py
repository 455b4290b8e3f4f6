"""A statement's FROM: its views, their joins, and the rows that a role reads."""

from collections.abc import Collection, Mapping, Sequence

from underprompt.access.roles import EVERY_ROW, RowRule, RowRules
from underprompt.policy.catalog import Catalog
from underprompt.postgres.compiler.statement import Statement
from underprompt.postgres.names import Viewer, link_name, view_name
from underprompt.query.checked import Source

# In the view of an entity with no key: a text that is the same for a row in every view.
ROW_IDENTITY = "#"


class Sources:
    def __init__(
        self, catalog: Catalog, not_null: Mapping[str, Collection[str]], viewer: Viewer, statement: Statement
    ) -> None:
        self._catalog = catalog
        self._not_null = not_null
        self._viewer: Viewer = viewer
        self._statement = statement
        self._aliases: dict[Source, str] = {}
        self._subqueries = 0

    def alias(self, source: Source) -> str:
        """Asking for an alias is what gets a source joined."""
        if source not in self._aliases:
            if source.parent and not source.many:
                self.alias(source.parent)
            self._aliases[source] = f"t{len(self._aliases)}"
        return self._aliases[source]

    def key(self, source: Source) -> list[str]:
        parent = source.parent
        if parent and not (source.many or source.onward) and source.rows == (EVERY_ROW,):
            entity = self._catalog.entities[parent.entity]
            relation = entity.relations[source.relation]
            # The view has already followed this relation, so it can't leave the tenant.
            if source.relation == entity.tenant_via and not relation.references:
                return _columns(self.alias(parent), relation.columns)
        return _columns(self.alias(source), self._catalog.entities[source.entity].key)

    def row_identity(self, source: Source) -> str:
        return f'{self.alias(source)}."{ROW_IDENTITY}"'

    def joins(self, source: Source) -> list[Source]:
        """The to-one sources under this one that a column has been asked of so far."""
        asked = (child for child in source.children.values() if not child.many and child in self._aliases)
        return [each for child in asked for each in (child, *self.joins(child))]

    def from_where(self, anchor: Source, tests: list[str], joins: list[Source] | None = None) -> str:
        """Call it last, once every column of this anchor's sources has been asked for."""
        joined = self._joined(self.joins(anchor) if joins is None else joins)
        sql = f"FROM {self._view(anchor.entity)} {self.alias(anchor)}{joined}"
        tests = [*self._ties(anchor), *tests]
        return f"{sql} WHERE {' AND '.join(tests)}" if tests else sql

    def from_page(self, root: Source, choosing: list[Source], tests: list[str], page: str) -> str:
        """One page of the root's rows, chosen with only some of the joins, and then all of them."""
        alias, rows = self.alias(root), self.from_where(root, tests, choosing)
        return f"FROM (SELECT {alias}.* {rows}{page}) {alias}{self._joined(self.joins(root))}"

    def admits(self, source: Source, rules: RowRules) -> str:
        options = [self._passes(source.entity, self.alias(source), rule) for rule in rules]
        return f"({' OR '.join(options) or 'false'})"

    def _joined(self, sources: list[Source]) -> str:
        return "".join(
            f" LEFT JOIN {self._view(source.entity)} {self.alias(source)} ON {' AND '.join(self._ties(source))}"
            for source in sources
        )

    def _ties(self, source: Source) -> list[str]:
        ties = [] if source.rows == (EVERY_ROW,) else [self.admits(source, source.rows)]
        if parent := source.parent:
            holder, target = (source, parent) if source.many or source.onward else (parent, source)
            ties.append(self._link(holder.entity, source.relation, self.alias(holder), self.alias(target)))
        if source.onward:
            # Two links to records that are out of reach would count one row twice.
            far, inner = source.children[source.onward], self._next_alias()
            link = self._link(source.entity, source.onward, self.alias(source), inner)
            ties.append(f"({' OR '.join(self._exists(far.entity, inner, link, rule) for rule in far.rows)})")
        return ties

    def _view(self, entity: str) -> str:
        self._statement.entities.add(entity)
        return view_name(self._viewer, entity)

    def _link(self, entity: str, name: str, holder: str, target: str) -> str:
        relation = self._catalog.entities[entity].relations[name]
        pairs = zip(
            _columns(holder, relation.columns),
            _columns(target, self._catalog.references(relation)),
            strict=True,
        )
        return " AND ".join(f"{ours} = {theirs}" for ours, theirs in pairs)

    def _passes(self, entity: str, alias: str, rule: RowRule) -> str:
        bind = self._statement.bind
        tests = [
            f"{alias}.{link_name(column)}::text = ANY({bind(list(values))})" for column, values in rule.equals
        ]
        for name, parent_rule in rule.parents:
            relation, inner = self._catalog.entities[entity].relations[name], self._next_alias()
            found = self._exists(relation.to, inner, self._link(entity, name, alias, inner), parent_rule)
            nullable = [column for column in relation.columns if column not in self._not_null[entity]]
            tests.append(
                f"({' OR '.join([*(f'{column} IS NULL' for column in _columns(alias, nullable)), found])})"
            )
        owners: list[str] = []
        for route, owner_rule in rule.owners:
            (owner, _, name), inner = route.partition("."), self._next_alias()
            owners.append(self._exists(owner, inner, self._link(owner, name, inner, alias), owner_rule))
        if owners:
            tests.append(f"({' OR '.join(owners)})")
        return " AND ".join(tests) or "true"

    def _exists(self, entity: str, alias: str, link: str, rule: RowRule) -> str:
        return f"EXISTS (SELECT FROM {self._view(entity)} {alias} WHERE {link} AND {self._passes(entity, alias, rule)})"

    def _next_alias(self) -> str:
        self._subqueries += 1
        return f"r{self._subqueries}"


def _columns(alias: str, columns: Sequence[str]) -> list[str]:
    return [f"{alias}.{link_name(column)}" for column in columns]
