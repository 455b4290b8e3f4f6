"""Which of the tables with no route look like reference data, the same for every tenant."""

from collections.abc import Callable, Collection

from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.links import is_polymorphic
from underprompt.postgres.discovery.schema import Schema, Table, TableId


def lookup_tables(
    schema: Schema,
    entities: Collection[TableId],
    unrouted: Collection[TableId],
    is_private: Callable[[Table], bool],
) -> list[TableId]:
    """What the entities point at, what that points at, and the tables that only link those."""

    def is_plain(table: Table) -> bool:
        # What hangs on a person whom tenants see is that person's, unless they only wrote it.
        owners = [key.to for key in table.foreign_keys if not words.BY_SOMEONE.within(key.columns[-1])]
        points_at_people = any(owner in entities and is_private(schema[owner]) for owner in owners)
        is_attached = any(is_polymorphic(table, column) for column in table.columns)
        return not (table.is_view or is_private(table) or points_at_people or is_attached)

    eligible = {table for table in unrouted if is_plain(schema[table])}
    links: dict[TableId, list[TableId]] = {}
    for table in eligible:
        if schema[table].only_links and all(key.to in eligible for key in schema[table].foreign_keys):
            for key in schema[table].foreign_keys:
                links.setdefault(key.to, []).append(table)
    found: set[TableId] = set()
    pending = list(entities)
    while pending:
        table = pending.pop()
        for other in (*(key.to for key in schema[table].foreign_keys), *links.get(table, ())):
            if other in eligible and other not in found:
                found.add(other)
                pending.append(other)
    return sorted(found)
