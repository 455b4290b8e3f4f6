"""Tables and columns that no one has reviewed, and routes that no index serves."""

from collections.abc import Iterator

from underprompt.policy.catalog import Catalog
from underprompt.postgres.discovery import Schema, Table, TableId
from underprompt.postgres.doctor.finding import Finding
from underprompt.postgres.names import quoted
from underprompt.postgres.setup.host import listed_columns


def tables_of(schema: Schema, catalog: Catalog) -> dict[str, Table]:
    """Each entity's table, if it still exists."""
    ids = {
        name: TableId(entity.schema_name, entity.table or name) for name, entity in catalog.entities.items()
    }
    return {name: schema[table] for name, table in ids.items() if table in schema}


def unlisted(schema: Schema, catalog: Catalog) -> Iterator[Finding]:
    reviewed: dict[TableId, set[str]] = {}
    for name, table in tables_of(schema, catalog).items():
        reviewed.setdefault(table.id, set()).update(
            listed_columns(catalog, name), catalog.entities[name].left_out
        )
    left_out = set(catalog.left_out)
    for table in schema.values():
        if table.id in reviewed:
            for column in table.columns:
                if column not in reviewed[table.id]:
                    fix = "The model can't see this column. Add it to its entity's `fields` or `left_out`."
                    yield Finding("unlisted", f"{table.id}.{column}", fix)
        elif str(table.id) not in left_out:
            fix = "The model can't see this table. Add it as an entity, or to `left_out` at the top of the catalog."
            yield Finding("unlisted", str(table.id), fix)


def missing_indexes(schema: Schema, catalog: Catalog) -> Iterator[Finding]:
    tables = tables_of(schema, catalog)
    for name, columns in dict.fromkeys(_route_columns(catalog)):
        table = tables.get(name)
        if not table or table.is_view or not table.columns.keys() >= set(columns):
            continue
        if not table.is_indexed(columns):
            create = f"CREATE INDEX ON {table.id.sql.as_string()} ({', '.join(map(quoted, columns))})"
            yield Finding(
                "index",
                f"{table.id}.{columns[0]}",
                f"Each tenant's reads scan every tenant's rows. Run: {create}",
            )


def _route_columns(catalog: Catalog) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The columns by which a tenant's rows are found, and those that a computed field adds up."""
    for name, entity in catalog.entities.items():
        uses = (catalog.used_field(name, use) for field in entity.fields.values() for use in field.uses)
        for other in {used[0] for used in uses if used} - {name}:
            relations = catalog.entities[other].relations.values()
            yield from ((other, relation.columns) for relation in relations if relation.to == name)
        if entity.tenant_column:
            yield name, (entity.tenant_column,)
        if entity.tenant_via:
            yield name, entity.relations[entity.tenant_via].columns
        for owner, _, relation in (route.partition(".") for route in entity.tenant_from):
            yield name, catalog.references(catalog.entities[owner].relations[relation])
