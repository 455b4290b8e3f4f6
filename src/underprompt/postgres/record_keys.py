"""Record keys as the host's tables have them: their one spelling, and which records hang on which."""

from collections.abc import Collection, Iterator

from underprompt.core.audit import Key
from underprompt.core.errors import Refusal, Unavailable
from underprompt.policy.catalog import Catalog
from underprompt.postgres.compiler.statement import Statement
from underprompt.postgres.database import Database
from underprompt.postgres.discovery.words import stems_of
from underprompt.postgres.names import link_name, view_name

_KEYS_AT_ONCE = 1_000


def spelt_key(database: Database, tenant: str, entity: str, key: object) -> Key:
    """As PostgreSQL prints it, so that `007` finds 7 and a UUID may be in capitals. The row need not exist."""
    entities = database.catalog.entities
    if entity not in entities or not (columns := entities[entity].key):
        names = ", ".join(name for name, each in entities.items() if each.key)
        raise Refusal("unknown_entity", f"That is no entity with a key. Use one of: {names}.")
    parts: list[object] = [*key] if isinstance(key, tuple | list) else [key]  # pyright: ignore[reportUnknownVariableType]
    fault = Refusal(
        "invalid_key", f"Give the key of {entity}: a valid value for each of {', '.join(columns)}."
    )
    if len(parts) != len(columns) or not all(str(part) and str(part).isprintable() for part in parts):
        raise fault
    statement = Statement()
    typed = (
        f"coalesce((SELECT {link_name(column)} FROM {view_name('reader', entity)} WHERE false),"
        f" {statement.bind(str(part))})::text AS part{number}"
        for number, (column, part) in enumerate(zip(columns, parts, strict=True))
    )
    statement.text = f"SELECT {', '.join(typed)}"
    try:
        return database.read("reader", tenant, statement, primary=True)[0]
    except Unavailable as error:
        # Class 22 is a value that doesn't fit its type.
        raise fault if "SQLSTATE 22" in error.message else error from None


def existing(database: Database, tenant: str, entity: str, keys: Collection[Key]) -> set[Key]:
    key = database.catalog.entities[entity].key
    return _select(database, tenant, entity, key, key, keys)


def dependent_entities(catalog: Catalog, entity: str) -> set[str]:
    found, waiting = set[str](), [entity]
    while waiting:
        fresh = {other for _, other, _ in _links(catalog, waiting.pop())} - found
        found |= fresh
        waiting += fresh
    return found


def with_dependents(database: Database, tenant: str, entity: str, key: Key) -> dict[str, set[Key]]:
    """A record and all that belongs to it: a customer's address, their invoices, and those invoices' lines."""
    entities = database.catalog.entities
    found, waiting = {entity: {key}}, [(entity, {key})]
    while waiting:
        name, keys = waiting.pop()
        own_key = entities[name].key
        for ours, other, theirs in _links(database.catalog, name):
            values = keys if ours == own_key else _select(database, tenant, name, ours, own_key, keys)
            linked = _select(database, tenant, other, entities[other].key, theirs, values)
            if fresh := linked - found.get(other, set()):
                found.setdefault(other, set()).update(fresh)
                waiting.append((other, fresh))
    return found


def _links(catalog: Catalog, name: str) -> Iterator[tuple[tuple[str, ...], str, tuple[str, ...]]]:
    """This entity's columns, an entity whose rows belong to its rows, and that entity's columns."""
    entities = catalog.entities
    for other, relation in catalog.to_many[name].values():
        if entities[other].key and _belongs(catalog, other, relation):
            link = entities[other].relations[relation]
            yield catalog.references(link), other, link.columns
    for relation, link in entities[name].relations.items():
        owned = entities[link.to]
        if owned.key and not owned.person and f"{name}.{relation}" in owned.tenant_from:
            yield link.columns, link.to, catalog.references(link)


def _belongs(catalog: Catalog, name: str, relation: str) -> bool:
    """An invoice belongs to its customer, but not to whoever made it, and a customer not to their salesperson."""
    entity = catalog.entities[name]
    target = entity.relations[relation].to
    if f"{name}.{relation}" in catalog.entities[target].tenant_from or entity.shared:
        return False
    if relation in (entity.tenant_via, entity.part_of):
        return True
    words = stems_of(relation)
    if entity.person or words[-1:] in (("by",), ("por",)):
        return False
    people = [link for link in entity.relations.values() if catalog.entities[link.to].person]
    is_named_for_it = words[-1:] == stems_of(target)[-1:]
    is_only_person = catalog.entities[target].person and all(link.to == target for link in people)
    return is_named_for_it or is_only_person


def _select(
    database: Database,
    tenant: str,
    entity: str,
    wanted: tuple[str, ...],
    columns: tuple[str, ...],
    values: Collection[Key],
) -> set[Key]:
    found, listed = set[Key](), list(values)
    for start in range(0, len(listed), _KEYS_AT_ONCE):
        statement = Statement()
        statement.entities.add(entity)
        rows = (f"({', '.join(map(statement.bind, key))})" for key in listed[start : start + _KEYS_AT_ONCE])
        statement.text = (
            f"SELECT {', '.join(f'{link_name(column)}::text' for column in wanted)} FROM {view_name('reader', entity)}"
            f" WHERE ({', '.join(map(link_name, columns))}) IN ({', '.join(rows)})"
        )
        found.update(
            key for key in database.read("reader", tenant, statement, primary=True) if None not in key
        )
    return found
