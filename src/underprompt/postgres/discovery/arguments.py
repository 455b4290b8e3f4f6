"""Finds the tables and the column that `--tenant` and `--shared` name, or that `--tenant` should."""

import difflib
from collections import defaultdict
from collections.abc import Collection, Iterable

from underprompt.core.errors import SetupError
from underprompt.policy.catalog import FieldType
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.links import without_id
from underprompt.postgres.discovery.routes import Tenant
from underprompt.postgres.discovery.schema import Schema, Table, TableId
from underprompt.postgres.discovery.words import Words

_TENANT_TYPES = (FieldType.INTEGER, FieldType.DECIMAL, FieldType.TEXT, FieldType.LABEL, FieldType.UUID)
_ALWAYS_TENANT = Words("tenant")
_INSIDERS = Words("user staff employee member admin", "usuario empleado trabajador")


def _hint(typed: str, names: Iterable[str], otherwise: str) -> str:
    close = difflib.get_close_matches(typed, list(names), n=1)
    return f"Did you mean {close[0]}?" if close else otherwise


def _plain(typed: str) -> str:
    return typed.replace('"', "").strip()


def find_table(schema: Schema, typed: str, option: str) -> Table:
    typed = _plain(typed)
    matches = (
        [t for t in schema.values() if typed in (str(t.id), ".".join(t.id))]
        or [t for t in schema.values() if typed == t.id.name]
        or [t for t in schema.values() if typed.lower() in (t.id.name.lower(), ".".join(t.id).lower())]
    )
    if len(matches) > 1:
        names = " or ".join(".".join(table.id) for table in matches[:3])
        raise SetupError("ambiguous_table", f"{option}: several tables are called {typed!r}. Write {names}.")
    if not matches:
        hint = _hint(typed, map(str, schema), "Check its name, and the database in the DSN.")
        raise SetupError("unknown_table", f"{option}: there is no table {typed!r}. {hint}")
    return matches[0]


def find_tenant(schema: Schema, typed: str) -> Tenant:
    table_name, _, name = _plain(typed).rpartition(".")
    if not table_name or not name:
        raise SetupError("invalid_tenant", "--tenant takes TABLE.COLUMN, such as customer.organization_id.")
    table = find_table(schema, table_name, "--tenant")
    column = table.columns.get(name) or next(
        (c for n, c in table.columns.items() if n.lower() == name.lower()), None
    )
    if column is None:
        hint = _hint(name, table.columns, f"Its columns are {', '.join(table.columns)}.")
        raise SetupError("unknown_column", f"--tenant: {table.id} has no column {name!r}. {hint}")
    if column.type not in _TENANT_TYPES:
        raise SetupError(
            "invalid_tenant",
            f"--tenant: {table.id}.{column.name} can't identify a tenant. Name a number, text or UUID.",
        )
    return Tenant(table.id, column.name)


def likely_tenant(tables: Iterable[Table], people: Collection[TableId]) -> str | None:
    """A column such as `organization_id` that several tables have."""
    holders: defaultdict[str, list[Table]] = defaultdict(list)
    for table in tables:
        for name in table.columns:
            stem = without_id(name)
            targets = {key.to for key in table.foreign_keys if key.columns == (name,)}
            if _ALWAYS_TENANT.is_all_of(stem) and any(target in people for target in targets):
                continue  # A landlord's tenant.
            is_reference = stem != name or targets or _ALWAYS_TENANT.is_all_of(name)
            if is_reference and words.TENANTS.is_all_of(stem) and table.key != (name,) and not table.is_view:
                holders[name].append(table)
    likely = [name for name, found in holders.items() if len(found) > 1 or _ALWAYS_TENANT.starts(name)]
    likely += [name for name, found in holders.items() if found[0].id in people]
    if not likely:
        return None
    name = max(likely, key=lambda name: len(holders[name]))

    def rank(table: Table) -> tuple[bool, bool, bool]:
        """Routes go through the named table, and most rows hang on customers."""
        is_inside = _INSIDERS.heads(table.id.name)
        return (table.id in people and not is_inside, table.columns[name].not_null, table.id in people)

    return f"{max(holders[name], key=rank).id}.{name}"


def twin_schemas(tables: Iterable[TableId]) -> list[str]:
    """Schemas that hold the same tables, as a schema for each tenant does."""
    names: defaultdict[str, set[str]] = defaultdict(set)
    for table in tables:
        names[table.schema].add(table.name)
    alike: defaultdict[frozenset[str], list[str]] = defaultdict(list)
    for schema, held in names.items():
        alike[frozenset(held)].append(schema)
    return [schema for held, twins in alike.items() if len(twins) > 1 and len(held) > 1 for schema in twins]
