"""One role's connections. Every database error ends here, and comes out with none of its text.

A connection is opened by the thread that needs it, so a server that is down or a wrong password is reported at once.
"""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, LifoQueue
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

from underprompt.core.errors import Refusal, Unavailable, UnderpromptError
from underprompt.postgres.connect import Connection, connect, fault_name, secured
from underprompt.postgres.loaders import register_loaders

Rows = list[tuple[Any, ...]]
# Runs a statement whose parameters are $1, $2…
Run = Callable[[str, Sequence[object]], Rows]
# An idle connection, or None for leave to open one.
_Slots = LifoQueue[Connection | None]

WAIT_SECONDS = 5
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


def _run(connection: Connection, sql: str, values: Sequence[object]) -> Rows:
    cursor = connection.execute(sql.encode(), values)
    return cursor.fetchall() if cursor.pgresult and cursor.pgresult.nfields else []


def _translated(error: psycopg.Error) -> UnderpromptError:
    if isinstance(error, psycopg.errors.QueryCanceled):
        return Refusal("timeout", "That took too long. Narrow it with a filter or a smaller limit.")
    other = f"The records are unavailable right now ({fault_name(error)}). Try again later."
    return Unavailable("unavailable", _OUR_FAULTS.get(error.sqlstate or "", other))


class Pool:
    def __init__(self, dsn: str, user: str, password: str, size: int) -> None:
        self._dsn = secured(dsn, user=user, password=password)
        self._size = size
        # By process: a forked worker must not share its parent's sockets.
        self._slots: dict[int, _Slots] = {}

    def connect(self) -> Connection:
        """A connection of its own, outside the pool."""
        return connect(self._dsn)

    def run(self, sql: str, values: Sequence[object] = ()) -> Rows:
        """Runs one statement as its own transaction. It may run twice if its connection breaks."""
        slots = self._own_slots()
        connection, rows = self._start(slots, sql, values)
        self._give_back(slots, connection)
        return rows

    @contextmanager
    def transaction(self) -> Generator[Run]:
        slots = self._own_slots()
        connection, _ = self._start(slots, "BEGIN", ())
        try:
            yield partial(_run, connection)
            connection.commit()
        except psycopg.Error as error:
            raise _translated(error) from None
        finally:
            with suppress(psycopg.Error):
                connection.rollback()
            self._give_back(slots, connection)

    def close(self) -> None:
        slots = self._slots.pop(os.getpid(), None)
        with suppress(Empty):
            while slots:
                if connection := slots.get_nowait():
                    connection.close()

    def _start(self, slots: _Slots, sql: str, values: Sequence[object]) -> tuple[Connection, Rows]:
        """Takes a connection and runs its first statement. The caller gives it back."""
        try:
            connection = slots.get(timeout=WAIT_SECONDS)
        except Empty:
            raise Unavailable("unavailable", "Every database connection is busy. Try again later.") from None
        try:
            try:
                connection = connection or self._open()
                return connection, _run(connection, sql, values)
            except psycopg.Error as error:
                if not connection or not (connection.broken or isinstance(error, _WORTH_ANOTHER_TRY)):
                    raise
                connection.close()
                connection = self._open()
                return connection, _run(connection, sql, values)
        except BaseException as error:
            self._give_back(slots, connection)
            if isinstance(error, psycopg.Error):
                raise _translated(error) from None
            if isinstance(error, RecursionError):
                raise Refusal(
                    "too_large", "A JSON value is nested too deeply to read. Leave that field out."
                ) from None
            raise

    def _open(self) -> Connection:
        try:
            connection = self.connect()
        except UnderpromptError as error:
            # A worker that is already running must answer, not raise.
            raise Unavailable("unavailable", error.message) from None
        connection.cursor_factory = psycopg.RawCursor
        register_loaders(connection)
        # A pooler gives its own process id. Behind one, a prepared statement may not be there next time.
        if _run(connection, "SELECT pg_backend_pid()", ())[0][0] == connection.info.backend_pid:
            connection.prepare_threshold = 2
        return connection

    def _give_back(self, slots: _Slots, connection: Connection | None) -> None:
        is_open = self._slots.get(os.getpid()) is slots
        if connection and not (is_open and connection.pgconn.transaction_status == TransactionStatus.IDLE):
            connection.close()
            connection = None
        slots.put(connection)

    def _own_slots(self) -> _Slots:
        if (slots := self._slots.get(os.getpid())) is None:
            slots = _Slots()
            for _ in range(self._size):
                slots.put(None)
            slots = self._slots.setdefault(os.getpid(), slots)
        return slots
