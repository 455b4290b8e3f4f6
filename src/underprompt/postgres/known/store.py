"""The table of known values: keyed hashes, written a page at a time."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from hashlib import blake2s, sha256
from struct import unpack

import orjson

from underprompt.core.audit import Key
from underprompt.masking.nets.spelled import SPLIT
from underprompt.postgres.connections.pool import Run
from underprompt.postgres.database import Database
from underprompt.postgres.feeds.views import WITHHELD_HEAD
from underprompt.postgres.tenants import TenantState

# A digest and a site, or a signpost and a length.
Posting = tuple[int, int]
# The site of a digest that only checks a match, and that no text is searched for.
CHECK_ONLY = 0

_CONTEXT = b"known"
# Signposts outlive their values, so they are too short to tell one value from the rest.
_SIGNPOST_BITS = 2**24 - 1
_DIGEST_BYTES = 8
_LOOK_UP_AT_ONCE = 10_000

_RECORDS = """
SELECT record, digests FROM underprompt.known_records WHERE tenant = $1 AND feed = $2 AND record = ANY($3::bigint[])
"""
_DELETE = """
WITH gone AS (DELETE FROM underprompt.known_records WHERE tenant = $1 AND feed = $2 AND record = ANY($3::bigint[]))
DELETE FROM underprompt.known_values WHERE ctid = ANY(ARRAY(
  SELECT (SELECT ctid FROM underprompt.known_values
          WHERE tenant = $1 AND digest = old.digest AND site = old.site AND record = old.record)
  FROM unnest($4::bigint[], $5::bigint[], $6::bigint[]) old(digest, site, record)))
"""
_INSERT_RECORDS = """
INSERT INTO underprompt.known_records SELECT $1, $2, record, sealed_key, digests::bigint[]
FROM unnest($3::bigint[], $4::bytea[], string_to_array($5, ';')) new(record, sealed_key, digests)
"""
# In order, so that two feeds that add the same signposts can't deadlock.
_INSERT_VALUES = """
INSERT INTO underprompt.known_values SELECT *, $1 FROM unnest($2::bigint[], $3::bigint[], $4::bigint[]) ORDER BY 1, 2, 3
"""
# Steps from one site to the next, so a name that many records hold costs no more than a rare one.
# The subqueries hide the values from the planner, which would otherwise plan it anew each time.
_LOOK_UP = """
WITH RECURSIVE found(digest, site) AS (
  SELECT digest, -1000::bigint FROM unnest((SELECT $2::bigint[])) digest
  UNION ALL
  SELECT digest, next.site FROM found, LATERAL (
    SELECT site FROM underprompt.known_values
    WHERE tenant = (SELECT $1::text) AND digest = found.digest AND site > found.site ORDER BY site LIMIT 1
  ) next
)
SELECT site, int8send(digest) FROM found WHERE site > -1000
"""
_LOAD = """
SELECT site, string_agg(int8send(digest), '')
FROM (SELECT digest, site FROM underprompt.known_values WHERE tenant = $1 LIMIT $2) postings GROUP BY site
"""
_HOLDERS = """
SELECT feed, sealed_key, digests FROM underprompt.known_records
WHERE tenant = $1 AND feed = ANY($2::bigint[]) AND record = ANY(ARRAY(
  SELECT record FROM underprompt.known_values WHERE tenant = $1 AND digest = ANY($3::bigint[]) AND site = ANY($4::bigint[])
  GROUP BY record HAVING count(DISTINCT digest) >= $5))
"""
_DROP_FEEDS = """
WITH dropped AS (
  DELETE FROM underprompt.feeds WHERE starts_with(name, $1) AND greatest(added_at, current_at) < now() - $2::interval
  RETURNING tenant, feed
), buckets AS (
  DELETE FROM underprompt.feed_buckets WHERE (tenant, feed) IN (SELECT * FROM dropped)
), records AS (
  DELETE FROM underprompt.known_records WHERE (tenant, feed) IN (SELECT * FROM dropped) RETURNING *
), postings AS (
  DELETE FROM underprompt.known_values old USING records, generate_series(1, cardinality(digests), 2) i
  WHERE (old.tenant, old.digest, old.site, old.record) = (records.tenant, digests[i], digests[i + 1], records.record)
)
SELECT count(*) FROM records
"""


def _array(numbers: Iterable[int]) -> str:
    """Many times quicker than the driver's way with a list."""
    return f"{{{orjson.dumps(list(numbers))[1:-1].decode()}}}"


def _columns(rows: Sequence[tuple[int, int, int]]) -> list[str]:
    return [_array(row[column] for row in rows) for column in range(3)]


def _numbers(packed: bytes) -> tuple[int, ...]:
    return unpack(f">{len(packed) // _DIGEST_BYTES}q", packed)


def _unpacked(sites: Iterable[tuple[int, bytes]]) -> dict[int, tuple[int, ...]]:
    found: dict[int, tuple[int, ...]] = {}
    for site, packed in sites:
        more = dict.fromkeys(_numbers(packed), (site,))
        shared = {digest: (*found[digest], site) for digest in more.keys() & found.keys()}
        found |= more
        found |= shared
    return found


class Digests:
    """One tenant's keyed hashes. `view_key` is the key of the change views' digests, if they have any."""

    def __init__(self, state: TenantState, view_key: bytes | None) -> None:
        self._keyed = blake2s(key=state.keyring.derive("known"), digest_size=_DIGEST_BYTES)
        self._view_key = view_key

    def of_bytes(self, data: bytes) -> int:
        state = self._keyed.copy()
        state.update(data)
        return int.from_bytes(state.digest(), signed=True)

    def _of_all(self, each: Iterable[bytes]) -> Sequence[int]:
        """`of_bytes` for each, in half the time."""
        fresh, digests = self._keyed.copy, list[bytes]()
        for data in each:
            state = fresh()
            state.update(data)
            digests.append(state.digest())
        return _numbers(b"".join(digests))

    def of_text(self, text: str) -> int:
        return self.of_bytes(text.encode())

    def record(self, feed: int, key: Key) -> int:
        return self.of_bytes(orjson.dumps([feed, key]))

    def signpost(self, head: str) -> int:
        return self.of_bytes(b"\0" + head.encode()) & _SIGNPOST_BITS

    def withheld(self, from_view: bytes) -> tuple[int, Posting]:
        """The digest and the signpost of a value that PostgreSQL has hashed."""
        length, head, digest = int.from_bytes(from_view[:4]), from_view[4:6], from_view[6:]
        return self.of_bytes(digest), (self.of_bytes(head) & _SIGNPOST_BITS, length)

    def for_terms(self, terms: list[str]) -> tuple[list[str], Sequence[int]]:
        """Everything that the terms may be filed under, after the term that each digest belongs to."""
        data = list(map(str.encode, terms))
        if key := self._view_key:
            data += [sha256(key + term.removesuffix(SPLIT).encode()).digest() for term in terms]
            terms = terms * 2
        return terms, self._of_all(data)

    def for_heads(self, heads: list[str]) -> tuple[list[str], Sequence[int]]:
        data = [b"\0" + head.encode() for head in heads]
        if key := self._view_key:
            short = [head for head in heads if len(head) == WITHHELD_HEAD]
            data += [sha256(key + head.encode()).digest()[:2] for head in short]
            heads = heads + short
        return heads, [digest & _SIGNPOST_BITS for digest in self._of_all(data)]


class KnownStore:
    def __init__(self, database: Database, state: TenantState) -> None:
        self._run = database.keeper.run
        self._tenant = state.tenant
        self._keyring = state.keyring

    def write(
        self,
        run: Run,
        feed: int,
        records: Mapping[int, tuple[Key, Collection[Posting]]],
        signposts: set[Posting],
    ) -> bool:
        """Replaces the postings of each record, and says whether any differed."""
        ids = [self._tenant, feed]
        before: dict[int, list[int]] = dict(run(_RECORDS, [*ids, _array(records)]))
        old: list[tuple[int, int, int]] = []
        new: list[tuple[int, int, int]] = []
        changed: dict[int, list[int]] = {}
        for record, (_, postings) in records.items():
            flat, was = [number for posting in sorted(postings) for number in posting], before.get(record, [])
            if flat != was:
                changed[record] = flat
                old += [(digest, site, record) for digest, site in zip(was[::2], was[1::2], strict=True)]
                new += [(digest, site, record) for digest, site in postings if site != CHECK_ONLY]
        if old:
            run(_DELETE, [*ids, _array(changed), *_columns(old)])
        if kept := {record: flat for record, flat in changed.items() if flat}:
            keys = [self._keyring.seal(orjson.dumps(records[record][0]), _CONTEXT) for record in kept]
            run(_INSERT_RECORDS, [*ids, _array(kept), keys, ";".join(map(_array, kept.values()))])
            run(_INSERT_VALUES, [self._tenant, *_columns(new)])
            posts = _columns([(*signpost, 0) for signpost in signposts])
            run(f"{_INSERT_VALUES} ON CONFLICT DO NOTHING", [self._tenant, *posts])
        return bool(changed)

    def look_up(self, digests: Sequence[int]) -> dict[int, tuple[int, ...]]:
        found: dict[int, tuple[int, ...]] = {}
        for start in range(0, len(digests), _LOOK_UP_AT_ONCE):
            batch = _array(digests[start : start + _LOOK_UP_AT_ONCE])
            found |= _unpacked(self._run(_LOOK_UP, [self._tenant, batch]))
        return found

    def load(self, most: int) -> dict[int, tuple[int, ...]] | None:
        """The tenant's whole index, unless it has more postings than that."""
        sites = self._run(_LOAD, [self._tenant, most + 1])
        return _unpacked(sites) if sum(len(packed) for _, packed in sites) <= most * _DIGEST_BYTES else None

    def holders(
        self,
        feeds: Iterable[int],
        digests: set[int],
        sites: Iterable[int],
        *,
        at_least: int,
        check: int | None,
    ) -> list[tuple[int, Key]]:
        """The feed and key of each record that has that many of the digests at these sites, and the `check`."""
        rows = self._run(_HOLDERS, [self._tenant, _array(feeds), _array(digests), _array(sites), at_least])
        return [
            (feed, tuple(orjson.loads(self._keyring.open(sealed, _CONTEXT))))
            for feed, sealed, held in rows
            if check is None or check in held
        ]

    def count(self, records: Mapping[int, Iterable[int]]) -> int:
        """How many of each feed's records are stored."""
        return sum(
            len(self._run(_RECORDS, [self._tenant, feed, _array(each)])) for feed, each in records.items()
        )

    def feed_names(self, prefix: str) -> list[tuple[str, str]]:
        query = "SELECT entity, name FROM underprompt.feeds WHERE tenant = $1 AND starts_with(name, $2)"
        return self._run(query, [self._tenant, prefix])


def view_key(database: Database) -> bytes:
    return database.keeper.run("SELECT key FROM underprompt.digest_key")[0][0]


def entities_with(database: Database, records: int) -> set[str]:
    """Those of which some tenant has that many."""
    query = "SELECT DISTINCT entity FROM underprompt.feeds WHERE records >= $1"
    return {entity for (entity,) in database.keeper.run(query, [records])}


def drop_feeds(database: Database, prefix: str, unused_for: str) -> int:
    """In every tenant. Returns how many records they held."""
    return database.keeper.run(_DROP_FEEDS, [prefix, unused_for])[0][0]
