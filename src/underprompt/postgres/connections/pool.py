"""One role's connections. Every database error ends here, and comes out with none of its text."""

import logging
import os
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager, suppress

import psycopg
from psycopg_pool import ConnectionPool, PoolTimeout

from underprompt.core.errors import Refusal, Unavailable, UnderpromptError
from underprompt.postgres.connections.connect import Connection, connect, fault_name, secured
from underprompt.postgres.connections.loaders import register_loaders
from underprompt.postgres.connections.prepared import Meanwhile, Statements
from underprompt.postgres.connections.prepared import Rows as Rows

# Runs a statement whose parameters are $1, $2…
Run = Callable[[str, Sequence[object]], Rows]

WAIT_SECONDS = 5
_GLANCE_SECONDS = 0.25
_RECONNECT_SECONDS = 1
# `apply` made a prepared statement or the session's settings stale, or a replica or a deadlock cancelled the work.
_WORTH_ANOTHER_TRY = (
    psycopg.errors.FeatureNotSupported,
    psycopg.errors.InsufficientPrivilege,
    psycopg.errors.SerializationFailure,
    psycopg.errors.DeadlockDetected,
)
_OUR_FAULTS = {
    "UP001": "This server's clock is behind the database's. Synchronise them.",
    "42P01": "The records are unavailable while the database is being migrated. Try again later.",
}

# Without a handler, Python would print the pool's warnings, and they quote the server.
logging.getLogger("psycopg.pool").addHandler(logging.NullHandler())


class _Pooled(Connection):
    statements: Statements


def _configure(connection: _Pooled) -> None:
    register_loaders(connection)
    connection.statements = Statements(connection)


def _translated(error: psycopg.Error) -> UnderpromptError:
    if isinstance(error, psycopg.errors.QueryCanceled):
        return Refusal("timeout", "That took too long. Narrow it with a filter or a smaller limit.")
    other = f"The records are unavailable right now ({fault_name(error)}). Try again later."
    return Unavailable("unavailable", _OUR_FAULTS.get(error.sqlstate or "", other))


class _Connections:
    """One process's pool."""

    def __init__(self, dsn: str, size: int) -> None:
        self._dsn = dsn
        self._in_use: set[_Pooled] = set()
        self.pool: ConnectionPool[_Pooled] = ConnectionPool(
            dsn,
            connection_class=_Pooled,
            kwargs={"autocommit": True, "prepare_threshold": None, "cursor_factory": psycopg.RawCursor},
            configure=_configure,
            min_size=0,
            max_size=size,
            reconnect_timeout=_RECONNECT_SECONDS,
            num_workers=1,
            open=True,
        )

    def start(
        self, sql: str, values: Sequence[object], meanwhile: Meanwhile = None, *, may_retry: bool = True
    ) -> tuple[_Pooled, Rows]:
        """Takes a connection and runs its first statement. The caller gives it back."""
        connection = self._take()
        try:
            return connection, connection.statements.run(sql, values, meanwhile)
        except BaseException as error:
            is_stale = may_retry and (connection.broken or isinstance(error, _WORTH_ANOTHER_TRY))
            if is_stale:
                # After a restart or an `apply`, the others are stale too.
                self.pool.drain()
            self.give_back(connection)
            if is_stale:
                return self.start(sql, values, meanwhile, may_retry=False)
            if isinstance(error, psycopg.Error):
                raise _translated(error) from None
            if isinstance(error, RecursionError):
                raise Refusal(
                    "too_large", "A JSON value is nested too deeply to read. Leave that field out."
                ) from None
            raise

    def give_back(self, connection: _Pooled) -> None:
        self._in_use.discard(connection)
        self.pool.putconn(connection)

    def _take(self) -> _Pooled:
        try:
            try:
                connection = self.pool.getconn(_GLANCE_SECONDS)
            except PoolTimeout:
                if len(self._in_use) < self.pool.max_size:
                    # The pool has room, so connecting may be failing. It wouldn't say why, and this does.
                    connect(self._dsn).close()
                connection = self.pool.getconn(WAIT_SECONDS)
        except PoolTimeout:
            raise Unavailable("unavailable", "Every database connection is busy. Try again later.") from None
        except psycopg.Error as error:
            raise _translated(error) from None
        except UnderpromptError as error:
            # A worker that is already running must answer, not raise.
            raise Unavailable("unavailable", error.message) from None
        self._in_use.add(connection)
        return connection


class Pool:
    def __init__(self, dsn: str, user: str, password: str, size: int) -> None:
        self._dsn = secured(dsn, user=user, password=password)
        self._size = size
        self._lock = threading.Lock()
        # By process: a forked worker must not share its parent's sockets.
        self._connections: dict[int, _Connections] = {}

    def connect(self) -> Connection:
        """A connection of its own, outside the pool."""
        return connect(self._dsn)

    def run(self, sql: str, values: Sequence[object] = (), *, meanwhile: Meanwhile = None) -> Rows:
        """Runs one statement as its own transaction. It may run twice if its connection breaks.

        `meanwhile` is called while the database works on it, and must not use this pool.
        """
        connections = self._own()
        connection, rows = connections.start(sql, values, meanwhile)
        connections.give_back(connection)
        return rows

    @contextmanager
    def transaction(self) -> Generator[Run]:
        connections = self._own()
        connection, _ = connections.start("BEGIN", ())
        try:
            yield connection.statements.run
            connection.commit()
        except psycopg.Error as error:
            raise _translated(error) from None
        finally:
            with suppress(psycopg.Error):
                connection.rollback()
            connections.give_back(connection)

    def close(self) -> None:
        if connections := self._connections.pop(os.getpid(), None):
            connections.pool.close()

    def _own(self) -> _Connections:
        process = os.getpid()
        if process not in self._connections:
            with self._lock:
                if process not in self._connections:
                    self._connections[process] = _Connections(self._dsn, self._size)
        return self._connections[process]
