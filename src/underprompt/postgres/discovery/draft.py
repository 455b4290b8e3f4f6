"""Drafts a catalog: inspect, sample, classify, route, assemble. It only reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from psycopg import Connection

from underprompt.core.errors import SetupError
from underprompt.core.kinds import Kind
from underprompt.policy.catalog import Catalog, Database, Field
from underprompt.policy.roles import DEFAULT_ROLES
from underprompt.postgres.connections.connect import address_of, owner_connection
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.arguments import find_table, find_tenant, likely_tenant, twin_schemas
from underprompt.postgres.discovery.columns import Classifier
from underprompt.postgres.discovery.entities import EntityBuilder, entity_names, holds_personal_data
from underprompt.postgres.discovery.links import ImpliedKeys, without_id
from underprompt.postgres.discovery.money import with_money
from underprompt.postgres.discovery.route_counts import count_routes
from underprompt.postgres.discovery.routes import Chain, Routes, Tenant
from underprompt.postgres.discovery.samples import Sample, sample_table
from underprompt.postgres.discovery.schema import Table, TableId, inspect_schema
from underprompt.postgres.discovery.sharing import lookup_tables
from underprompt.postgres.discovery.tables import why_never_an_entity
from underprompt.postgres.discovery.verdict import Verdict
from underprompt.postgres.discovery.views import judge_view
from underprompt.postgres.discovery.worked_out import with_worked_out

# The step's name, how many tables it has done, and of how many.
OnProgress = Callable[[str, int, int], None]


class Disagreement(NamedTuple):
    entity: str
    taken: str
    rival: str
    rows: int
    of_rows: int


@dataclass
class Draft:
    """A catalog, and what its developer should review. It holds no sampled value."""

    catalog: Catalog = field(default_factory=Catalog)
    # Each to the reason.
    left_out_tables: dict[str, str] = field(default_factory=dict[str, str])
    left_out_columns: dict[str, dict[str, str]] = field(default_factory=dict[str, dict[str, str]])
    # Left-out tables that look the same for every tenant.
    lookup_tables: list[str] = field(default_factory=list[str])
    # `table.column` to the table that its name and data point at, with no constraint.
    implied_keys: dict[str, str] = field(default_factory=dict[str, str])
    disagreements: list[Disagreement] = field(default_factory=list[Disagreement])
    rows_without_tenant: dict[str, int] = field(default_factory=dict[str, int])
    # Entities judged by names alone.
    without_samples: list[str] = field(default_factory=list[str])
    likely_tenant: str | None = None
    # Schemas with the same tables, which no route can keep apart.
    tenant_schemas: list[str] = field(default_factory=list[str])


def draft_catalog(
    dsn: str, tenant: str | None, shared: Sequence[str] = (), on_progress: OnProgress | None = None
) -> Draft:
    if shared and tenant is None:
        raise SetupError(
            "invalid_shared", "--shared needs --tenant. With no tenant, every table is included."
        )
    with owner_connection(dsn) as conn:
        return _Drafter(conn, on_progress).draft(tenant, shared)


class _Drafter:
    def __init__(self, conn: Connection[Any], on_progress: OnProgress | None) -> None:
        self._conn = conn
        self._on_progress: OnProgress = on_progress or (lambda _step, _done, _total: None)
        self._draft = Draft()
        self._schema = inspect_schema(conn)
        self._samples: dict[TableId, dict[str, Sample]] = {}
        self._verdicts: dict[TableId, dict[str, Verdict]] = {}

    def draft(self, tenant_name: str | None, shared_names: Sequence[str]) -> Draft:
        if not self._schema:
            raise SetupError(
                "no_tables", "This database has no tables. Check the database's name in the DSN."
            )
        tenant = None if tenant_name is None else find_tenant(self._schema, tenant_name)
        shared = {find_table(self._schema, name, "--shared").id for name in shared_names}
        self._sample()
        classifier = self._classify(shared)
        self._forget_secret_keys()
        for table in (*shared, *([tenant.table] if tenant else [])):
            if why := self._draft.left_out_tables.get(str(table)):
                raise SetupError("unusable_table", f"{table} can't be an entity: {why}. Name another table.")
        if tenant:
            routes = self._route(tenant, shared, classifier)
            chosen = [table for table in self._samples if routes.has_route(table) or table in shared]
        else:
            routes, chosen = None, list(self._samples)
            people = {table for table in chosen if classifier.is_person(self._schema[table])}
            self._draft.likely_tenant = likely_tenant((self._schema[table] for table in chosen), people)
        self._draft.tenant_schemas = [] if tenant else twin_schemas(chosen)
        if not chosen:
            raise SetupError("no_tables", "No table here can be an entity. Use the DSN of the tables' owner.")
        names = entity_names(chosen)
        builder = EntityBuilder(self._schema, names, classifier, self._verdicts)
        entities = {names[table]: builder.build(self._schema[table], routes) for table in chosen}
        tenant_entity = names.get(routes.tenant_table) if routes and routes.tenant_table else None
        if routes:
            self._count(routes, names)
        self._draft.left_out_columns = {name: found for name, found in builder.left_out.items() if found}
        self._draft.without_samples = [
            names[table] for table in chosen if not any(s.values for s in self._samples[table].values())
        ]
        entities = {name: with_money(entity, entities, tenant_entity) for name, entity in entities.items()}
        sampled = {names[table]: (self._schema[table], self._samples[table]) for table in chosen}
        self._draft.catalog = Catalog(
            database=Database(dsn=address_of(self._conn)),
            tenant=f"{tenant.table}.{tenant.column}" if tenant else None,
            entities={name: with_worked_out(name, entities, sampled) for name in entities},
            roles=DEFAULT_ROLES,
            left_out=tuple(sorted(self._draft.left_out_tables)),
        )
        return self._draft

    def _sample(self) -> None:
        implied = ImpliedKeys(self._conn, self._schema)
        for done, table in enumerate(self._schema.values(), 1):
            why = why_never_an_entity(table)
            samples = None if why else sample_table(self._conn, table)
            if samples is None:
                self._draft.left_out_tables[str(table.id)] = why or "reading it failed or took too long"
            else:
                self._samples[table.id] = samples
                for key in implied.of(table):
                    table.foreign_keys.append(key)
                    self._draft.implied_keys[f"{table.id}.{key.columns[0]}"] = str(key.to)
            self._on_progress("Sampling", done, len(self._schema))

    def _classify(self, shared: set[TableId]) -> Classifier:
        classifier = Classifier(self._schema, self._samples)
        tables = [self._schema[table] for table in self._samples]
        for done, table in enumerate(tables, 1):
            self._verdicts[table.id] = {
                name: classifier.classify(table, column, shared=table.id in shared)
                for name, column in table.columns.items()
            }
            self._on_progress("Classifying", done, len(tables))
        for view in (table for table in tables if table.is_view):
            if (judged := judge_view(view, self._schema, self._verdicts)) is None:
                self._draft.left_out_tables[str(view.id)] = "a view of a table that is left out"
                del self._samples[view.id]
            else:
                self._verdicts[view.id] = judged
        return classifier

    def _forget_secret_keys(self) -> None:
        """The views hold no secret and no whole card number, so nothing can be joined by one."""

        def is_withheld(table: TableId, column: str) -> bool:
            verdict = self._verdicts.get(table, {}).get(column)
            return not self._schema[table].columns[column].type or bool(verdict and verdict.is_withheld)

        for table in self._samples:
            keys = self._schema[table].foreign_keys
            for key in list(keys):
                for column, reference in zip(key.columns, key.references, strict=True):
                    if is_withheld(key.to, reference) or is_withheld(table, column):
                        keys[:] = [other for other in keys if other != key]
                        if field_type := self._schema[table].columns[column].type:
                            self._verdicts[table][column] = Verdict(Field(type=field_type, kind=Kind.SECRET))

    def _route(self, tenant: Tenant, shared: set[TableId], classifier: Classifier) -> Routes:
        def is_private(table: Table) -> bool:
            return classifier.is_person(table) or holds_personal_data(self._verdicts.get(table.id, {}))

        def is_owned(table: Table) -> bool:
            return classifier.is_person(table) or (is_private(table) and not words.GOODS.heads(table.id.name))

        def is_unshareable(table: Table) -> bool:
            return table.id not in self._samples or is_owned(table)

        routes = Routes(self._schema, self._samples, tenant)
        routes.follow_foreign_keys(shared)
        routes.follow_back(is_owned, shared)
        unrouted = [table for table in self._samples if not routes.has_route(table) and table not in shared]
        entities = {*routes.chains, *routes.owners, *shared}
        lookups = lookup_tables(self._schema, entities, unrouted, is_unshareable)
        self._draft.lookup_tables = list(map(str, lookups))
        for table in unrouted:
            holds = ", and holds personal data" if is_owned(self._schema[table]) else ""
            self._draft.left_out_tables[str(table)] = f"no route to a tenant{holds}"
        return routes

    def _count(self, routes: Routes, names: dict[TableId, str]) -> None:
        for done, (table_id, taken) in enumerate(routes.chains.items(), 1):
            table, name = self._schema[table_id], names[table_id]
            rivals = routes.rivals(table)
            has_gaps = taken.has_gaps or any(
                s.has_nulls for c, s in self._samples[table_id].items() if c == taken.column
            )
            if (rivals or has_gaps) and (counts := count_routes(self._conn, table, taken, rivals)):
                if counts.without_tenant:
                    self._draft.rows_without_tenant[name] = counts.without_tenant
                self._draft.disagreements += [
                    Disagreement(name, _spelled(taken), _spelled(rival), rows, counts.rows)
                    for rival, rows in zip(rivals, counts.disagreeing, strict=True)
                    if rows
                ]
            self._on_progress("Comparing routes", done, len(routes.chains))


def _spelled(chain: Chain) -> str:
    return ".".join([*(without_id(key.columns[-1]) for key in chain.hops), chain.column or ""])
