"""One role's connections. Every database error ends here, and only `Unavailable` comes out."""

import json
import logging
import os
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from typing import Any

import psycopg
from psycopg.types.json import set_json_loads
from psycopg_pool import ConnectionPool, PoolTimeout

from underprompt.core.errors import Refusal, Unavailable, UnderpromptError
from underprompt.postgres.connect import Connection, connect, fault_name, secured

Rows = list[tuple[Any, ...]]
# Runs a statement whose parameters are $1, $2…
Run = Callable[[str, Sequence[object]], Rows]

_WAIT_SECONDS = 5
_RECONNECT_SECONDS = 1

# Without a handler, Python would print the pool's warnings, and they quote the server.
logging.getLogger("psycopg.pool").addHandler(logging.NullHandler())


def _configure(connection: Connection) -> None:
    set_json_loads(partial(json.loads, parse_float=Decimal), connection)
    # A pooler gives its own process id. Behind one, a prepared statement may not be there next time.
    if _run(connection, "SELECT pg_backend_pid()", ())[0][0] == connection.info.backend_pid:
        connection.prepare_threshold = 2


def _run(connection: Connection, sql: str, values: Sequence[object]) -> Rows:
    cursor = connection.execute(sql.encode(), values)
    return cursor.fetchall() if cursor.pgresult and cursor.pgresult.nfields else []


def _translated(error: psycopg.Error) -> UnderpromptError:
    if isinstance(error, psycopg.errors.QueryCanceled):
        return Refusal("timeout", "That took too long. Narrow it with a filter or a smaller limit.")
    if error.sqlstate == "UP001":
        return Unavailable("unavailable", "This server's clock is behind the database's. Synchronise them.")
    return Unavailable(
        "unavailable", f"The records are unavailable right now ({fault_name(error)}). Try again later."
    )


class Pool:
    def __init__(self, dsn: str, user: str, password: str, size: int) -> None:
        self._dsn = secured(dsn, user=user, password=password)
        self._size = size
        self._lock = threading.Lock()
        # By process: a forked worker must not share its parent's sockets.
        self._pools: dict[int, ConnectionPool[Connection]] = {}

    def connect(self) -> Connection:
        """A connection of its own. Unlike the pool, it says at once why it can't be had."""
        return connect(self._dsn)

    def run(self, sql: str, values: Sequence[object] = ()) -> Rows:
        """Runs one statement as its own transaction. It may run twice if its connection breaks."""
        pool = self._pool()
        for is_last_try in (False, True):
            connection = self._take(pool)
            try:
                return _run(connection, sql, values)
            except psycopg.Error as error:
                # After a restart every pooled connection is dead. After `apply`, a prepared statement may be.
                is_stale = connection.broken or isinstance(error, psycopg.errors.FeatureNotSupported)
                if is_last_try or not is_stale:
                    raise _translated(error) from None
                connection.close()
                pool.drain()
            except RecursionError:
                raise Refusal(
                    "too_large", "A JSON value is nested too deeply to read. Leave that field out."
                ) from None
            finally:
                pool.putconn(connection)
        raise AssertionError

    @contextmanager
    def transaction(self) -> Generator[Run]:
        pool = self._pool()
        connection = self._take(pool)
        try:
            with connection.transaction():
                yield partial(_run, connection)
        except psycopg.Error as error:
            raise _translated(error) from None
        finally:
            pool.putconn(connection)

    def close(self) -> None:
        if pool := self._pools.pop(os.getpid(), None):
            pool.close()

    def _take(self, pool: ConnectionPool[Connection]) -> Connection:
        try:
            return pool.getconn()
        except PoolTimeout:
            self.connect().close()
            raise Unavailable("unavailable", "Every database connection is busy. Try again later.") from None
        except psycopg.Error as error:
            raise _translated(error) from None

    def _pool(self) -> ConnectionPool[Connection]:
        process = os.getpid()
        with self._lock:
            if process not in self._pools:
                self._pools[process] = ConnectionPool(
                    self._dsn,
                    kwargs={
                        "autocommit": True,
                        "prepare_threshold": None,
                        "cursor_factory": psycopg.RawCursor,
                    },
                    configure=_configure,
                    min_size=0,
                    max_size=self._size,
                    timeout=_WAIT_SECONDS,
                    reconnect_timeout=_RECONNECT_SECONDS,
                    num_workers=1,
                    open=True,
                )
            return self._pools[process]
