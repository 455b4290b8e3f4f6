"""What an index follows, and how it reads the change views for that."""

from collections.abc import Collection, Mapping, Sequence
from hashlib import blake2s
from typing import Any, NamedTuple

import orjson

from underprompt.core.audit import Key
from underprompt.policy.catalog import FieldType
from underprompt.postgres.compiler.statement import Statement
from underprompt.postgres.connections.pool import Rows
from underprompt.postgres.database import Database
from underprompt.postgres.feeds.views import change_view, digests_column, key_column
from underprompt.postgres.feeds.write_queue import BUCKETS, MOST_ROWS
from underprompt.postgres.names import quoted

_DEEPEST = 200
_ROW_VERSION = '"#version"'


def number_for(*labels: object) -> int:
    """A positive bigint that names the labels."""
    return int.from_bytes(blake2s(orjson.dumps(labels), digest_size=8).digest()) >> 1


class Feed(NamedTuple):
    """One index's interest in one entity. If its fields or its `edition` change, every row counts as written."""

    name: str
    entity: str
    fields: tuple[str, ...]
    # Secrets and cut fields. A row gives their digests after its `fields`.
    withheld: tuple[str, ...] = ()
    edition: str = ""

    @property
    def id(self) -> int:
        return number_for(self.name, self.entity)


class FeedReads:
    """One tenant's live rows, whoever may read them."""

    def __init__(self, database: Database, tenant: str) -> None:
        self._database = database
        self._tenant = tenant

    def is_queued(self, feed: Feed) -> bool:
        entity = self._database.catalog.entities[feed.entity]
        return entity.count_writes and self._version(feed) == _ROW_VERSION

    def sums(self, horizons: Mapping[Feed, str | None]) -> list[tuple[int, Any, list[list[str]] | None]]:
        """For each feed, in one statement: its count of rows and their sum of versions.

        With a transaction id for a horizon, also the bucket and key of some rows that were written since.
        """
        statement, selects = Statement(), list[str]()
        for place, (feed, horizon) in enumerate(horizons.items()):
            recent = "NULL::text[]"
            if horizon:
                is_recent = f'age("#xmin") <= (SELECT age({statement.bind(horizon)}::xid))'
                recent = f'(array_agg("#bucket"::text || "#key") FILTER (WHERE {is_recent}))[:{MOST_ROWS}]'
            selects.append(
                f"SELECT {place}, count(*), sum({self._version(feed)}), {recent} FROM {change_view(feed.entity)}"
            )
        return [row[1:] for row in sorted(self._read(statement, " UNION ALL ".join(selects), *horizons))]

    def bucket_sums(self, feed: Feed) -> Rows:
        sums = f'SELECT "#bucket", count(*), sum({self._version(feed)}) FROM {change_view(feed.entity)} GROUP BY 1'
        return self._read(Statement(), sums, feed)

    def in_buckets(self, feed: Feed, buckets: Collection[int]) -> Rows:
        """Each row's bucket, key, version and values."""
        statement = Statement()
        # As a string of flags, the test costs the same for any number of buckets.
        flags = statement.bind(bytes(bucket in buckets for bucket in range(BUCKETS)))
        return self._rows(statement, feed, [f'get_byte({flags}, "#bucket") = 1'])

    def with_keys(self, feed: Feed, keys: set[Key]) -> Rows:
        statement = Statement()
        tests = [
            f"{key_column(place)} = ANY({statement.bind(list(parts))})"
            for place, parts in enumerate(zip(*keys, strict=True))
        ]
        return [row for row in self._rows(statement, feed, tests) if tuple(row[1]) in keys]

    def _rows(self, statement: Statement, feed: Feed, tests: Sequence[str]) -> Rows:
        entity = self._database.catalog.entities[feed.entity]
        values = [_loadable(name, entity.fields[name].type) for name in feed.fields]
        values += (digests_column(entity, name) for name in feed.withheld)
        columns = ", ".join(['"#bucket"', '"#key"', self._version(feed), *values])
        text = f"SELECT {columns} FROM {change_view(feed.entity)} WHERE {' AND '.join(tests)}"
        return self._read(statement, text, feed)

    def _read(self, statement: Statement, text: str, *feeds: Feed) -> Rows:
        statement.text = text
        statement.entities.update(feed.entity for feed in feeds)
        return self._database.read("reader", self._tenant, statement, primary=True)

    def _version(self, feed: Feed) -> str:
        """A computed field can change while its row stays as it is, so its value counts too."""
        entity = self._database.catalog.entities[feed.entity]
        computed = [
            digests_column(entity, name) if name in feed.withheld else quoted(name)
            for name in (*feed.fields, *feed.withheld)
            if entity.fields[entity.json_root(name) or name].sql
        ]
        return f'hashtextextended(ROW({", ".join(computed)})::text, "#version")' if computed else _ROW_VERSION


def _loadable(field: str, type_: FieldType) -> str:
    """One row that Python can't load, such as a date of `infinity`, must not stop a tenant's feed for good."""
    column = quoted(field)
    if type_ is not FieldType.JSON:
        return f"{column}::text"
    return (
        f"CASE WHEN NOT jsonb_path_exists(to_jsonb({column}), 'strict $.**{{{_DEEPEST}}}') THEN {column} END"
    )
