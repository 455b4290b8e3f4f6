"""How each table's rows are tied to a tenant. A table with no safe route gets none."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from underprompt.core.errors import SetupError
from underprompt.core.normalise import squeeze
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.links import is_polymorphic, without_id
from underprompt.postgres.discovery.samples import Samples
from underprompt.postgres.discovery.schema import ForeignKey, Schema, Table, TableId
from underprompt.postgres.discovery.views import sources_of
from underprompt.postgres.discovery.words import Words

# `updated_by` and `last_store_id` say where a row has been, not whose it is.
_NOT_OWNERSHIP = Words(
    """updated modified edited deleted approved reviewed current default last previous preferred favorite
    favourite active selected""",
    "modificado actualizado aprobado actual ultimo ultima preferido preferida",
)


class Tenant(NamedTuple):
    """What `--tenant` names."""

    table: TableId
    column: str


@dataclass(frozen=True)
class Chain:
    """Foreign keys to follow, then the column that holds the tenant."""

    hops: tuple[ForeignKey, ...]
    # None if the last table is owned by the rows that point at it.
    column: str | None
    through_named: bool = False
    has_gaps: bool = False
    nullable: bool = False
    by_author: bool = False


class Pointer(NamedTuple):
    table: TableId
    key: ForeignKey


class Routes:
    def __init__(self, schema: Schema, samples: Samples, tenant: Tenant) -> None:
        """`samples` has the tables that may be entities."""
        self._schema, self._samples, self._tenant = schema, samples, tenant
        self.chains: dict[TableId, Chain] = {}
        self.owners: dict[TableId, list[Pointer]] = {}
        self._pointers: defaultdict[TableId, list[Pointer]] = defaultdict(list)
        for table in samples:
            for key in schema[table].foreign_keys:
                if key.to != table:
                    self._pointers[key.to].append(Pointer(table, key))
        self._root = self._find_root()
        self._usual_column = self._find_usual_column()

    def _find_root(self) -> Tenant:
        """The column that the tenant column refers to, or itself."""
        table, column = self._tenant
        keys = [key for key in self._schema[table].foreign_keys if key.columns == (column,)]
        return Tenant(keys[0].to, keys[0].references[0]) if keys else self._tenant

    @property
    def tenant_table(self) -> TableId | None:
        """The table with one row for each tenant."""
        return self._root.table if self._schema[self._root.table].is_unique((self._root.column,)) else None

    def _refers_to_root(self, key: ForeignKey) -> bool:
        return (key.to, key.references) == (self._root.table, (self._root.column,))

    def _find_usual_column(self) -> str | None:
        """The name under which other tables hold the tenant."""
        table, column = self._tenant
        if self._tenant != self._root or not self._schema[table].is_unique((column,)):
            return column
        names = Counter(p.key.columns[0] for p in self._pointers[table] if self._refers_to_root(p.key))
        names = Counter({name: n for name, n in names.items() if _owns((name,)) and not _by_author((name,))})
        if names:
            return names.most_common(1)[0][0]
        return column if without_id(column) != column else None

    def _own_column(self, table: Table) -> str | None:
        for named in (self._tenant, self._root):
            if table.id == named.table:
                return named.column
        tenant_type = self._schema[self._tenant.table].columns[self._tenant.column].type
        for name, column in table.columns.items():
            if self._usual_column and squeeze(name) == squeeze(self._usual_column):
                keys = [key for key in table.foreign_keys if key.columns == (name,)]
                is_alike = column.type is tenant_type and not is_polymorphic(table, name)
                if any(map(self._refers_to_root, keys)) if keys else is_alike:
                    return name
        return None

    def _may_be_empty(self, table: Table, column: str) -> bool:
        sample = self._samples[table.id][column]
        return sample.has_nulls or not (sample.values or table.columns[column].not_null)

    def _extend(self, table: Table, key: ForeignKey, rest: Chain) -> Chain:
        is_direct = self._refers_to_root(key)
        return Chain(
            hops=() if is_direct else (key, *rest.hops),
            column=key.columns[0] if is_direct else rest.column,
            through_named=rest.through_named,
            has_gaps=rest.has_gaps or any(self._may_be_empty(table, c) for c in key.columns),
            nullable=rest.nullable or not all(table.columns[c].not_null for c in key.columns),
            by_author=rest.by_author or _by_author(key.columns),
        )

    def follow_foreign_keys(self, shared: Collection[TableId]) -> None:
        """Routes every table that holds the tenant or points at one that does, best routes first."""
        for table_id in self._samples:
            table = self._schema[table_id]
            if column := self._own_column(table):
                self.chains[table_id] = Chain((), column, through_named=table_id == self._tenant.table)
        offers: defaultdict[tuple[object, ...], list[tuple[TableId, Chain]]] = defaultdict(list)

        def offer_routes_through(target: TableId) -> None:
            for source, key in self._pointers[target]:
                if source not in self.chains and _owns(key.columns):
                    chain = self._extend(self._schema[source], key, self.chains[target])
                    if not (source in shared and chain.by_author):
                        offers[_rank(chain)].append((source, chain))

        for table_id in list(self.chains):
            offer_routes_through(table_id)
        while offers:
            for source, chain in offers.pop(min(offers)):
                if source not in self.chains:
                    self.chains[source] = chain
                    offer_routes_through(source)
        for table_id in sorted(shared):
            sources = (source for source, _ in sources_of(self._schema[table_id], self._schema))
            if self.chains.keys().isdisjoint({table_id, *sources}):
                continue
            raise SetupError(
                "invalid_shared",
                f"--shared: the rows of {table_id} belong to tenants, and each would see the others'."
                " Remove it from the list.",
            )

    def follow_back(self, is_owned: Callable[[Table], bool], shared: Collection[TableId]) -> None:
        """Routes addresses and people by the rows that point at them, and their one-to-one extensions."""
        newest = list(self.chains)
        while newest:
            owners: defaultdict[TableId, list[Pointer]] = defaultdict(list)
            targets = {key.to: None for table in newest for key in self._schema[table].foreign_keys}
            for target in targets:
                if target in self._samples and not self.has_route(target) and target not in shared:
                    pointers = [p for p in self._pointers[target] if self.has_route(p.table)]
                    if self._is_exclusive(pointers) or is_owned(self._schema[target]):
                        # Every table has a `created_by`, and a view that asked them all would crawl.
                        holders = [
                            p for p in pointers if _owns(p.key.columns) and not _by_author(p.key.columns)
                        ]
                        owners[target] = holders or pointers
            self.owners.update(owners)
            newest = list(owners)
            for target, pointers in owners.items():
                for source, key in self._pointers[target]:
                    # A user of two tenants would carry their orders from one into the other.
                    is_safe = self._is_exclusive(pointers) or self._schema[source].is_unique(key.columns)
                    if is_safe and _owns(key.columns) and not self.has_route(source) and source not in shared:
                        self.chains[source] = Chain((key,), None)
                        newest.append(source)

    def _is_exclusive(self, pointers: list[Pointer]) -> bool:
        return len(pointers) == 1 and self._schema[pointers[0].table].is_unique(pointers[0].key.columns)

    def has_route(self, table: TableId) -> bool:
        return table in self.chains or table in self.owners

    def stands_without(self, table: TableId, other: TableId) -> bool:
        """Whether `table` is in a tenant's view whatever `other` holds, so `other` may depend on it."""
        chain = self.chains.get(table)
        if chain is None or not self.has_route(other):
            return not self.has_route(table)
        return chain.column is not None and all(key.to != other for key in chain.hops)

    def rivals(self, table: Table) -> list[Chain]:
        """The routes that this table could have taken."""
        taken = self.chains.get(table.id)
        if taken is None or taken.column is None or table.id == self._root.table:
            return []
        keys = [key for key in table.foreign_keys if key.to in self.chains and key.to != table.id]
        chains = [self._extend(table, key, self.chains[key.to]) for key in keys]
        return [
            chain
            for chain in chains
            if chain.column
            and (chain.hops, chain.column) != (taken.hops, taken.column)
            # A composite key that carries the tenant column can't disagree with it.
            and not (not taken.hops and chain.hops and taken.column in chain.hops[0].columns)
        ]


def _owns(columns: tuple[str, ...]) -> bool:
    return not any(map(_NOT_OWNERSHIP.within, columns))


def _by_author(columns: tuple[str, ...]) -> bool:
    return any(map(words.BY_SOMEONE.within, columns))


def _rank(chain: Chain) -> tuple[object, ...]:
    """A route with gaps hides a tenant's own rows, so it comes last."""
    return (chain.has_gaps, chain.by_author, not chain.through_named, chain.nullable, len(chain.hops))
