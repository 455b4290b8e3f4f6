"""Checking the catalog against the host's real tables, so that `apply` can name what is wrong."""

import psycopg

from underprompt.core.errors import SetupError
from underprompt.policy.catalog import Catalog, Entity, FieldType
from underprompt.postgres.connect import Connection, fault_name
from underprompt.postgres.names import quoted, view_name
from underprompt.postgres.views import HostColumn, HostColumns, table_alias, table_name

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
SELECT entity, attname, format_type(type, -1), attnotnull
FROM found JOIN pg_type ON pg_type.oid = type AND typtype <> 'd'
"""

_READ_BY_PROBE = """
SELECT nspname, relname, attname FROM pg_rewrite
JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = pg_rewrite.oid AND refclassid = 'pg_class'::regclass
JOIN pg_class ON pg_class.oid = refobjid JOIN pg_namespace ON pg_namespace.oid = relnamespace
JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
WHERE ev_class = 'underprompt.probe'::regclass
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
    for name, column, base_type, not_null in connection.execute(_COLUMNS, wanted):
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


def listed_columns(catalog: Catalog, name: str) -> list[str]:
    entity = catalog.entities[name]
    own = (
        field.column or each
        for each, field in entity.fields.items()
        if not (field.sql or entity.json_root(each))
    )
    return [*own, *catalog.link_columns[name], *filter(None, [entity.tenant_column])]


def check_expressions(connection: Connection, catalog: Catalog, name: str) -> None:
    """A `where` must compile, and a computed field may read only what it `uses`, whose rules it inherits."""
    entity = catalog.entities[name]
    if entity.where:
        _columns_read(connection, name, entity, f"true AND ({entity.where}\n)", "its `where`")
    for field_name, field in entity.fields.items():
        if not field.sql:
            continue
        allowed = {
            _place(catalog, other, column)
            for other, columns in catalog.link_columns.items()
            for column in columns
        }
        for other, used in filter(None, (catalog.used_field(name, use) for use in field.uses)):
            column = catalog.entities[other].json_root(used) or used
            allowed.add(_place(catalog, other, catalog.entities[other].fields[column].column or column))
        for place in _columns_read(connection, name, entity, field.sql, f"the sql of {field_name}"):
            if place not in allowed and not _is_tested_by_where(catalog, place):
                raise catalog_fault(name, f"{field_name} reads {place[1]}.{place[2]}; add it to `uses`")


def _is_tested_by_where(catalog: Catalog, place: tuple[str, ...]) -> bool:
    """A subquery repeats its table's `where`, and such a column (`deleted_at`) is often not listed."""
    return any(
        _place(catalog, name, place[2]) == place
        and place[2] in (entity.where or "")
        and place[2] not in entity.fields
        for name, entity in catalog.entities.items()
    )


def _place(catalog: Catalog, name: str, column: str) -> tuple[str, ...]:
    return catalog.entities[name].schema_name, catalog.entities[name].table or name, column


def _columns_read(
    connection: Connection, name: str, entity: Entity, sql: str, what: str
) -> list[tuple[str, ...]]:
    source = f"{table_name(name, entity)} AS {table_alias(name, entity)}"
    try:
        with connection.transaction(force_rollback=True):
            # Binary results need the extended protocol, which runs a single statement only.
            connection.execute(
                f"CREATE VIEW underprompt.probe AS SELECT ({sql}\n) AS probe FROM {source}".encode(),
                binary=True,
            )
            return connection.execute(_READ_BY_PROBE).fetchall()
    except (psycopg.ProgrammingError, psycopg.DataError, psycopg.NotSupportedError) as error:
        raise catalog_fault(name, f"{what} is not valid here ({fault_name(error)}); correct it") from None


def check_types(connection: Connection, catalog: Catalog, name: str) -> None:
    described = connection.execute(
        f"SELECT * FROM {view_name('revealer', name)} LIMIT 0".encode()
    ).description
    for column in described or ():
        field = catalog.entities[name].fields.get(column.name)
        actual = connection.adapters.types.get(column.type_code)
        if (
            field
            and field.type in _TYPES
            and (not actual or actual.name not in _TYPES[field.type] or actual.oid != column.type_code)
        ):
            raise catalog_fault(
                name, f"{quoted(column.name)} is not of type {field.type} in the database; correct its type"
            )
