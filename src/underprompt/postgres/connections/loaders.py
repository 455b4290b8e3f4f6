"""Reading the values that psycopg would round, or refuse along with their whole result."""

import json
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial
from typing import Any

from psycopg import DataError, adapters
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader
from psycopg.pq import Format
from psycopg.types.json import set_json_loads

from underprompt.postgres.connections.connect import Connection

# Short of Python's limits, so that they can be moved to any time zone.
_FIRST, _LAST = datetime(1, 1, 3, tzinfo=UTC), datetime(9999, 12, 30, tzinfo=UTC)


class _EndlessDates(Loader):
    """`infinity` is a common "valid until". It reads as no date, as do dates beyond Python's calendar."""

    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        usual = adapters.get_loader(oid, Format.TEXT)
        assert usual
        self._load = usual(oid, context).load

    def load(self, data: Buffer) -> Any:
        try:
            return self._load(data)
        except DataError:
            return None


class _EndlessMoments(_EndlessDates):
    def load(self, data: Buffer) -> Any:
        try:
            moment = self._load(data)
        except DataError:
            return None
        return moment if _FIRST <= moment <= _LAST else None


def register_loaders(connection: Connection) -> None:
    set_json_loads(partial(json.loads, parse_float=Decimal), connection)
    for name, loader in (
        ("date", _EndlessDates),
        ("timestamp", _EndlessDates),
        ("timestamptz", _EndlessMoments),
    ):
        connection.adapters.register_loader(name, loader)
