"""What was written to an entity, or removed from it, since an index last looked.

A row's version is a hash of its key and `xmin`, or of its content where it has no `xmin`. Rows fall into buckets,
and a feed stores each bucket's sum of versions. So one scan tells whether anything differs, for whatever reason:
a late commit, a delete, a parent that moved to another tenant, a `where` that has come true.
Where the keys of the written rows are known, from the queue or from that scan, only those rows are read.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import orjson

from underprompt.core.audit import Key
from underprompt.postgres.connections.pool import Run
from underprompt.postgres.database import Database
from underprompt.postgres.feeds.feed import Feed, FeedReads, number_for
from underprompt.postgres.feeds.write_queue import BUCKETS, function_name
from underprompt.postgres.tenants import TenantState

PAGE_ROWS = 5_000
# From this many records, a scan is most of a check.
LARGE_RECORDS = 10_000
# Reading past this many of the others' entries in the queue costs as much as the commit that moves past them.
_ENTRIES_A_COMMIT = 500
# Each may open a bucket of its own.
_KEYS_A_PAGE = 200
_MODULUS = 2**63
_CONTEXT = b"feed"

# A small tenant scans its own rows sooner than it reads a long stretch of everyone's writes.
_POSITIONS = f"""
SELECT now(), pg_current_snapshot()::text, feed,
  CASE WHEN function IS NOT NULL THEN
    to_jsonb(underprompt.queued_writes(entity_name, function, $1, snapshot, records + {2 * _ENTRIES_A_COMMIT})) END,
  mark, pg_snapshot_xmin(snapshot)::xid::text,
  checksum, revision, records, coalesce(date_part('epoch', now() - current_at), 'infinity')
FROM unnest($2::bigint[], $3::text[], $4::text[]) wanted(feed, entity_name, function)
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
UPDATE underprompt.feeds SET current_at = greatest(current_at, $3), mark = ($4::bigint[])[array_position($2, feed)],
  snapshot = $5::pg_snapshot
WHERE tenant = $1 AND feed IN (
  SELECT feed FROM underprompt.feeds WHERE tenant = $1 AND feed = ANY($2::bigint[]) FOR UPDATE SKIP LOCKED)
"""
_CLAIM = """
UPDATE underprompt.feeds SET claimed_until = now() + $3 * interval '1 second' WHERE tenant = $1 AND feed IN (
  SELECT feed FROM underprompt.feeds WHERE tenant = $1 AND feed = $2 AND (claimed_until > now()) IS NOT TRUE
  FOR UPDATE SKIP LOCKED) RETURNING true
"""

# By bucket.
Keys = dict[int, set[Key]]


class Page(NamedTuple):
    """`written` holds the reader's values, as text or JSON. With no key, a row's hash stands for one."""

    written: dict[Key, tuple[Any, ...]]
    removed: list[Key]

    def __repr__(self) -> str:
        return f"<{len(self.written)} written, {len(self.removed)} removed>"


Store = Callable[[Run, Page], object]


class Position(NamedTuple):
    checksum: int
    # Changes only with the pages for which `store` returned something true.
    revision: int
    records: int
    # Seconds since someone vouched for it.
    age: float
    # The oldest transaction that was running then.
    horizon: str | None
    # Every row that may have been written since, if the queue can tell.
    queued: Keys | None
    # There is none, and vouching would gain nothing.
    is_quiet: bool


class Moment(NamedTuple):
    """The database's clock and snapshot, and the marks of the feeds whose writes are queued."""

    at: datetime
    snapshot: str
    marks: dict[Feed, int]


class Lead(NamedTuple):
    """Rows that were written. They are all that changed if there is no checksum, or if they bring the feed to it."""

    keys: Keys
    checksum: int | None


class Changes:
    """One tenant's feeds."""

    def __init__(self, database: Database, state: TenantState) -> None:
        self._database = database
        self._reads = FeedReads(database, state.tenant)
        self._tenant = state.tenant
        self._keyring = state.keyring

    def positions(self, feeds: Sequence[Feed]) -> tuple[Moment, dict[Feed, Position]]:
        """The present moment, and where each feed stands."""
        by_id = {feed.id: feed for feed in feeds}
        entities = [feed.entity if self._reads.is_queued(feed) else None for feed in by_id.values()]
        functions = [entity and function_name(entity) for entity in entities]
        rows = self._database.keeper.run(_POSITIONS, [self._tenant, list(by_id), entities, functions])
        moment, positions = Moment(rows[0][0], rows[0][1], {}), dict[Feed, Position]()
        for _, _, feed_id, queue, mark, horizon, checksum, revision, records, age in rows:
            feed, queued = by_id[feed_id], None
            if queue and queue["epoch"] is not None:
                moment.marks[feed] = (queue["epoch"] + self._salt(feed)) % _MODULUS
                if mark == moment.marks[feed] and queue["keys"] is not None:
                    queued = _by_bucket([bucket, *key] for bucket, key in queue["keys"])
            is_quiet = queued == {} and queue["entries"] < _ENTRIES_A_COMMIT
            positions[feed] = Position(
                checksum or 0, revision or 0, records or 0, age, horizon, queued, is_quiet
            )
        return moment, positions

    def behind(self, positions: Mapping[Feed, Position]) -> dict[Feed, Lead]:
        """The feeds that may have changes waiting, each with a lead for `follow`. It takes one statement at most."""
        leads = {feed: Lead(at.queued, None) for feed, at in positions.items() if at.queued}
        horizons = {
            feed: at.horizon if at.records >= LARGE_RECORDS else None
            for feed, at in positions.items()
            if at.queued is None
        }
        sums = self._reads.sums(horizons) if horizons else ()
        for feed, (count, total, recent) in zip(horizons, sums, strict=True):
            if (checksum := _checksum(count, total, self._salt(feed))) != positions[feed].checksum:
                leads[feed] = Lead(_by_bucket(recent or ()), checksum)
        return leads

    def claim(self, feed: Feed, seconds: float) -> bool:
        """False if another worker has said that it will scan and vouch."""
        return bool(self._database.keeper.run(_CLAIM, [self._tenant, feed.id, seconds]))

    def vouch(self, feeds: Sequence[Feed], moment: Moment) -> None:
        """Tells other workers that these feeds hold all that was committed before a moment from `positions`."""
        ids, marks = [feed.id for feed in feeds], list(map(moment.marks.get, feeds))
        self._database.keeper.run(_VOUCH, [self._tenant, ids, moment.at, marks, moment.snapshot])

    def follow(
        self, feed: Feed, store: Store, size: int = PAGE_ROWS, *, lead: Lead | None = None
    ) -> Iterator[int]:
        """Gives `store` each page inside the keeper's transaction that moves the position past it.

        Yields about how many rows are left: first at the start, then after each commit. Stopping early loses nothing,
        and workers that follow one feed at once take turns.
        """
        keeper, salt, ids = self._database.keeper, self._salt(feed), [self._tenant, feed.id]
        if lead and lead.keys:
            total = None
            yield (left := sum(map(len, lead.keys.values())))
            for page in _pages({bucket: len(keys) for bucket, keys in lead.keys.items()}, _KEYS_A_PAGE):
                with keeper.transaction() as run:
                    total = self._turn_page(run, feed, {bucket: lead.keys[bucket] for bucket in page}, store)
                yield (left := left - sum(page.values()))
            if lead.checksum in (None, total):
                return
        keeper.run(_ADD, [*ids, feed.name, feed.entity])
        sums = self._reads.bucket_sums(feed)
        live = {bucket: _checksum(count, total, salt) for bucket, count, total in sums}
        counts = {bucket: count for bucket, count, _ in sums}
        stored: dict[int, int] = dict(keeper.run(_CHECKSUMS, ids))
        waiting = {
            bucket: counts.get(bucket, 0)
            for bucket in range(BUCKETS)
            if live.get(bucket, 0) != stored.get(bucket, 0)
        }
        yield (left := sum(waiting.values()))
        for page in _pages(waiting, size):
            with keeper.transaction() as run:
                self._turn_page(run, feed, {bucket: live.get(bucket, 0) for bucket in page}, store)
            yield (left := left - sum(page.values()))

    def _turn_page(self, run: Run, feed: Feed, wanted: Mapping[int, int | set[Key]], store: Store) -> int:
        """Brings each bucket to a checksum, or reads some of its keys again. Returns the feed's checksum."""
        ids, salt = [self._tenant, feed.id], self._salt(feed)
        # The rows are read under the lock, so an older reading never replaces a newer one.
        [(total,)] = run(_LOCK, ids)
        stored = {
            bucket: (checksum, sealed) for bucket, checksum, sealed in run(_BUCKETS, [*ids, list(wanted)])
        }
        buckets = [bucket for bucket, checksum in wanted.items() if stored.get(bucket, (0,))[0] != checksum]
        if not buckets:
            return total
        keys = {key for each in wanted.values() if isinstance(each, set) for key in each}
        before: dict[Key, int] = {}
        versions: dict[int, list[tuple[Key, int]]] = {bucket: [] for bucket in buckets}
        for bucket in filter(stored.__contains__, buckets):
            checksum, sealed = stored[bucket]
            total -= checksum
            for key, version in orjson.loads(self._keyring.open(sealed, _CONTEXT)):
                if keys and tuple(key) not in keys:
                    versions[bucket].append((key, version))
                else:
                    before[tuple(key)] = version
        written: dict[Key, tuple[Any, ...]] = {}
        present: set[Key] = set()
        for row in self._reads.with_keys(feed, keys) if keys else self._reads.in_buckets(feed, versions):
            key, version = tuple(row[1]), (row[2] + salt) % _MODULUS
            versions[row[0]].append((key, version))
            present.add(key)
            if before.get(key) != version:
                written[key] = row[3:]
        checksums = [sum(version for _, version in rows) % _MODULUS for rows in versions.values()]
        total = (total + sum(checksums)) % _MODULUS
        if checksums != [stored.get(bucket, (0,))[0] for bucket in buckets]:
            has_changed = store(run, Page(written, [key for key in before if key not in present]))
            blobs = [self._keyring.seal(orjson.dumps(rows), _CONTEXT) for rows in versions.values()]
            run(
                _SAVE, [*ids, buckets, checksums, blobs, total, len(present) - len(before), bool(has_changed)]
            )
        return total

    def _salt(self, feed: Feed) -> int:
        fields = self._database.catalog.entities[feed.entity].fields
        specs = [
            (spec.type, spec.column, spec.sql)
            for spec in map(fields.__getitem__, feed.fields + feed.withheld)
        ]
        return int.from_bytes(self._keyring.derive("feed", str(number_for(*feed, specs)))[:8])


def _by_bucket(rows: Iterable[Sequence[Any]]) -> Keys:
    """From rows of a bucket and the parts of a key."""
    keys: Keys = {}
    for bucket, *key in rows:
        # A null equals nothing, so only a scan finds its row.
        if None not in key:
            keys.setdefault(int(bucket), set()).add(tuple(key))
    return keys


def _pages(counts: Mapping[int, int], size: int) -> Iterator[dict[int, int]]:
    """Whole buckets with their counts of rows, about `size` rows at a time."""
    page, rows = dict[int, int](), 0
    for bucket, count in counts.items():
        page[bucket] = count
        if (rows := rows + count) >= size:
            yield page
            page, rows = {}, 0
    if page:
        yield page


def _checksum(count: int, total: Any, salt: int) -> int:
    return (int(total or 0) + count * salt) % _MODULUS
