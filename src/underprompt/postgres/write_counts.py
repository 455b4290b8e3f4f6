"""The optional triggers that count an entity's writes. While its count stands still, no feed needs to scan it."""

from collections.abc import Iterator

from psycopg.sql import quote

from underprompt.policy.catalog import Catalog
from underprompt.postgres.connect import Connection
from underprompt.postgres.host import catalog_fault
from underprompt.postgres.names import quoted, view_schema
from underprompt.postgres.views import table_name

# In the reader's schema, so that `apply` and `detach` drop the triggers with it.
_COUNT = f"{view_schema('reader')}.count_write"
# It only ever inserts, so the host's transactions never wait for one another here.
_FUNCTION = f"""
CREATE OR REPLACE FUNCTION {_COUNT}() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN INSERT INTO underprompt.writes VALUES (TG_ARGV[0]); RETURN NULL; END $$;
REVOKE ALL ON FUNCTION {_COUNT} FROM PUBLIC"""
# A write to a partition, or one that replication applies, fires no statement trigger on this table.
_SEES_EVERY_WRITE = """
SELECT relkind = 'r' AND NOT relhassubclass AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = oid)
  AND NOT EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = oid)
FROM pg_class WHERE oid = %s::regclass
"""
COMPACT = """
WITH old AS (
  DELETE FROM underprompt.writes WHERE entity = ANY($1)
  AND (SELECT pg_try_advisory_xact_lock(hashtext('underprompt.writes'))) RETURNING *
)
INSERT INTO underprompt.writes SELECT entity, sum(statements) FROM old GROUP BY entity
"""


def trigger_statements(connection: Connection, catalog: Catalog, name: str) -> Iterator[str]:
    """The tables that route an entity to its tenant can change its rows too, so they count as well."""
    yield _FUNCTION
    # Nothing was counted while the triggers were away.
    yield f"INSERT INTO underprompt.writes VALUES ({quote(name)})"
    entities = [name]
    for each in entities:
        entities += sorted(catalog.owners(each) - set(entities))
    trigger = quoted(f"underprompt {list(catalog.entities).index(name)}")
    for table in dict.fromkeys(table_name(each, catalog.entities[each]) for each in entities):
        if connection.execute(_SEES_EVERY_WRITE, [table]).fetchone() != (True,):
            raise catalog_fault(
                name,
                f"{table} is a view, partitioned or replicated, so a trigger would miss writes; remove count_writes",
            )
        yield (
            f"CREATE TRIGGER {trigger} AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON {table}"
            f" FOR EACH STATEMENT EXECUTE FUNCTION {_COUNT}({quote(name)})"
        )
        yield f"ALTER TABLE {table} ENABLE ALWAYS TRIGGER {trigger}"
