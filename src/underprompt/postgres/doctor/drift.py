"""Where the install no longer matches the catalog or the host's tables."""

from collections.abc import Iterator

from underprompt.core.errors import SetupError
from underprompt.policy.catalog import Catalog
from underprompt.postgres.connections.connect import Connection
from underprompt.postgres.credentials import ROOT_KEY, Credentials
from underprompt.postgres.doctor.finding import Finding
from underprompt.postgres.installed import RUN_APPLY, Record
from underprompt.postgres.names import LOGINS, VIEWERS, view_schema
from underprompt.postgres.setup.host import check_host, host_columns, not_null_columns
from underprompt.postgres.setup.row_security import SCOPE_POLICY, check_no_rows_are_hidden, table_states

_READABLE_VIEWS = """
SELECT relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace JOIN pg_roles ON rolname = %s
WHERE nspname = %s AND has_table_privilege(pg_roles.oid, pg_class.oid, 'SELECT')
"""


def drift(
    connection: Connection, catalog: Catalog, credentials: Credentials, record: Record
) -> Iterator[Finding]:
    try:
        if credentials.get(ROOT_KEY):
            record.open(credentials.root_key())
    except SetupError as error:
        yield Finding("drift", "root_key", error.message)
    try:
        columns = host_columns(connection, catalog)
        tables = check_host(connection, catalog)
        check_no_rows_are_hidden(connection, tables, rls=record.row_security)
        record.check_is_current(catalog)
    except SetupError as error:
        # What follows compares with the catalog, so it would only repeat this.
        yield Finding("drift", "catalog", error.message)
        return
    for name, now in not_null_columns(columns).items():
        # Queries leave out the tests for null that were needless when they were applied.
        for column in sorted(set(record.not_null[name]).difference(now).intersection(columns[name])):
            yield Finding("drift", f"{name}.{column}", f"It may now be null. {RUN_APPLY}")
    if missing := list(_missing_parts(connection, catalog, record)):
        yield from missing
    elif record.row_security:
        for table in table_states(connection, tables):
            if table.takes_policies and not (table.is_enabled and SCOPE_POLICY in table.policies):
                yield Finding("drift", table.name, f"Our row-level security is off or gone. {RUN_APPLY}")


def _missing_parts(connection: Connection, catalog: Catalog, record: Record) -> Iterator[Finding]:
    able = {name for (name,) in connection.execute("SELECT rolname FROM pg_roles WHERE rolcanlogin")}
    for role in (f"{record.role_prefix}_{login}" for login in LOGINS):
        if role not in able:
            yield Finding(
                "drift",
                role,
                f"The role is missing or can't log in. Let it log in, if it exists. {RUN_APPLY}",
            )
    missing: set[str] = set()
    for viewer in VIEWERS:
        found = connection.execute(_READABLE_VIEWS, [f"{record.role_prefix}_{viewer}", view_schema(viewer)])
        missing |= catalog.entities.keys() - {name for (name,) in found}
    if len(missing) == len(catalog.entities):
        yield Finding("drift", "views", f"They are detached. {RUN_APPLY}")
    else:
        yield from (
            Finding("drift", name, f"Its view is gone or closed. {RUN_APPLY}") for name in sorted(missing)
        )
