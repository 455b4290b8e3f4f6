"""Opening connections, and database errors as lines that hold none of the database's text."""

import os
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from underprompt.core.errors import SetupError, Unavailable, UnderpromptError

Connection = psycopg.Connection[tuple[Any, ...]]

_LOCAL_HOSTS = frozenset({"", "localhost", "127.0.0.1", "::1"})
_DEFAULTS = {
    "connect_timeout": "10",
    "client_encoding": "UTF8",
    "application_name": "underprompt",
    # A server that vanishes, as in a failover, must not hold a connection for TCP's default of hours.
    "keepalives_idle": "30",
    "tcp_user_timeout": "15000",
}
_CREDENTIALS = frozenset(
    {"user", "password", "passfile", "sslpassword", "sslcert", "sslkey", "service", "options"}
)

# libpq gives no code for a failed connection, so its wording picks our line.
_CONNECT_FAULTS = (
    ("certificate", "The server's TLS certificate can't be verified. Check sslrootcert and the host's name."),
    ("pg_hba.conf", "The server's pg_hba.conf doesn't admit this user from here. Add a line for it."),
    ("password", "The database refused the user or password. Check both."),
    ('database "', "That database doesn't exist or is closed to this user. Check its name in the DSN."),
    ('role "', "That user doesn't exist or can't log in. Check the DSN, or run `underprompt apply`."),
    (
        "SSL",
        "TLS failed, and a connection to another host requires it. Turn it on, or set sslmode in the DSN.",
    ),
    ("value", "A setting in the DSN has a wrong value. Check its port, sslmode and other settings."),
)


def parse_dsn(dsn: str) -> dict[str, str]:
    try:
        return {name: str(value) for name, value in conninfo_to_dict(dsn).items()}
    except (psycopg.Error, UnicodeError):
        raise SetupError(
            "invalid_dsn",
            "The DSN is malformed, or has a setting that libpq doesn't know. "
            "Write it as postgresql://HOST:PORT/DATABASE, with USER:PASSWORD@ before the host for --dsn.",
        ) from None


def _is_local(given: dict[str, str]) -> bool:
    hosts = given.get("hostaddr") or os.environ.get("PGHOSTADDR") or given.get("host")
    if not hosts and (given.get("service") or os.environ.get("PGSERVICE")):
        return False  # Only the service file knows the host.
    hosts = hosts or os.environ.get("PGHOST", "")
    return all(host.lower() in _LOCAL_HOSTS or host.startswith(("/", "@")) for host in hosts.split(","))


def secured(dsn: str, **settings: str) -> str:
    """The DSN with our defaults: a timeout, and TLS to any other host unless the DSN says otherwise."""
    given = parse_dsn(dsn)
    defaults = dict(_DEFAULTS)
    # With sslrootcert=system, libpq already verifies in full.
    if not _is_local(given) and "PGSSLMODE" not in os.environ and given.get("sslrootcert") != "system":
        defaults["sslmode"] = "require"
    return make_conninfo("", **defaults | given | settings)


def connect(dsn: str, **settings: str) -> Connection:
    try:
        return psycopg.connect(secured(dsn, **settings), autocommit=True, prepare_threshold=None)
    except (psycopg.Error, UnicodeError) as error:
        if "too many c" in str(error) or "connection slots" in str(error):
            raise Unavailable(
                "unavailable", "The database has no connection to spare. Lower pool_size, or add PgBouncer."
            ) from None
        for wording, message in _CONNECT_FAULTS:
            if wording in str(error):
                raise SetupError("cannot_connect", message) from None
        raise Unavailable(
            "unavailable",
            "Can't reach the database. Check the DSN's host and port, and that the server is up.",
        ) from None


def fault_name(error: psycopg.Error) -> str:
    """The error's class and code, which are safe. Its message can quote a row."""
    return f"{type(error).__name__}, SQLSTATE {error.sqlstate}" if error.sqlstate else type(error).__name__


def _owner_fault(error: psycopg.Error) -> UnderpromptError:
    if isinstance(error, psycopg.errors.InsufficientPrivilege):
        return SetupError(
            "not_permitted",
            "The DSN's user lacks a privilege. It needs CREATEROLE, CREATE on the database "
            "and SELECT on the catalog's tables, and must own them for --rls.",
        )
    if isinstance(error, psycopg.errors.ReadOnlySqlTransaction):
        return SetupError(
            "not_permitted", "The DSN is read-only, as a replica's is. Use the primary's owner."
        )
    if isinstance(error, psycopg.errors.OutOfMemory):
        return SetupError("not_permitted", "The server ran out of locks. Raise max_locks_per_transaction.")
    if isinstance(error, psycopg.errors.LockNotAvailable):
        return Unavailable("unavailable", "Another transaction holds a lock that this needs. Try again.")
    return Unavailable("unavailable", f"The database stopped the work ({fault_name(error)}). See its log.")


@contextmanager
def owner_connection(dsn: str) -> Generator[Connection]:
    """An autocommit connection with the developer's own DSN, which is never stored."""
    if not dsn.strip():
        # libpq would take it for the local server, and an unset shell variable is the likelier cause.
        raise SetupError(
            "invalid_dsn", "The DSN is empty. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
        )
    try:
        with connect(dsn) as connection:
            yield connection
    except psycopg.Error as error:
        raise _owner_fault(error) from None


def address_of(connection: Connection) -> str:
    """A DSN for the same database, with no user or password."""
    info = connection.info
    given = {
        name: value for name, value in info.get_parameters().items() if name.startswith(("ssl", "target_"))
    }
    kept = {
        name: value for name, value in given.items() if name not in _CREDENTIALS and name != "sslcertmode"
    }
    parameters = info.get_parameters()
    host, port = parameters.get("host", info.host), parameters.get("port", str(info.port))
    return make_conninfo("", host=host, port=port, dbname=info.dbname, **kept)
