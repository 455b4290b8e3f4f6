"""Reading, expiring and erasing sealed vault entries. `ledger` writes them."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import orjson

from underprompt.core.audit import RecordSet
from underprompt.postgres.connections.pool import Pool
from underprompt.postgres.database import Database
from underprompt.postgres.tenants import upkeep
from underprompt.vault.keys import Unopenable

_BATCHES = """
SELECT id, sealed FROM underprompt.vault
WHERE tenant = $1 AND holder = $2 AND id < $4 AND expires_at > now()
  AND ($3::text[] IS NULL OR EXISTS (SELECT FROM unnest($3::text[]) hint WHERE strpos(hints, hint) > 0))
ORDER BY id DESC LIMIT $5
"""
_FIRST_BATCHES = 4
_EXPIRED = """
DELETE FROM underprompt.vault WHERE ctid = ANY(ARRAY(
  SELECT ctid FROM underprompt.vault WHERE expires_at <= now() LIMIT 5000 FOR UPDATE SKIP LOCKED
)) RETURNING true
"""
_NEXT = """
SELECT holder, id, sealed FROM underprompt.vault WHERE tenant = $1 AND (holder, id) > ($2, $3)
ORDER BY holder, id LIMIT 500
"""
_REWRITE = "UPDATE underprompt.vault SET sealed = $4 WHERE tenant = $1 AND holder = $2 AND id = $3"


class StoredVault:
    def __init__(self, keeper: Pool, tenant: str) -> None:
        self._keeper = keeper
        self._tenant = tenant

    def batches(self, holder: bytes, hints: Sequence[str] | None) -> Iterator[bytes]:
        """The older ones are fetched only if the caller goes on to them."""
        fetch = partial(self._keeper.run, _BATCHES)
        rows = fetch([self._tenant, holder, hints, 2**63 - 1, _FIRST_BATCHES])
        yield from (sealed for _, sealed in rows)
        if len(rows) == _FIRST_BATCHES:
            yield from (sealed for _, sealed in fetch([self._tenant, holder, hints, rows[-1][0], None]))


def delete_expired(database: Database) -> int:
    """One batch of them."""
    return len(database.keeper.run(_EXPIRED))


def erase_user(database: Database, tenant: str, user: str) -> int:
    held = "DELETE FROM underprompt.vault WHERE tenant = $1 AND actor = $2 RETURNING true"
    return len(database.keeper.run(held, [tenant, user]))


def erase(database: Database, tenant: str, records: RecordSet) -> int:
    """Removes the entries that stand for the records, and returns how many. Other tokens go on working."""
    count, after = 0, (b"", 0)
    while True:
        with upkeep(database, tenant) as (run, state):
            if not (rows := run(_NEXT, [tenant, *after])):
                return count
            for holder, number, sealed in rows:
                after = holder, number
                try:
                    groups = orjson.loads(state.keyring.open(sealed, holder))
                except Unopenable:
                    continue
                if removed := sum(_remove(group, records) for group in groups):
                    run(_REWRITE, [tenant, *after, state.keyring.seal(orjson.dumps(groups), holder)])
                    count += removed


def _remove(group: list[Any], records: RecordSet) -> int:
    """A value kept as text may be anyone's, as it was typed or found in a note. So all of those go too."""
    sort, entity, _, tokens, keys, held = group
    erased = records.get(entity, ())
    kept = [
        position
        for position, key in enumerate(keys)
        if tuple(key or ()) not in erased
        and not (sort == "pseudonym" and held and isinstance(held[position], str))
    ]
    group[3:] = (column and [column[position] for position in kept] for column in (tokens, keys, held))
    return len(tokens) - len(kept)
