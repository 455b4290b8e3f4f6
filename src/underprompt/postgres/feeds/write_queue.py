"""The optional triggers that queue an entity's writes, so that a feed reads those rows and scans no others.

The queue is a ring that the triggers keep short themselves. Each entry has one writer whose job it is to delete it,
so the host's transactions never wait for one another there.
"""

from collections.abc import Iterable, Iterator
from hashlib import blake2s

from psycopg.sql import quote

from underprompt.policy.catalog import Catalog, Entity
from underprompt.postgres.connections.connect import Connection
from underprompt.postgres.names import quoted, view_schema
from underprompt.postgres.setup.host import catalog_fault
from underprompt.postgres.setup.views import HostColumns, table_name

BUCKETS = 1024
RING_ENTRIES = 20_000
# Past this many rows in one transaction, a scan costs a feed no more than their keys, and costs the host less.
MOST_ROWS = 1_000
# Their text has one spelling, and is no name.
PLAIN_TYPES = {"smallint", "integer", "bigint", "uuid"}

_SEES_EVERY_WRITE = """
SELECT bool_and(relkind = 'p' OR relkind = 'r' AND NOT relhassubclass) FROM pg_class
WHERE oid = %(table)s::regclass OR oid IN (SELECT relid FROM pg_partition_tree(%(table)s::regclass))
"""
_DISPLACE = """
WITH old AS (
  DELETE FROM underprompt.write_queue WHERE ctid = ANY(ARRAY(
    SELECT ctid FROM underprompt.write_queue WHERE {} FOR UPDATE SKIP LOCKED)) RETURNING writer
) SELECT entry.displaced || array_agg(DISTINCT writer) INTO entry.displaced FROM old"""
_BODY = """
DECLARE
  queued integer := coalesce(nullif(current_setting({counter}, true), ''), '0');
  was underprompt.write_queue;
  is_now underprompt.write_queue;
  entry underprompt.write_queue;
BEGIN
  IF queued < 0 THEN RETURN NULL; END IF;
  -- With an argument, the table only routes the entity's rows to their tenant.
  IF queued < {most} AND TG_NARGS = 0 THEN
    BEGIN
      IF TG_OP <> 'INSERT' THEN {describe_old} END IF;
      IF TG_OP <> 'DELETE' THEN {describe_new} END IF;
    EXCEPTION WHEN undefined_column OR datatype_mismatch THEN was := NULL; is_now := NULL;
    END;
  END IF;
  FOREACH entry IN ARRAY CASE
    WHEN TG_OP = 'DELETE' THEN ARRAY[was]
    WHEN TG_OP = 'INSERT' OR was IS NOT DISTINCT FROM is_now THEN ARRAY[is_now]
    ELSE ARRAY[was, is_now] END
  LOOP
    IF array_position(entry.key, NULL) IS NOT NULL THEN entry.key := NULL; END IF;
    -- An entry that names no tenant and no row stands for the rest of the transaction.
    queued := CASE WHEN entry.tenant IS NULL AND entry.key IS NULL THEN -1 ELSE queued + 1 END;
    entry.number := nextval('underprompt.write_numbers');
    IF entry.number > {ring} THEN {displace_own}; END IF;
    -- A writer that rolled back has left its entry of the last lap.
    IF entry.number % {sweep} = 0 THEN
      BEGIN {displace_left}; EXCEPTION WHEN serialization_failure THEN END;
    END IF;
    INSERT INTO underprompt.write_queue
    VALUES (entry.number, DEFAULT, {entity}, entry.tenant, entry.key, entry.bucket, entry.displaced);
    EXIT WHEN queued < 0;
  END LOOP;
  PERFORM set_config({counter}, queued::text, true);
  RETURN NULL;
END"""


def bucket_sql(parts: Iterable[str]) -> str:
    return f"(hash_record_extended(ROW({', '.join(parts)}), 0) & {BUCKETS - 1})::int"


def function_name(entity: str) -> str:
    return f"queue_{blake2s(entity.encode(), digest_size=8).hexdigest()}"


def trigger_statements(
    connection: Connection, catalog: Catalog, columns: HostColumns, name: str
) -> Iterator[str]:
    """The tables that route an entity to its tenant can change its rows too, so they get one as well."""
    # In the reader's schema, so that `apply` and `detach` drop the triggers with it.
    function = f"{view_schema('reader')}.{function_name(name)}"
    yield (
        f"CREATE FUNCTION {function}() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER"
        " SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET plan_cache_mode = force_generic_plan"
        f" AS {quote(_body(name, catalog.entities[name], columns))}"
    )
    owners = sorted(catalog.owners(name))
    for each in owners:
        owners += sorted(catalog.owners(each) - set(owners))
    arguments = {table_name(name, catalog.entities[name]): ""}
    arguments |= {table_name(each, catalog.entities[each]): "'route'" for each in owners}
    trigger = quoted(f"underprompt {list(catalog.entities).index(name)}")
    for table, argument in arguments.items():
        if connection.execute(_SEES_EVERY_WRITE, {"table": table}).fetchone() != (True,):
            raise catalog_fault(
                name,
                f"{table} is a view, foreign or inherited from, so a trigger would miss writes; remove count_writes",
            )
        # The test is always true. It makes the trigger go if our schema is dropped.
        yield (
            f"CREATE TRIGGER {trigger} AFTER INSERT OR UPDATE OR DELETE ON {table} FOR EACH ROW"
            f" WHEN ('underprompt.write_queue'::regclass IS NOT NULL) EXECUTE FUNCTION {function}({argument})"
        )
        yield f"ALTER TABLE {table} ENABLE ALWAYS TRIGGER {trigger}"


def _body(name: str, entity: Entity, columns: HostColumns) -> str:
    personal = {field.column or each for each, field in entity.fields.items() if field.kind}
    plain = {each for each, column in columns[name].items() if column.base_type in PLAIN_TYPES} - personal

    def describe(entry: str, row: str) -> str:
        steps: list[str] = []
        if entity.tenant_column and entity.tenant_column in plain:
            steps.append(f"{entry}.tenant := {row}.{quoted(entity.tenant_column)}::text;")
        if entity.key and plain.issuperset(entity.key):
            parts = [f"{row}.{quoted(column)}" for column in entity.key]
            steps.append(f"{entry}.key := ARRAY[{', '.join(f'{part}::text' for part in parts)}];")
            steps.append(f"{entry}.bucket := {bucket_sql(parts)};")
        return " ".join(steps)

    return _BODY.format(
        entity=quote(name),
        counter=quote(f"underprompt.{function_name(name)}"),
        most=MOST_ROWS,
        ring=RING_ENTRIES,
        sweep=RING_ENTRIES // 20,
        describe_old=describe("was", "OLD"),
        describe_new=describe("is_now", "NEW"),
        displace_own=_DISPLACE.format(f"number = entry.number - {RING_ENTRIES}"),
        displace_left=_DISPLACE.format(f"number < entry.number - {2 * RING_ENTRIES}"),
    )
