"""`apply` and `detach`. Each is one transaction that can be repeated."""

import time
from collections.abc import Callable, Iterable
from typing import TypeVar

import psycopg

from underprompt.policy.catalog import Catalog
from underprompt.postgres.connections.connect import Connection, fault_name, owner_connection
from underprompt.postgres.credentials import ROLE_PREFIX, Credentials
from underprompt.postgres.installed import installed_record
from underprompt.postgres.setup.grants import loose_grants
from underprompt.postgres.setup.host import catalog_fault, check_types
from underprompt.postgres.setup.logins import Logins
from underprompt.postgres.setup.script import Script, detaching
from underprompt.postgres.setup.step import Step

Result = TypeVar("Result")

# Under PostgreSQL's deadlock_timeout, so that we give way and the host's own statement never does.
_LOCK_WAIT = "500ms"
_LOCK_TRIES = 12
_PAUSE_SECONDS = 0.5


def apply(
    dsn: str,
    catalog: Catalog,
    credentials: Credentials,
    *,
    rls: bool | None = None,
    set_passwords: bool = False,
) -> list[tuple[str, str]]:
    """Returns the host's grants that open something to our roles. `rls=None` keeps what was last applied."""

    def work(connection: Connection) -> list[tuple[str, str]]:
        script = Script(connection, catalog, credentials, rls=rls, set_passwords=set_passwords)
        _run(connection, script.steps())
        check_types(connection, catalog)
        loose = list(loose_grants(connection, credentials.require(ROLE_PREFIX)))
        # Before the commit: an install whose key was never written could not be opened.
        credentials.save()
        return loose

    return _in_one_transaction(dsn, work)


def review(
    dsn: str, catalog: Catalog, credentials: Credentials, *, rls: bool | None, set_passwords: bool
) -> str:
    """The SQL that `apply` would run now, without its keys and passwords."""
    with owner_connection(dsn) as connection, connection.transaction(force_rollback=True):
        script = Script(connection, catalog, credentials, rls=rls, set_passwords=set_passwords)
        return "\n".join(["BEGIN;", *(f"{step.for_review()};" for step in script.steps()), "COMMIT;"])


def detach(dsn: str) -> None:
    """Removes all that depends on the host's tables. Our own tables and the roles stay."""

    def work(connection: Connection) -> None:
        installed_record(connection)
        _run(connection, detaching(connection))

    _in_one_transaction(dsn, work)


def check_reapplicable(dsn: str, credentials: Credentials) -> None:
    """Raises if these secrets could detach the views but not put them back."""
    with owner_connection(dsn) as connection:
        record = installed_record(connection)
        Logins(connection, credentials, record, record.open(credentials.root_key()), set_passwords=False)


def _in_one_transaction(dsn: str, work: Callable[[Connection], Result]) -> Result:
    with owner_connection(dsn) as connection:
        for tries_left in reversed(range(_LOCK_TRIES)):
            try:
                with connection.transaction():
                    connection.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
                    connection.execute("SELECT pg_advisory_xact_lock(hashtext('underprompt'))")
                    connection.execute(f"SET LOCAL lock_timeout = '{_LOCK_WAIT}'")
                    return work(connection)
            except (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
                if not tries_left:
                    raise
                time.sleep(_PAUSE_SECONDS)
    raise AssertionError


def _run(connection: Connection, steps: Iterable[Step]) -> None:
    # Worked out first, so that the locks are held for the statements alone.
    for step in list(steps):
        try:
            connection.execute(step.sql.encode())
        except (psycopg.ProgrammingError, psycopg.DataError, psycopg.NotSupportedError) as error:
            if step.entity is None or isinstance(error, psycopg.errors.InsufficientPrivilege):
                raise
            fault = f"a type or a route doesn't fit its table ({fault_name(error)}); correct it"
            raise catalog_fault(step.entity, fault) from None
