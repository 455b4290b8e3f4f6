"""Checking the catalog against the host's real tables, so that `apply` can name what is wrong."""

import re
from collections.abc import Iterator

import psycopg

from underprompt.core.errors import SetupError
from underprompt.policy.catalog import Catalog, Entity, FieldType
from underprompt.postgres.connections.connect import Connection, fault_name
from underprompt.postgres.names import quoted, view_schema
from underprompt.postgres.setup.views import HostColumn, HostColumns, table_alias, table_name

_COLUMNS = """
WITH RECURSIVE found AS (
  SELECT wanted.entity, attname, attnotnull, atttypid AS type
  FROM unnest(%s::text[], %s::text[], %s::text[]) AS wanted(entity, schema, name)
  JOIN pg_namespace ON nspname = wanted.schema
  JOIN pg_class ON relnamespace = pg_namespace.oid AND relname = wanted.name
  JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped
  UNION ALL
  SELECT entity, attname, attnotnull, typbasetype FROM found JOIN pg_type ON pg_type.oid = type AND typtype = 'd'
)
SELECT entity, attname, attnotnull, CASE typnamespace
  WHEN 'pg_catalog'::regnamespace THEN format_type(type, -1)
  ELSE typnamespace::regnamespace::text || '.' || quote_ident(typname) END
FROM found JOIN pg_type ON pg_type.oid = type AND typtype <> 'd'
"""

# A reference to a whole row leaves no dependency, so it is looked for in the parsed query.
_READ_BY_PROBE = """
SELECT nspname, relname, CASE WHEN ev_action::text ~ ':varattno 0 ' THEN '*' ELSE attname END FROM pg_rewrite
JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = pg_rewrite.oid AND refclassid = 'pg_class'::regclass
JOIN pg_class ON pg_class.oid = refobjid JOIN pg_namespace ON pg_namespace.oid = relnamespace
LEFT JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
WHERE ev_class = 'underprompt_probe.probe'::regclass AND refobjid <> ev_class
"""

# A view that runs as its caller would ask the reader for a privilege on the host's tables.
_UNREADABLE = """
WITH RECURSIVE read AS (
  SELECT name, name::regclass::oid AS relation FROM unnest(%s::text[]) name
  UNION
  SELECT name, refobjid FROM read JOIN pg_class ON pg_class.oid = relation AND relkind = 'v'
  JOIN pg_rewrite ON ev_class = relation
  JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = pg_rewrite.oid AND refclassid = 'pg_class'::regclass
)
SELECT name, 'is or reads a view with security_invoker, which can''t work behind ours; list its tables instead'
FROM read JOIN pg_class ON pg_class.oid = relation, pg_options_to_table(reloptions)
WHERE CASE option_name WHEN 'security_invoker' THEN option_value::boolean END
UNION ALL
SELECT name, 'can''t be read by the DSN''s user; grant it SELECT' FROM read
WHERE relation = name::regclass AND NOT has_table_privilege(relation, 'SELECT')
"""

_VIEW_TYPES = """
SELECT relname, attname, base_name FROM pg_class
JOIN pg_attribute ON attrelid = pg_class.oid JOIN pg_type declared ON declared.oid = atttypid,
LATERAL (
  WITH RECURSIVE types AS (
    SELECT declared.typname AS name, declared.typbasetype AS base
    UNION ALL SELECT pg_type.typname, typbasetype FROM types JOIN pg_type ON oid = base
  ) SELECT name FROM types WHERE base = 0
) base(base_name)
WHERE relnamespace = %s::regnamespace
"""

# Strings and JSON are cast in the views. Nothing else is scanned, so it must be what the catalog says.
_TYPES = {
    FieldType.INTEGER: ("int2", "int4", "int8", "numeric", "oid"),
    FieldType.FLOAT: ("float4", "float8", "numeric"),
    FieldType.BOOLEAN: ("bool",),
    FieldType.DATE: ("date",),
    FieldType.TIMESTAMP: ("timestamp",),
    FieldType.TIMESTAMPTZ: ("timestamptz",),
    FieldType.TIME: ("time", "timetz"),
    FieldType.INTERVAL: ("interval",),
    FieldType.UUID: ("uuid",),
}


def catalog_fault(entity: str, fault: str) -> SetupError:
    return SetupError("invalid_catalog", f"underprompt.toml: entities.{entity}: {fault}.")


def host_columns(connection: Connection, catalog: Catalog) -> HostColumns:
    entities = catalog.entities
    wanted = [
        list(entities),
        [e.schema_name for e in entities.values()],
        [e.table or n for n, e in entities.items()],
    ]
    found: dict[str, dict[str, HostColumn]] = {name: {} for name in entities}
    for name, column, not_null, base_type in connection.execute(_COLUMNS, wanted):
        found[name][column] = HostColumn(base_type, not_null)
    for name, entity in entities.items():
        if not found[name]:
            raise catalog_fault(
                name, f"there is no table {table_name(name, entity)}; correct it or remove the entity"
            )
        for column in listed_columns(catalog, name):
            if column not in found[name]:
                raise catalog_fault(name, f"its table has no column {column}; correct the name or remove it")
    return found


def not_null_columns(columns: HostColumns) -> dict[str, list[str]]:
    return {
        name: sorted(column for column, found in each.items() if found.not_null)
        for name, each in columns.items()
    }


def listed_columns(catalog: Catalog, name: str) -> list[str]:
    entity = catalog.entities[name]
    own = (
        field.column or each
        for each, field in entity.fields.items()
        if not (field.sql or entity.json_root(each))
    )
    return [*own, *catalog.link_columns[name], *filter(None, [entity.tenant_column])]


def check_host(connection: Connection, catalog: Catalog) -> set[str]:
    """Checks that the views can read what they need. Returns those tables, quoted."""
    tables = {table_name(name, entity) for name, entity in catalog.entities.items()}
    for name in catalog.entities:
        tables.update(
            f"{quoted(place[0])}.{quoted(place[1])}" for place in _checked_reads(connection, catalog, name)
        )
    for table, fault in connection.execute(_UNREADABLE, [sorted(tables)]):
        raise SetupError("invalid_catalog", f"underprompt.toml: {table} {fault}.")
    return tables


def _checked_reads(connection: Connection, catalog: Catalog, name: str) -> Iterator[tuple[str, ...]]:
    """A `where` must compile, and a computed field may read only what it `uses`, whose rules it inherits."""
    entity = catalog.entities[name]
    if entity.where:
        yield from _columns_read(connection, name, entity, f"true AND ({entity.where}\n)", "its `where`")
    for field_name, field in entity.fields.items():
        if not field.sql:
            continue
        allowed: set[tuple[str, ...]] = set()
        for other, used in filter(None, (catalog.used_field(name, use) for use in field.uses)):
            column = catalog.entities[other].json_root(used) or used
            allowed.add(_place(catalog, other, catalog.entities[other].fields[column].column or column))
        for place in _columns_read(connection, name, entity, field.sql, f"the sql of {field_name}"):
            if place[2] == "*":
                raise catalog_fault(name, f"{field_name} reads a whole row; name its columns instead")
            if place[2] and place not in allowed and not _is_plumbing(catalog, place):
                raise catalog_fault(name, f"{field_name} reads {place[1]}.{place[2]}; add it to `uses`")
            yield place


def _is_plumbing(catalog: Catalog, place: tuple[str, ...]) -> bool:
    """A subquery joins by keys and repeats its table's `where`, whose column (`deleted_at`) is often not listed."""
    column = place[2]
    mention = re.compile(rf"(?<!\w){re.escape(column)}(?!\w)")
    return any(
        column in (*catalog.link_columns[name], entity.tenant_column)
        or (mention.search(entity.where or "") and column not in entity.fields)
        for name, entity in catalog.entities.items()
        if _place(catalog, name, column) == place
    )


def _place(catalog: Catalog, name: str, column: str) -> tuple[str, ...]:
    return catalog.entities[name].schema_name, catalog.entities[name].table or name, column


def _columns_read(
    connection: Connection, name: str, entity: Entity, sql: str, what: str
) -> list[tuple[str, ...]]:
    source = f"{table_name(name, entity)} AS {table_alias(name, entity)}"
    try:
        with connection.transaction(force_rollback=True):
            connection.execute("CREATE SCHEMA underprompt_probe")
            # Binary results need the extended protocol, which runs a single statement only.
            connection.execute(
                f"CREATE VIEW underprompt_probe.probe AS SELECT ({sql}\n) AS probe FROM {source}".encode(),
                binary=True,
            )
            return connection.execute(_READ_BY_PROBE).fetchall()
    except psycopg.errors.InsufficientPrivilege:
        raise
    except (psycopg.ProgrammingError, psycopg.DataError, psycopg.NotSupportedError) as error:
        raise catalog_fault(name, f"{what} is not valid here ({fault_name(error)}); correct it") from None


def check_types(connection: Connection, catalog: Catalog) -> None:
    """Compares the views that were made with the types that the catalog gives their fields."""
    for name, column, actual in connection.execute(_VIEW_TYPES, [view_schema("revealer")]):
        entity = catalog.entities.get(name)
        field = entity and entity.fields.get(column)
        if field and field.type in _TYPES and actual not in _TYPES[field.type]:
            raise catalog_fault(
                name, f"{quoted(column)} is not of type {field.type} in the database; correct its type"
            )
