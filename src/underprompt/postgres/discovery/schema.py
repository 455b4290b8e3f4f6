"""The host's tables, columns, keys and indexes, read in five queries whatever their number."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from psycopg import Connection, sql

from underprompt.policy.catalog import DATES, FieldType


class TableId(NamedTuple):
    schema: str
    name: str

    def __str__(self) -> str:
        return self.name if self.schema == "public" else f"{self.schema}.{self.name}"

    @property
    def sql(self) -> sql.Identifier:
        return sql.Identifier(self.schema, self.name)


@dataclass(frozen=True)
class Column:
    name: str
    # None for a type that no field can hold: bytea, tsvector, vectors, geometry, ranges.
    type: FieldType | None
    # With domains and arrays taken off: `int4`, `inet`, an enum's name.
    base_type: str
    domain: str | None
    is_array: bool
    is_enum: bool
    not_null: bool
    comment: str | None


class Index(NamedTuple):
    # An expression stands as "".
    columns: tuple[str, ...]
    unique: bool
    primary: bool
    partial: bool


class ForeignKey(NamedTuple):
    columns: tuple[str, ...]
    to: TableId
    references: tuple[str, ...]


@dataclass
class Table:
    id: TableId
    is_view: bool
    comment: str | None
    estimated_rows: float
    readable: bool
    # A view with security_invoker.
    runs_as_caller: bool = False
    columns: dict[str, Column] = field(default_factory=dict[str, Column])
    indexes: list[Index] = field(default_factory=list[Index])
    foreign_keys: list[ForeignKey] = field(default_factory=list[ForeignKey])
    # For a view, the columns that its query reads.
    reads: list[tuple[TableId, str]] = field(default_factory=list[tuple[TableId, str]])

    @property
    def key(self) -> tuple[str, ...]:
        """The primary key, or else the shortest unique index that holds no null."""
        for index in sorted(self.indexes, key=lambda index: (not index.primary, len(index.columns))):
            columns = [self.columns.get(name) for name in index.columns]
            usable = all(c and c.not_null and c.type not in (None, FieldType.JSON) for c in columns)
            if index.unique and not index.partial and usable:
                return index.columns
        return ()

    @property
    def only_links(self) -> bool:
        """Whether it only joins other tables, as `film_actor` does."""
        is_plain = all(self.is_link(name) or column.type in DATES for name, column in self.columns.items())
        return is_plain and len(self.foreign_keys) > 1

    def is_link(self, column: str) -> bool:
        return column in self.key or any(column in key.columns for key in self.foreign_keys)

    def is_indexed(self, columns: tuple[str, ...]) -> bool:
        """A partial index counts: it is most often on the live rows, which are the ones read."""
        return any(index.columns[0] in columns for index in self.indexes)

    def is_unique(self, columns: tuple[str, ...]) -> bool:
        return any(i.unique and not i.partial and set(i.columns) <= set(columns) for i in self.indexes)


Schema = dict[TableId, Table]

_FIELD_TYPES = {
    name: field_type
    for field_type, names in {
        FieldType.TEXT: "text varchar bpchar citext name char inet cidr macaddr macaddr8",
        FieldType.INTEGER: "int2 int4 int8",
        FieldType.DECIMAL: "numeric money",
        FieldType.FLOAT: "float4 float8",
        FieldType.BOOLEAN: "bool",
        FieldType.DATE: "date",
        FieldType.TIMESTAMP: "timestamp",
        FieldType.TIMESTAMPTZ: "timestamptz",
        FieldType.TIME: "time timetz",
        FieldType.INTERVAL: "interval",
        FieldType.UUID: "uuid",
        FieldType.JSON: "json jsonb",
    }.items()
    for name in names.split()
}

_TABLES = """
SELECT c.oid, n.nspname, c.relname, c.relkind IN ('v', 'm'), d.description, c.reltuples,
       has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'),
       EXISTS (SELECT FROM pg_options_to_table(c.reloptions)
               WHERE CASE option_name WHEN 'security_invoker' THEN option_value::boolean END)
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_description d ON (d.objoid, d.classoid, d.objsubid) = (c.oid, 'pg_class'::regclass, 0)
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
  AND n.nspname !~ '^(pg_|information_schema$|underprompt)'
  AND c.oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e')
ORDER BY n.nspname <> 'public', n.nspname, c.relname
"""

_COLUMNS = """
WITH RECURSIVE unwrapped AS (
  SELECT oid AS declared, oid AS base, false AS is_array FROM pg_type
  WHERE oid IN (SELECT atttypid FROM pg_attribute WHERE attrelid = ANY(%(tables)s::oid[]))
  UNION ALL
  SELECT u.declared, CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.typelem END,
         u.is_array OR t.typtype <> 'd'
  FROM unwrapped u JOIN pg_type t ON t.oid = u.base WHERE t.typtype = 'd' OR t.typcategory = 'A'
)
SELECT a.attrelid, a.attname, base.typname, CASE declared.typtype WHEN 'd' THEN declared.typname END,
       u.is_array, base.typtype = 'e', a.attnotnull OR declared.typnotnull,
       col_description(a.attrelid, a.attnum)
FROM pg_attribute a
JOIN pg_type declared ON declared.oid = a.atttypid
JOIN unwrapped u ON u.declared = a.atttypid
JOIN pg_type base ON base.oid = u.base AND base.typtype <> 'd' AND base.typcategory <> 'A'
WHERE a.attrelid = ANY(%(tables)s::oid[]) AND a.attnum > 0 AND NOT a.attisdropped
ORDER BY a.attrelid, a.attnum
"""

_NAMES = """ARRAY(SELECT coalesce(a.attname::text, '') FROM unnest({}) WITH ORDINALITY k(number, place)
  LEFT JOIN pg_attribute a ON a.attrelid = {} AND a.attnum = k.number ORDER BY k.place)"""

_INDEXES = f"""
SELECT indrelid, {_NAMES.format("(indkey::int2[])[:indnkeyatts - 1]", "indrelid")},
       indisunique, indisprimary, indpred IS NOT NULL
FROM pg_index WHERE indisvalid AND indrelid = ANY(%(tables)s::oid[]) ORDER BY indexrelid
"""

# A partition's foreign keys count as its parent's.
_FOREIGN_KEYS = f"""
SELECT DISTINCT coalesce(pg_partition_root(conrelid), conrelid)::oid, {_NAMES.format("conkey", "conrelid")},
       coalesce(pg_partition_root(confrelid), confrelid)::oid, {_NAMES.format("confkey", "confrelid")}
FROM pg_constraint WHERE contype = 'f' ORDER BY 1, 2, 3
"""

_VIEW_READS = """
SELECT DISTINCT r.ev_class, coalesce(pg_partition_root(d.refobjid), d.refobjid)::oid, a.attname
FROM pg_rewrite r
JOIN pg_depend d ON (d.classid, d.objid, d.refclassid) = ('pg_rewrite'::regclass, r.oid, 'pg_class'::regclass)
JOIN pg_attribute a ON a.attrelid = d.refobjid AND a.attnum > 0 AND d.refobjsubid IN (0, a.attnum)
WHERE r.ev_class = ANY(%(tables)s::oid[]) AND r.rulename = '_RETURN' AND d.refobjid <> r.ev_class
ORDER BY 1, 2, 3
"""


def _field_type(base_type: str, is_array: bool, is_enum: bool) -> FieldType | None:
    plain = FieldType.LABEL if is_enum else _FIELD_TYPES.get(base_type)
    return FieldType.JSON if plain and is_array else plain


def inspect_schema(conn: Connection[Any]) -> Schema:
    """Every table and view but PostgreSQL's, an extension's and ours. A partitioned table is one table."""
    tables = {
        oid: Table(TableId(schema, name), *details) for oid, schema, name, *details in conn.execute(_TABLES)
    }
    chosen = {"tables": list(tables)}
    for oid, name, base, domain, is_array, is_enum, *details in conn.execute(_COLUMNS, chosen):
        field_type = _field_type(base, is_array, is_enum)
        tables[oid].columns[name] = Column(name, field_type, base, domain, is_array, is_enum, *details)
    for oid, columns, *details in conn.execute(_INDEXES.encode(), chosen):
        tables[oid].indexes.append(Index(tuple(columns), *details))
    for oid, columns, target, references in conn.execute(_FOREIGN_KEYS.encode()):
        if oid in tables and target in tables:
            tables[oid].foreign_keys.append(ForeignKey(tuple(columns), tables[target].id, tuple(references)))
    for oid, source, column in conn.execute(_VIEW_READS, chosen):
        if source in tables:
            tables[oid].reads.append((tables[source].id, column))
    return {table.id: table for table in tables.values()}
