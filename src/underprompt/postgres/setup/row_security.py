"""Row-level security on the host's tables: ours, on request, and theirs, which must not hide rows from us.

A table's owner bypasses its policies, and so do that owner's views. With `--rls` the views therefore pass to
a role that can't log in, and our policies bind that role alone.
"""

from collections.abc import Collection, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import psycopg
from psycopg.sql import quote

from underprompt.core.errors import SetupError
from underprompt.policy.catalog import Catalog
from underprompt.postgres.connections.connect import Connection
from underprompt.postgres.names import VIEWERS, quoted, view_schema
from underprompt.postgres.scope import TENANT
from underprompt.postgres.setup.step import Step
from underprompt.postgres.setup.views import HostColumns, table_name

SCOPE_POLICY = "underprompt_scope"
_VIEWS_POLICY = "underprompt_views"
# On a table that had no row-level security, this keeps every other role's access as it was.
_AS_BEFORE = "underprompt_as_before"
_OURS = (SCOPE_POLICY, _VIEWS_POLICY, _AS_BEFORE)

_HAND_OVER = """
DO $$ DECLARE name text; BEGIN
  FOR name IN SELECT viewname FROM pg_views WHERE schemaname = '{schema}' LOOP
    EXECUTE format('ALTER VIEW {schema}.%I OWNER TO {role}', name);
  END LOOP;
END $$
"""

_STATES = """
SELECT name, relkind IN ('r', 'p'), relrowsecurity,
       ARRAY(SELECT polname::text FROM pg_policy WHERE polrelid = pg_class.oid),
       EXISTS (SELECT FROM pg_policy WHERE polrelid = pg_class.oid
               AND NOT polpermissive AND polcmd IN ('r', '*') AND 0 = ANY(polroles))
FROM unnest(%s::text[]) name JOIN pg_class ON pg_class.oid = to_regclass(name)
"""


class TableState(NamedTuple):
    name: str
    takes_policies: bool
    is_enabled: bool
    policies: list[str]
    restricts_everyone: bool

    @property
    def has_own_policies(self) -> bool:
        return any(policy not in _OURS for policy in self.policies)

    @property
    def is_enabled_for_us(self) -> bool:
        return _AS_BEFORE in self.policies and not self.has_own_policies


def table_states(connection: Connection, tables: Collection[str]) -> list[TableState]:
    return [TableState(*row) for row in connection.execute(_STATES, [sorted(tables)])]


def check_no_rows_are_hidden(connection: Connection, tables: Collection[str], *, rls: bool) -> None:
    """The host's policies apply through a view, where they would turn every answer into "none"."""
    for table in table_states(connection, tables):
        if rls and table.takes_policies:
            if table.has_own_policies and not table.is_enabled:
                raise _fault(
                    f"{table.name} has policies that are switched off, and --rls would switch them on. "
                    "Drop them, or enable its row-level security."
                )
            if table.restricts_everyone:
                raise _fault(
                    f"A restrictive policy on {table.name} applies to every role, and would hide its rows. "
                    "Limit it with TO, or apply with --no-rls as a user that bypasses it."
                )
        elif not table.is_enabled_for_us and _is_filtered(connection, table):
            fix = (
                "Pass --rls, or apply as a user with"
                if table.takes_policies
                else "Give the view an owner with"
            )
            raise _fault(
                f"Row-level security would hide rows of {table.name} from the views. {fix} BYPASSRLS."
            )


def _fault(message: str) -> SetupError:
    return SetupError("row_security", message)


def _is_filtered(connection: Connection, table: TableState) -> bool:
    if table.takes_policies and not table.is_enabled:
        return False
    try:
        with connection.transaction(force_rollback=True):
            connection.execute(f"SET LOCAL row_security = off; EXPLAIN SELECT FROM {table.name}".encode())
    except psycopg.errors.InsufficientPrivilege:
        return True
    return False


def removing(connection: Connection) -> Iterator[Step]:
    found = connection.execute(
        "SELECT DISTINCT format('%%I.%%I', schemaname, tablename) FROM pg_policies WHERE policyname = ANY(%s)",
        [list(_OURS)],
    )
    for table in table_states(connection, [name for (name,) in found]):
        yield from (Step(f"DROP POLICY {each} ON {table.name}") for each in _OURS if each in table.policies)
        if table.is_enabled_for_us:
            yield Step(f"ALTER TABLE {table.name} DISABLE ROW LEVEL SECURITY")
    # Without its policies, the views' owner must not keep what it was granted.
    for table, role in connection.execute(_GRANTED_TO_VIEWS).fetchall():
        yield Step(f"REVOKE SELECT ON {table} FROM {role}")


_GRANTED_TO_VIEWS = """
SELECT DISTINCT format('%I.%I', nspname, relname), grantee::regrole::text
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace, aclexplode(relacl)
WHERE nspname !~ '^underprompt_' AND grantee IN (
  SELECT relowner FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
  WHERE nspname = 'underprompt_reader' AND relowner <> nspowner AND pg_get_userbyid(relowner) ~ '_views$'
) ORDER BY 1
"""


def adding(
    connection: Connection, catalog: Catalog, columns: HostColumns, tables: Collection[str], owner: str
) -> Iterator[Step]:
    """These steps follow those of `removing`."""
    role, tests = quoted(owner), _tenant_tests(catalog, columns)
    for table in table_states(connection, tables):
        yield Step(f"GRANT SELECT ON {table.name} TO {role}")
        if not table.takes_policies:
            continue
        if not table.is_enabled or table.is_enabled_for_us:
            yield Step(f"ALTER TABLE {table.name} ENABLE ROW LEVEL SECURITY")
            is_unclaimed = f"NOT underprompt.has_own_policies({quote(table.name)})"
            yield Step(f"CREATE POLICY {_AS_BEFORE} ON {table.name} USING ({is_unclaimed})")
        test = " OR ".join(tests.get(table.name, [f"(SELECT {TENANT}) IS NOT NULL"]))
        is_whole = f"underprompt.hides_no_rows({quote(table.name)})"
        yield Step(f"CREATE POLICY {_VIEWS_POLICY} ON {table.name} FOR SELECT TO {role} USING (true)")
        yield Step(
            f"CREATE POLICY {SCOPE_POLICY} ON {table.name} AS RESTRICTIVE TO {role} USING ({is_whole} AND ({test}))"
        )
    yield Step(f"GRANT SELECT ON underprompt.digest_key TO {role}")
    yield Step(f"CREATE POLICY {_VIEWS_POLICY} ON underprompt.digest_key FOR SELECT TO {role} USING (true)")
    # A member is bound by the role's policies, so the installer is one only while it hands the views over.
    yield Step(f"GRANT {role} TO CURRENT_USER")
    for viewer in VIEWERS:
        yield Step(f"GRANT CREATE ON SCHEMA {view_schema(viewer)} TO {role}")
        yield Step(_HAND_OVER.format(schema=view_schema(viewer), role=role))
        yield Step(f"REVOKE CREATE ON SCHEMA {view_schema(viewer)} FROM {role}")
    yield Step(f"REVOKE {role} FROM CURRENT_USER")


def _tenant_tests(catalog: Catalog, columns: HostColumns) -> dict[str, list[str]]:
    """For each table, the test of each entity that lists it."""
    tests: dict[str, list[str]] = {}
    owners: dict[str, set[str]] = {}
    for name, entity in catalog.entities.items():
        table = table_name(name, entity)
        tests.setdefault(table, []).append(_belongs(catalog, columns, name, table, 0))
        owners.setdefault(table, set()).update(
            table_name(o, catalog.entities[o]) for o in catalog.owners(name)
        )
    try:
        TopologicalSorter(owners).prepare()
    except CycleError as error:
        raise _fault(
            f"A route from {error.args[1][0]} comes back to that table, which a policy can't do. "
            "Give its entities a tenant_column, or apply with --no-rls."
        ) from None
    return tests


def _belongs(catalog: Catalog, columns: HostColumns, name: str, alias: str, depth: int) -> str:
    """The route alone, in a form that PostgreSQL can either probe for a few rows or hash for many."""
    entity, inner = catalog.entities[name], f"route_{depth}"
    if entity.tenant_column:
        base_type = columns[name][entity.tenant_column].base_type
        return f"{alias}.{quoted(entity.tenant_column)} = (SELECT {TENANT}::{base_type})"
    steps: list[tuple[str, tuple[str, ...], tuple[str, ...]]] = []
    if entity.tenant_via:
        relation = entity.relations[entity.tenant_via]
        steps.append((relation.to, relation.columns, catalog.references(relation)))
    for route in entity.tenant_from:
        other, _, relation_name = route.partition(".")
        relation = catalog.entities[other].relations[relation_name]
        steps.append((other, catalog.references(relation), relation.columns))
    found: list[str] = []
    for other, ours, theirs in steps:
        tests = [f"{alias}.{quoted(a)} = {inner}.{quoted(b)}" for a, b in zip(ours, theirs, strict=True)]
        tests.append(f"({_belongs(catalog, columns, other, inner, depth + 1)})")
        source = table_name(other, catalog.entities[other])
        found.append(f"EXISTS (SELECT FROM {source} {inner} WHERE {' AND '.join(tests)})")
    return " OR ".join(found) or f"(SELECT {TENANT}) IS NOT NULL"
