"""Fields that the catalog shows, and whose names or sampled values are personal."""

from collections.abc import Iterator

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import Catalog, Entity
from underprompt.postgres.connections.connect import Connection
from underprompt.postgres.discovery import Classifier, Schema, Verdict, sample_table, why_never_an_entity
from underprompt.postgres.discovery.evidence import Evidence
from underprompt.postgres.doctor.finding import Finding
from underprompt.postgres.doctor.tables import tables_of


def personal_data(connection: Connection, schema: Schema, catalog: Catalog) -> Iterator[Finding]:
    tables = tables_of(schema, catalog)
    listed = {table.id for table in tables.values()}
    # The tables that `init` samples, so that the two judge alike.
    wanted = (table for table in schema.values() if table.id in listed or not why_never_an_entity(table))
    samples = {table.id: found for table in wanted if (found := sample_table(connection, table)) is not None}
    classifier, evidence = Classifier(schema, samples), Evidence()
    public: dict[str, list[str]] = {}
    for name, table in tables.items():
        entity = catalog.entities[name]
        if table.id not in samples:
            yield Finding("personal", name, "Reading its rows failed or took too long, so it wasn't checked.")
            continue
        for field_name, field in entity.fields.items():
            column = table.columns.get(field.column or field_name)
            if not column or field.sql or (column.name in entity.key and not field.visible):
                continue
            values = samples[table.id][column.name].values
            if field.kind:
                evidence.learn(field.kind, values)
                continue
            verdict = classifier.classify(table, column, shared=entity.shared)
            for path, kind in _unmarked(entity, field_name, column.name, verdict):
                yield Finding(
                    "personal", f"{name}.{path}", f'It seems to hold personal data. Give it kind = "{kind}".'
                )
            if field.public and not verdict.kind and not (verdict.field and verdict.field.public):
                public[f"{name}.{field_name}"] = values
    for subject, values in public.items():
        if evidence.mention_someone(values):
            yield Finding(
                "personal", subject, "It is never scanned, and a value names someone. Remove `public`."
            )


def _unmarked(entity: Entity, name: str, column: str, verdict: Verdict) -> Iterator[tuple[str, Kind]]:
    if verdict.kind:
        yield name, verdict.kind
    for found, inner in verdict.paths.items():
        path = name + found.removeprefix(column)
        is_marked = any(
            f"{path}.".startswith(f"{other}.") and field.kind for other, field in entity.fields.items()
        )
        if inner.kind and not is_marked:
            yield path, inner.kind
