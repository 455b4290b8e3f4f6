"""The record keys of log entries: the index that finds a record's entries, and erasing a record from both."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from hashlib import blake2s

from underprompt.core.audit import Key, RecordSet
from underprompt.postgres.connections.pool import Run
from underprompt.postgres.database import Database
from underprompt.postgres.tenants import existing_tenant, upkeep
from underprompt.vault.chain import RecordKeys, open_records, seal_records, tag_of
from underprompt.vault.keys import Keyring

_ENTRIES = 500
_SIGHTINGS = 50_000
_UNINDEXED = f"""
SELECT entry, sealed, (SELECT at FROM underprompt.audit_log WHERE tenant = $1 AND id = entry)
FROM underprompt.audit_records WHERE tenant = $1 AND NOT is_indexed ORDER BY entry LIMIT {_ENTRIES}
"""
_INDEX = """
WITH done AS (UPDATE underprompt.audit_records SET is_indexed = true WHERE tenant = $1 AND entry = ANY($2::bigint[]))
INSERT INTO underprompt.audit_sightings
SELECT $1, record, ($3::timestamptz[])[number], ($2::bigint[])[number]
FROM unnest($4::bigint[], $5::integer[]) AS found (record, number) ON CONFLICT DO NOTHING
"""
_SIGHTED = """
SELECT DISTINCT entry FROM underprompt.audit_sightings WHERE tenant = $1 AND record = ANY($2::bigint[]) ORDER BY entry
"""
_SEALED = (
    "SELECT entry, sealed FROM underprompt.audit_records WHERE tenant = $1 AND entry = ANY($2::bigint[])"
)
_REWRITE = """
WITH unsighted AS (
  DELETE FROM underprompt.audit_sightings WHERE tenant = $1 AND entry = ANY($2::bigint[]) AND record = ANY($4::bigint[])
)
UPDATE underprompt.audit_records SET sealed = ($3::bytea[])[array_position($2::bigint[], entry)]
WHERE tenant = $1 AND entry = ANY($2::bigint[])
"""


def record_hashes(keyring: Keyring, entity: str, keys: Iterable[Key]) -> list[int]:
    secret = keyring.derive("sightings", entity)
    return [
        int.from_bytes(blake2s("\0".join(key).encode(), key=secret, digest_size=8).digest(), signed=True)
        for key in keys
    ]


def unindexed_tenants(database: Database) -> list[str]:
    rows = database.keeper.run("SELECT DISTINCT tenant FROM underprompt.audit_records WHERE NOT is_indexed")
    return [tenant for (tenant,) in rows]


def _has_unindexed(database: Database, tenant: str) -> bool:
    pending = "SELECT min(entry) FROM underprompt.audit_records WHERE tenant = $1 AND NOT is_indexed"
    return database.keeper.run(pending, [tenant])[0][0] is not None


def _index_some(database: Database, tenant: str) -> tuple[int, bool]:
    """Indexes the oldest entries that wait. Returns how many, and whether more were waiting."""
    if not _has_unindexed(database, tenant):
        return 0, False
    entries: list[int] = []
    times: list[datetime | None] = []
    hashes: list[int] = []
    numbers: list[int] = []
    with upkeep(database, tenant) as (run, state):
        rows = run(_UNINDEXED, [tenant])
        for entry, sealed, at in rows:
            if len(hashes) > _SIGHTINGS:
                break
            entries.append(entry)
            times.append(at)
            for entity, keys in open_records(state.keyring, sealed if at else None).items():
                hashes += record_hashes(state.keyring, entity, filter(None, keys))
            numbers += [len(entries)] * (len(hashes) - len(numbers))
        run(_INDEX, [tenant, entries, times, _array(hashes), _array(numbers)])
    return len(entries), len(rows) == _ENTRIES or len(entries) < len(rows)


def _array(numbers: list[int]) -> str:
    """The driver would take ten times as long over a list."""
    return "{" + ",".join(map(str, numbers)) + "}"


def index(database: Database, tenant: str) -> Iterator[int]:
    """Yields the count of each batch. It ends once it has caught up, however fast entries come."""
    has_more = True
    while has_more:
        count, has_more = _index_some(database, tenant)
        yield count


def index_all(database: Database, tenant: str) -> int:
    return sum(index(database, tenant))


def _hashes(keyring: Keyring, records: RecordSet) -> str:
    return _array([each for entity, keys in records.items() for each in record_hashes(keyring, entity, keys)])


def _holding(
    database: Database, tenant: str, records: RecordSet
) -> Iterator[tuple[Run, Keyring, dict[int, bytes]]]:
    """The sealed keys of the entries that hold one of the records, a transaction's worth at a time."""
    index_all(database, tenant)
    hashes = _hashes(existing_tenant(database, database.keeper.run, tenant).keyring, records)
    with upkeep(database, tenant) as (run, _):
        entries = [entry for (entry,) in run(_SIGHTED, [tenant, hashes])]
    for start in range(0, len(entries), _ENTRIES):
        with upkeep(database, tenant) as (run, state):
            yield run, state.keyring, dict(run(_SEALED, [tenant, entries[start : start + _ENTRIES]]))


def seen_with(database: Database, tenant: str, records: RecordSet) -> Iterator[RecordKeys]:
    """The records of each entry that holds one of these."""
    for _, keyring, batch in _holding(database, tenant, records):
        yield from [open_records(keyring, sealed) for sealed in batch.values()]


def erase(database: Database, tenant: str, records: RecordSet) -> int:
    """Takes the records' keys, and any reason, out of the entries that hold them. Returns how many did."""
    count, hashes = 0, ""
    for run, keyring, batch in _holding(database, tenant, records):
        hashes = hashes or _hashes(keyring, records)
        rewritten = [_without(keyring, sealed, records) for sealed in batch.values()]
        run(_REWRITE, [tenant, list(batch), rewritten, hashes])
        count += len(batch)
    return count


def _without(keyring: Keyring, sealed: bytes, erased: RecordSet) -> bytes:
    kept = {
        entity: [None if key in erased.get(entity, ()) else key for key in keys]
        for entity, keys in open_records(keyring, sealed).items()
    }
    return seal_records(keyring, tag_of(keyring, sealed), kept) if kept else sealed
