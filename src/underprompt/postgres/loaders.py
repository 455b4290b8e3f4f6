"""Reading the values that psycopg would round, or refuse along with their whole result."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import partial
from typing import Any

from psycopg import DataError, adapters
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader
from psycopg.pq import Format
from psycopg.types.json import set_json_loads

from underprompt.postgres.connect import Connection

# A day short of Python's limits, so that they can be moved to any time zone.
_FIRST, _LAST = datetime(1, 1, 2), datetime(9999, 12, 30)
_ENDS: dict[str, tuple[date, date]] = {
    "date": (_FIRST.date(), _LAST.date()),
    "timestamp": (_FIRST, _LAST),
    "timestamptz": (_FIRST.replace(tzinfo=UTC), _LAST.replace(tzinfo=UTC)),
}


class _EndlessDates(Loader):
    """`infinity` is a common "valid until". It reads as the end of Python's calendar, as do dates beyond it."""

    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        usual = adapters.get_loader(oid, Format.TEXT)
        assert usual
        self._load = usual(oid, context).load

    def load(self, data: Buffer) -> Any:
        try:
            return self._load(data)
        except DataError:
            first, last = _ENDS[adapters.types[self.oid].name]
            return first if bytes(data) == b"-infinity" or bytes(data).endswith(b"BC") else last


def register_loaders(connection: Connection) -> None:
    set_json_loads(partial(json.loads, parse_float=Decimal), connection)
    for name in _ENDS:
        connection.adapters.register_loader(name, _EndlessDates)
