"""Running statements on one connection. One that comes again is prepared, and then spared a cursor's cost."""

from collections.abc import Callable, Sequence
from typing import Any

from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result
from psycopg.generators import execute
from psycopg.pq import ExecStatus
from psycopg.pq.abc import PGresult

from underprompt.postgres.connections.connect import Connection

Rows = list[tuple[Any, ...]]
Meanwhile = Callable[[], object] | None

_RUNS_UNPREPARED = 2
_MOST_KEPT = 100

# A statement's text and the types of its values.
_Shape = tuple[str, tuple[int, ...] | None]


class Statements:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._transformer = Transformer(connection)
        self._runs: dict[_Shape, int] = {}
        self._names: dict[_Shape, bytes] = {}
        # A pooler gives its own process id. Behind one, a prepared statement may not be there next time.
        self._may_prepare = self._run_once("SELECT pg_backend_pid()")[0][0] == connection.info.backend_pid

    def run(self, sql: str, values: Sequence[object], meanwhile: Meanwhile = None) -> Rows:
        transformer, name, dumped = self._transformer, None, ()
        if self._may_prepare:
            dumped = transformer.dump_sequence(values, [PyFormat.AUTO] * len(values))
            shape = sql, transformer.types
            name = self._names.get(shape) or self._prepare_if_repeated(shape)
        if name:
            self._connection.pgconn.send_query_prepared(name, dumped, transformer.formats)
        try:
            if meanwhile:
                meanwhile()
        finally:
            result = self._result() if name else None
        if result is None:
            return self._run_once(sql, values)
        transformer.set_pgresult(result)
        rows: Rows = transformer.load_rows(0, result.ntuples, tuple) if result.nfields else []
        result.clear()
        return rows

    def _run_once(self, sql: str, values: Sequence[object] = ()) -> Rows:
        cursor = self._connection.execute(sql.encode(), values)
        return cursor.fetchall() if cursor.pgresult and cursor.pgresult.nfields else []

    def _prepare_if_repeated(self, shape: _Shape) -> bytes | None:
        if (runs := self._runs.pop(shape, 0)) < _RUNS_UNPREPARED:
            self._runs[shape] = runs + 1
            if len(self._runs) > _MOST_KEPT:
                del self._runs[next(iter(self._runs))]
            return None
        if len(self._names) >= _MOST_KEPT:
            self._run_once("DEALLOCATE ALL")
            self._names.clear()
        name = b"underprompt_%d" % len(self._names)
        self._connection.pgconn.send_prepare(name, shape[0].encode(), shape[1])
        self._result()
        self._names[shape] = name
        return name

    def _result(self) -> PGresult:
        # A statement that fails as it commits gives its rows first, and then the error.
        *_, result = self._connection.wait(execute(self._connection.pgconn))
        if result.status == ExecStatus.FATAL_ERROR:
            raise error_from_result(result)
        return result
