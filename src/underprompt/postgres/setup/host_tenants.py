"""The host's tenants, which only its owner can list."""

from psycopg import sql

from underprompt.policy.catalog import Catalog
from underprompt.postgres.connections.connect import owner_connection
from underprompt.postgres.discovery.samples import try_query


def host_tenants(dsn: str, catalog: Catalog) -> list[str | None]:
    """`[None]` for a single-tenant database. It may miss some, so it is for work that can wait for a first request."""
    scoped = [(name, entity) for name, entity in catalog.entities.items() if entity.tenant_column]
    if not scoped:
        return [] if catalog.tenant else [None]
    # The table of tenants if it is listed, and otherwise one of people.
    name, entity = max(scoped, key=lambda each: (each[1].key == (each[1].tenant_column,), each[1].person))
    query = sql.SQL("SELECT DISTINCT {0}::text FROM {1} WHERE {0} IS NOT NULL ORDER BY 1").format(
        sql.Identifier(entity.tenant_column or ""), sql.Identifier(entity.schema_name, entity.table or name)
    )
    with owner_connection(dsn) as connection:
        return [tenant for (tenant,) in try_query(connection, query) or ()]
