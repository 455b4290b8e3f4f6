"""What was written to an entity, or removed from it, since an index last looked.

A row's version is a hash of its key and `xmin`, or of its content where it has no `xmin`. Rows fall into buckets,
and a feed stores each bucket's sum of versions. So one scan tells whether anything differs, for whatever reason:
a late commit, a delete, a parent that moved to another tenant, a `where` that has come true.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from hashlib import blake2s
from typing import Any, NamedTuple

import orjson

from underprompt.core.audit import Key
from underprompt.policy.catalog import FieldType
from underprompt.postgres.change_views import BUCKETS, change_view, digests_column
from underprompt.postgres.database import Database
from underprompt.postgres.names import quoted
from underprompt.postgres.pool import Rows, Run
from underprompt.postgres.statement import Statement
from underprompt.postgres.tenants import TenantState
from underprompt.postgres.write_counts import COMPACT

PAGE_ROWS = 5_000
_MODULUS = 2**63
_DEEPEST = 200
_CONTEXT = b"feed"
_ROW_VERSION = '"#version"'

_POSITIONS = """
SELECT now(), feed, (SELECT sum(statements)::bigint FROM underprompt.writes WHERE entity = wanted.counted),
  mark, checksum, revision, records, coalesce(date_part('epoch', now() - current_at), 'infinity')
FROM unnest($2::bigint[], $3::text[]) wanted(feed, counted)
LEFT JOIN (SELECT * FROM underprompt.feeds WHERE tenant = $1) stored USING (feed)
"""
_ADD = "INSERT INTO underprompt.feeds (tenant, feed, name, entity) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING"
_LOCK = "SELECT checksum FROM underprompt.feeds WHERE tenant = $1 AND feed = $2 FOR UPDATE"
_CHECKSUMS = "SELECT bucket, checksum FROM underprompt.feed_buckets WHERE tenant = $1 AND feed = $2"
_BUCKETS = """
SELECT bucket, checksum, sealed FROM underprompt.feed_buckets WHERE tenant = $1 AND feed = $2 AND bucket = ANY($3)
"""
_SAVE = """
WITH saved AS (
  INSERT INTO underprompt.feed_buckets SELECT $1, $2, * FROM unnest($3::int[], $4::bigint[], $5::bytea[])
  ON CONFLICT (tenant, feed, bucket) DO UPDATE SET checksum = excluded.checksum, sealed = excluded.sealed
)
UPDATE underprompt.feeds SET checksum = $6, records = records + $7, revision = CASE WHEN $8 THEN $6 ELSE revision END
WHERE tenant = $1 AND feed = $2
"""
# A feed that someone is writing is skipped, so that this never waits.
_VOUCH = """
UPDATE underprompt.feeds SET current_at = greatest(current_at, $3), mark = ($4::bigint[])[array_position($2, feed)]
WHERE tenant = $1 AND feed IN (
  SELECT feed FROM underprompt.feeds WHERE tenant = $1 AND feed = ANY($2::bigint[]) FOR UPDATE SKIP LOCKED)
"""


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


class Page(NamedTuple):
    """`written` holds the reader's values, as text or JSON. With no key, a row's hash stands for one."""

    written: dict[Key, tuple[Any, ...]]
    removed: list[Key]

    def __repr__(self) -> str:
        return f"<{len(self.written)} written, {len(self.removed)} removed>"


class Position(NamedTuple):
    checksum: int
    # Changes only with the pages for which `store` returned something true.
    revision: int
    records: int
    # Seconds since someone vouched for it.
    age: float
    # Its entity's writes are counted, and there has been none since then.
    is_quiet: bool


class Moment(NamedTuple):
    """The database's clock, and the counts of writes."""

    at: datetime
    marks: dict[Feed, int]


class Changes:
    """One tenant's feeds. They cover every live row, whoever may read it."""

    def __init__(self, database: Database, state: TenantState) -> None:
        self._database = database
        self._tenant = state.tenant
        self._keyring = state.keyring

    def positions(self, feeds: Sequence[Feed]) -> tuple[Moment, dict[Feed, Position]]:
        """The present moment, and where each feed stands."""
        by_id = {feed.id: feed for feed in feeds}
        counted = [feed.entity if self._is_counted(feed) else None for feed in by_id.values()]
        rows = self._database.keeper.run(_POSITIONS, [self._tenant, list(by_id), counted])
        moment, positions = Moment(rows[0][0], {}), dict[Feed, Position]()
        for _, feed_id, writes, mark, checksum, revision, records, age in rows:
            feed = by_id[feed_id]
            if writes is not None:
                moment.marks[feed] = (writes + self._salt(feed)) % _MODULUS
            is_quiet = writes is not None and mark == moment.marks[feed]
            positions[feed] = Position(checksum or 0, revision or 0, records or 0, age, is_quiet)
        return moment, positions

    def behind(self, positions: dict[Feed, Position]) -> list[Feed]:
        """The feeds that have changes waiting, found in one statement."""
        if not (feeds := [feed for feed, position in positions.items() if not position.is_quiet]):
            return []
        selects = (
            f"SELECT {index}, count(*), sum({self._version(feed)}) FROM {change_view(feed.entity)}"
            for index, feed in enumerate(feeds)
        )
        sums = self._read(Statement(), " UNION ALL ".join(selects), *feeds)
        live: dict[Feed, tuple[int, Any]] = {feeds[index]: (count, total) for index, count, total in sums}
        return [
            feed for feed in feeds if _checksum(*live[feed], self._salt(feed)) != positions[feed].checksum
        ]

    def vouch(self, feeds: Sequence[Feed], moment: Moment) -> None:
        """Tells other workers that these feeds hold all that was committed before a moment from `positions`."""
        run, marks = self._database.keeper.run, list(map(moment.marks.get, feeds))
        run(_VOUCH, [self._tenant, [feed.id for feed in feeds], moment.at, marks])
        if counted := [feed.entity for feed in feeds if feed in moment.marks]:
            run(COMPACT, [counted])

    def follow(
        self, feed: Feed, store: Callable[[Run, Page], object], size: int = PAGE_ROWS
    ) -> Iterator[int]:
        """Gives `store` each page inside the keeper's transaction that moves the position past it.

        Yields about how many rows are left: first at the start, then after each commit. Stopping early loses nothing,
        and workers that follow one feed at once take turns.
        """
        keeper, salt, ids = self._database.keeper, self._salt(feed), [self._tenant, feed.id]
        keeper.run(_ADD, [*ids, feed.name, feed.entity])
        sums = f'SELECT "#bucket", count(*), sum({self._version(feed)}) FROM {change_view(feed.entity)} GROUP BY 1'
        live = {
            bucket: (count, _checksum(count, total, salt))
            for bucket, count, total in self._read(Statement(), sums, feed)
        }
        stored: dict[int, int] = dict(keeper.run(_CHECKSUMS, ids))
        waiting = {
            bucket: found
            for bucket in sorted(live.keys() | stored.keys())
            if (found := live.get(bucket, (0, 0)))[1] != stored.get(bucket, 0)
        }
        yield (left := sum(count for count, _ in waiting.values()))
        while waiting:
            wanted, rows = dict[int, int](), 0
            while waiting and rows < size:
                bucket, (count, wanted[bucket]) = waiting.popitem()
                rows += count
            with keeper.transaction() as run:
                self._turn_page(run, feed, wanted, store)
            yield (left := left - rows)

    def _turn_page(
        self, run: Run, feed: Feed, wanted: dict[int, int], store: Callable[[Run, Page], object]
    ) -> None:
        ids, salt = [self._tenant, feed.id], self._salt(feed)
        # The rows are read under the lock, so an older reading never replaces a newer one.
        [(total,)] = run(_LOCK, ids)
        stored = {
            bucket: (checksum, sealed) for bucket, checksum, sealed in run(_BUCKETS, [*ids, list(wanted)])
        }
        buckets = [bucket for bucket, checksum in wanted.items() if stored.get(bucket, (0,))[0] != checksum]
        if not buckets:
            return
        before: dict[Key, int] = {}
        for checksum, sealed in filter(None, map(stored.get, buckets)):
            total -= checksum
            before |= {
                tuple(key): version for key, version in orjson.loads(self._keyring.open(sealed, _CONTEXT))
            }
        versions: dict[int, list[tuple[Key, int]]] = {bucket: [] for bucket in buckets}
        written: dict[Key, tuple[Any, ...]] = {}
        for row in self._rows(feed, buckets):
            key, version = tuple(row[1]), (row[2] + salt) % _MODULUS
            versions[row[0]].append((key, version))
            if before.get(key) != version:
                written[key] = row[3:]
        present = {key for rows in versions.values() for key, _ in rows}
        has_changed = store(run, Page(written, [key for key in before if key not in present]))
        checksums = [sum(version for _, version in rows) % _MODULUS for rows in versions.values()]
        blobs = [self._keyring.seal(orjson.dumps(rows), _CONTEXT) for rows in versions.values()]
        total = (total + sum(checksums)) % _MODULUS
        run(_SAVE, [*ids, buckets, checksums, blobs, total, len(present) - len(before), bool(has_changed)])

    def _rows(self, feed: Feed, buckets: list[int]) -> Rows:
        entity, statement = self._database.catalog.entities[feed.entity], Statement()
        values = [_loadable(name, entity.fields[name].type) for name in feed.fields]
        values += (digests_column(entity, name) for name in feed.withheld)
        columns = ", ".join(['"#bucket"', '"#key"', self._version(feed), *values])
        # As a string of flags, the test costs the same for any number of buckets.
        chosen = set(buckets)
        flags = statement.bind(bytes(bucket in chosen for bucket in range(BUCKETS)))
        text = f'SELECT {columns} FROM {change_view(feed.entity)} WHERE get_byte({flags}, "#bucket") = 1'
        return self._read(statement, text, feed)

    def _read(self, statement: Statement, text: str, *feeds: Feed) -> Rows:
        # The offset keeps it a subquery, which starts only once its scope is entered.
        statement.text = f"{text} OFFSET 0"
        statement.entities.update(feed.entity for feed in feeds)
        return self._database.read("reader", self._tenant, statement, primary=True)

    def _is_counted(self, feed: Feed) -> bool:
        entity = self._database.catalog.entities[feed.entity]
        return entity.count_writes and self._version(feed) == _ROW_VERSION

    def _version(self, feed: Feed) -> str:
        """A computed field can change while its row stays as it is, so its value counts too."""
        entity = self._database.catalog.entities[feed.entity]
        computed = [
            digests_column(entity, name) if name in feed.withheld else quoted(name)
            for name in (*feed.fields, *feed.withheld)
            if entity.fields[entity.json_root(name) or name].sql
        ]
        return f'hashtextextended(ROW({", ".join(computed)})::text, "#version")' if computed else _ROW_VERSION

    def _salt(self, feed: Feed) -> int:
        fields = self._database.catalog.entities[feed.entity].fields
        specs = [
            (spec.type, spec.column, spec.sql)
            for spec in map(fields.__getitem__, feed.fields + feed.withheld)
        ]
        return int.from_bytes(self._keyring.derive("feed", str(number_for(*feed, specs)))[:8])


def _loadable(field: str, type_: FieldType) -> str:
    """One row that Python can't load, such as a date of `infinity`, must not stop a tenant's feed for good."""
    column = quoted(field)
    if type_ is not FieldType.JSON:
        return f"{column}::text"
    return (
        f"CASE WHEN NOT jsonb_path_exists(to_jsonb({column}), 'strict $.**{{{_DEEPEST}}}') THEN {column} END"
    )


def _checksum(count: int, total: Any, salt: int) -> int:
    return (int(total or 0) + count * salt) % _MODULUS
