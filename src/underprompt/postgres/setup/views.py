"""The views: all that the reader and the revealer can see. Each scopes its rows to the signed tenant."""

from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

from psycopg.sql import quote

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import DATES, NUMBERS, Catalog, Entity, FieldType
from underprompt.postgres.compiler.sources import ROW_IDENTITY
from underprompt.postgres.names import Viewer, link_name, quoted, view_name
from underprompt.postgres.scope import TENANT

_TIME = "([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?"
_ISO_DATE = f"^(?!0000)[0-9]{{4}}-[0-9][0-9]-[0-9][0-9]([T ]{_TIME}([+-](0[0-9]|1[0-4])(:?[0-5][0-9])?)?)?$"
_SHAPES = {FieldType.UUID: "^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$", FieldType.TIME: f"^{_TIME}$"}
_NOT_IN_VIEWS = {"description", "public", "visible", "utc"}


class HostColumn(NamedTuple):
    # With no length and no domain: a cast to varchar(4) would cut one tenant's id down to another's.
    base_type: str
    not_null: bool


HostColumns = Mapping[str, Mapping[str, HostColumn]]


def table_name(name: str, entity: Entity) -> str:
    return f"{quoted(entity.schema_name)}.{quoted(entity.table or name)}"


def table_alias(name: str, entity: Entity) -> str:
    """What a `where` or a computed field calls its own table."""
    return quoted(entity.table or name)


def fingerprint(catalog: Catalog) -> str:
    """Changes when the catalog changes in a way that needs `apply`."""
    ignored = {"description": True, "left_out": True, "fields": {"__all__": _NOT_IN_VIEWS}}
    shape = catalog.model_dump_json(
        include={"tenant", "entities"}, exclude={"entities": {"__all__": ignored}}, exclude_defaults=True
    )
    return sha256(f"{shape}{catalog.link_columns}".encode()).hexdigest()


class Views:
    def __init__(self, catalog: Catalog, columns: HostColumns) -> None:
        self._catalog = catalog
        self._columns = columns

    def create(self, viewer: Viewer, name: str) -> str:
        entity = self._catalog.entities[name]
        fields = [each for each in entity.fields if not entity.is_secret(each)]
        links = self._catalog.link_columns[name]
        selected = [f"{self.field(name, each, cut=viewer == 'reader')} AS {quoted(each)}" for each in fields]
        selected += (f"{quoted(column)} AS {link_name(column)}" for column in links)
        if not entity.key:
            values = [*(self.field(name, each, cut=True) for each in fields), *map(quoted, links)]
            selected.append(f'ROW({", ".join(values)})::text AS "{ROW_IDENTITY}"')
        return f"CREATE VIEW {view_name(viewer, name)} AS\nSELECT {', '.join(selected)}\n{self.scoped_rows(name)}"

    def scoped_rows(self, name: str) -> str:
        """The FROM and WHERE of an entity's view."""
        return self._rows(name, f"underprompt.may_plan({quote(name)})")

    def _rows(self, name: str, *tests: str, is_scoped: bool = True) -> str:
        entity = self._catalog.entities[name]
        found = [*tests, *([f"({entity.where}\n)"] if entity.where else [])]
        if is_scoped and entity.tenant_column:
            base_type = self._columns[name][entity.tenant_column].base_type
            column, planned = quoted(entity.tenant_column), "underprompt.planned_tenant()"
            found.append(f"{column} = (SELECT {TENANT}::{base_type})")
            found.append(f"({planned} IS NULL OR {column} = {planned}::{base_type})")
        elif is_scoped and entity.tenant_from:
            found.append(self._pointed_at(entity))
        elif is_scoped and not entity.tenant_via:
            found.append(f"(SELECT {TENANT}) IS NOT NULL")
        for relation_name in dict.fromkeys(filter(None, (entity.tenant_via, entity.part_of))):
            relation = entity.relations[relation_name]
            is_route = relation_name == entity.tenant_via
            parents = self._rows(relation.to, is_scoped=is_scoped and is_route)
            keys = f"SELECT {_list(self._catalog.references(relation))} {parents}"
            nullable = [c for c in relation.columns if not is_route and not self._columns[name][c].not_null]
            if nullable:
                # Under an OR, IN is no join: it would read every tenant's parents, for each row if they are many.
                own = ", ".join(f"{table_alias(name, entity)}.{quoted(c)}" for c in relation.columns)
                test = f'EXISTS (SELECT FROM ({keys}) "#parent" WHERE ROW("#parent".*) = ROW({own}))'
                found.append(
                    f"({' OR '.join([*(f'{quoted(column)} IS NULL' for column in nullable), test])})"
                )
            else:
                found.append(f"({_list(relation.columns)}) IN ({keys})")
        source = f"FROM {table_name(name, entity)} AS {table_alias(name, entity)}"
        return f"{source} WHERE {' AND '.join(found)}" if found else source

    def _pointed_at(self, entity: Entity) -> str:
        owners: dict[tuple[str, ...], list[str]] = {}
        for route in entity.tenant_from:
            owner, _, relation_name = route.partition(".")
            relation = self._catalog.entities[owner].relations[relation_name]
            select = f"SELECT {_list(relation.columns)} {self._rows(owner)}"
            owners.setdefault(self._catalog.references(relation), []).append(select)
        tests = (f"({_list(key)}) IN ({' UNION ALL '.join(selects)})" for key, selects in owners.items())
        return f"({' OR '.join(tests)})"

    def field(self, entity_name: str, name: str, *, cut: bool) -> str:
        """A field's value, as an expression over its table."""
        entity = self._catalog.entities[entity_name]
        field = entity.fields[name]
        root = entity.json_root(name)
        sql = self._column(entity_name, root or name)
        if entity.fields[root or name].type is FieldType.JSON:
            for other, inner in entity.fields.items():
                is_withheld = inner.kind is Kind.SECRET or (cut and inner.is_cut)
                overlaps = other.startswith(f"{name}.") or name.startswith(f"{other}.")
                if is_withheld and overlaps:
                    sql = (
                        f"underprompt.json_without({sql}, {_path(other)})" if "." in other else "NULL::jsonb"
                    )
        if root:
            sql = _json_path(sql, name, field.type)
        if field.money and field.money.scale:
            sql = f"({sql} * 0.{'1':0>{field.money.scale}})"
        if cut and field.is_cut:
            letters = f"regexp_replace({sql}::text, '[^[:alnum:]]', '', 'g')"
            sql = f"upper(right({letters}, least(4, length({letters}) / 2)))"
        return sql

    def _column(self, entity_name: str, name: str) -> str:
        field = self._catalog.entities[entity_name].fields[name]
        if field.sql:
            return _typed(f"({field.sql}\n)", field.type, "")
        column = field.column or name
        return _typed(quoted(column), field.type, self._columns[entity_name][column].base_type)


def _list(columns: tuple[str, ...]) -> str:
    return ", ".join(map(quoted, columns))


def _path(field: str) -> str:
    return f"ARRAY[{', '.join(map(quote, field.split('.')[1:]))}]"


def _typed(sql: str, type_: FieldType, base_type: str) -> str:
    match type_:
        case FieldType.TEXT | FieldType.LABEL:
            return f"abbrev({sql})" if base_type == "inet" else f"{sql}::text"
        case FieldType.JSON:
            return f"to_jsonb({sql})"
        case FieldType.DECIMAL if base_type != "numeric":
            return f"{sql}::numeric"
        case _:
            return sql


def _json_path(root: str, field: str, type_: FieldType) -> str:
    """A value inside JSON, or null where it has another type. It must never raise."""
    value = f"({root} #> {_path(field)})"
    if type_ is FieldType.JSON:
        return value
    if type_ in NUMBERS:
        number = f"{value}::numeric"
        fitted = {
            FieldType.INTEGER: f"CASE WHEN abs({number}) < 9e18 AND {number} % 1 = 0 THEN {number}::bigint END",
            FieldType.FLOAT: f"CASE WHEN abs({number}) < 1e308 THEN round({number}, 300)::float8 END",
        }.get(type_, number)
        return f"CASE WHEN jsonb_typeof({value}) = 'number' THEN {fitted} END"
    if type_ is FieldType.BOOLEAN:
        return f"CASE WHEN jsonb_typeof({value}) = 'boolean' THEN {value}::boolean END"
    if type_ in DATES:
        text = f"replace({value} #>> '{{}}', 'Z', '+00')"
        # The date part is checked by PostgreSQL, silently, and the rest by its shape.
        is_date = f"jsonb_path_exists(to_jsonb(left({text}, 10)), '$.datetime(\"YYYY-MM-DD\")', '{{}}', true)"
        return f"CASE WHEN {text} ~ {quote(_ISO_DATE)} AND {is_date} THEN {text}::{type_} END"
    if type_ in _SHAPES:
        return (
            f"CASE WHEN {value} #>> '{{}}' ~* {quote(_SHAPES[type_])} THEN ({value} #>> '{{}}')::{type_} END"
        )
    return f"CASE WHEN jsonb_typeof({value}) NOT IN ('object', 'array') THEN {value} #>> '{{}}' END"
