"""Reading the catalog, and checking that its parts refer to each other soundly."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from underprompt.core.errors import SetupError
from underprompt.core.kinds import Kind
from underprompt.core.validation import read_toml, settings_from
from underprompt.policy.catalog import MAX_NAME_BYTES, REF, Catalog, Entity, Field

CONFIG_NAME = "underprompt.toml"


def load_catalog(path: Path) -> Catalog:
    if not path.exists():
        raise SetupError("no_catalog", f"There is no {path}. Draft one with `underprompt init --dsn DSN`.")
    return checked(
        settings_from(Catalog, read_toml(path, "invalid_catalog"), "invalid_catalog", str(path)), str(path)
    )


def checked(catalog: Catalog, source: str = CONFIG_NAME) -> Catalog:
    if fault := next(_faults(catalog), None):
        raise SetupError("invalid_catalog", f"{source}: {fault}.")
    return catalog


def _faults(catalog: Catalog) -> Iterator[str]:
    """Later checks rely on earlier ones, so only the first fault is of use."""
    if not catalog.entities:
        yield "it lists no entities; draft it again with `underprompt init`"
    for check in (_name_faults, _relation_faults, _route_faults, _field_faults):
        for name, entity in catalog.entities.items():
            yield from (f"entities.{name}: {fault}" for fault in check(catalog, name, entity))
    try:
        TopologicalSorter({name: catalog.owners(name) for name in catalog.entities}).prepare()
    except CycleError as error:
        yield f"the routes of {' and '.join(sorted(set(error.args[1])))} go in a circle; give one a tenant_column"
    for name, role in catalog.roles.items():
        for entity in (*role.read, *role.rows):
            if entity not in catalog.entities and (entity != "*" or entity in role.rows):
                yield f"roles.{name} names the entity {entity}, which isn't listed; correct its name"


def _name_faults(_: Catalog, name: str, entity: Entity) -> Iterator[str]:
    if any("." in each for each in (name, *entity.relations)):
        yield "the name of an entity or a relation can't hold a dot; rename it"
    if any(
        not each.isprintable() or not 0 < len(each.encode()) <= MAX_NAME_BYTES
        for each in (name, *entity.fields)
    ):
        yield f"a name must be 1 to {MAX_NAME_BYTES} bytes of printable text; rename it"
    if REF in entity.fields or REF in entity.relations:
        yield f'`{REF}` is the name of every row\'s token; rename the field and set column = "{REF}"'
    for field in entity.fields:
        if "." in field and not entity.json_root(field):
            yield f"{field} is no path into a json field; rename it and set `column`"
        if field in entity.relations and entity.relations[field].columns != (field,):
            yield f"{field} is both a field and a relation; rename the relation"


def _relation_faults(catalog: Catalog, _: str, entity: Entity) -> Iterator[str]:
    for name, relation in entity.relations.items():
        if relation.to not in catalog.entities:
            yield f"the relation {name} leads to {relation.to}, which isn't listed; add it or remove the relation"
        elif len(catalog.references(relation)) != len(relation.columns):
            yield f"the relation {name} doesn't match the key of {relation.to}; set its `references`"


def _route_faults(catalog: Catalog, name: str, entity: Entity) -> Iterator[str]:
    routes = sum(map(bool, (entity.tenant_column, entity.tenant_via, entity.tenant_from, entity.shared)))
    if catalog.tenant and routes != 1:
        yield "it needs exactly one of tenant_column, tenant_via, tenant_from and shared"
    if not catalog.tenant and (entity.tenant_column or entity.tenant_via or entity.tenant_from):
        yield 'it has a route but the catalog has no tenant; set tenant = "TABLE.COLUMN" at the top'
    for relation in filter(None, (entity.tenant_via, entity.part_of)):
        if relation not in entity.relations:
            yield f"{relation} isn't one of its relations; correct the name"
    for route in entity.tenant_from:
        other, _, relation = route.partition(".")
        found = catalog.entities[other].relations.get(relation) if other in catalog.entities else None
        if not found or found.to != name:
            yield f"tenant_from names {route}, which isn't a relation to {name}; write it as entity.relation"
    via = [entity.relations[entity.tenant_via].to] if entity.tenant_via else []
    for other in (*via, *(route.partition(".")[0] for route in entity.tenant_from)):
        if catalog.entities[other].shared:
            yield f"its route goes through {other}, which is shared and has no tenant; choose another"


def _field_faults(catalog: Catalog, name: str, entity: Entity) -> Iterator[str]:
    for field_name, field in entity.fields.items():
        if (field.kind is Kind.SECRET or field.is_cut) and (
            field.column or field_name
        ) in catalog.link_columns[name]:
            yield f"{field_name} is a secret or cut to its last four, so it can't be a key; remove it from the key"
        for use in field.uses:
            found = catalog.used_field(name, use)
            used = catalog.entities[found[0]].fields[found[1]] if found else None
            if used is None and use not in catalog.link_columns[name]:
                yield f"{field_name} uses {use}, which isn't a listed field; list it"
            if used and (used.sql or used.kind is Kind.SECRET or (used.is_cut and not field.is_cut)):
                yield f"{field_name} uses {use}, which is computed, secret or cut to its last four; remove it"
        currency = field.money and field.money.currency_field
        if currency and not field_at(catalog, entity, currency):
            yield f"the currency_field of {field_name} isn't a listed field; correct it"


def field_at(catalog: Catalog, entity: Entity, path: str) -> Field | None:
    step, _, rest = path.partition(".")
    if rest and step in entity.relations:
        return field_at(catalog, catalog.entities[entity.relations[step].to], rest)
    return entity.fields.get(path)
