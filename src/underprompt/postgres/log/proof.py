"""Walking a tenant's hash chains: to verify them, and to prune their old end without breaking them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson

from underprompt.core.audit import DESTROY, PRUNE
from underprompt.postgres.connections.pool import Run
from underprompt.postgres.database import Database
from underprompt.postgres.log import ledger
from underprompt.postgres.log.keyless import is_keyless
from underprompt.postgres.tenants import TenantState, stored_tenant, upkeep
from underprompt.vault.chain import (
    CHAINS,
    Head,
    chain_starts,
    entry_secret,
    link_of,
    sealed_starts,
    state_after,
    tag_of,
)
from underprompt.vault.keys import Keyring, Unopenable

_BATCH = 5_000
_LISTED_FAULTS = 100
# Whole days, so that a prune finds work once a day however often it runs.
_CUTOFF = "date_trunc('day', now() - make_interval(days => $2), 'UTC')"
_ENTRIES = f"""
SELECT id, chain, position, link, int8send(id) || timestamptz_send(at), at < {_CUTOFF},
  (SELECT sealed FROM underprompt.audit_records kept WHERE kept.tenant = log.tenant AND entry = id), {ledger.CONTENT}
FROM underprompt.audit_log log WHERE tenant = $1 AND id > $3 ORDER BY id LIMIT {_BATCH}
"""
_IS_DUE = f"SELECT at < {_CUTOFF} FROM underprompt.audit_log WHERE tenant = $1 ORDER BY id LIMIT 1"
_BEFORE_ALL = -(2**63)

# A chain's number, to a position in it and that entry's link in hex.
Checkpoint = Mapping[str, tuple[int, str]]


@dataclass
class Verification:
    entries: int = 0
    # The first hundred, of `fault_count`.
    faults: list[str] = field(default_factory=list[str])
    fault_count: int = 0
    # Faults that a prune met among the entries that it removed.
    pruned_faults: int = 0
    # Refusals written while the key was out of reach. They are in no chain, and not among `entries`.
    keyless: int = 0
    # Keep it outside the database, and give it to the next verification.
    checkpoint: dict[str, tuple[int, str]] = field(default_factory=dict[str, tuple[int, str]])

    def fault(self, text: str) -> None:
        self.fault_count += 1
        if self.fault_count <= _LISTED_FAULTS:
            self.faults.append(text)


class _Row(NamedTuple):
    id: int
    chain: int
    position: int
    link: bytes
    id_and_time: bytes
    is_due: bool
    sealed: bytes | None
    content: tuple[Any, ...]


class _Walk:
    """Follows every chain at once through the entries, in the order of their ids."""

    def __init__(self, run: Run, state: TenantState) -> None:
        self.found = Verification()
        self.start = _log_start(run, state.tenant)
        try:
            self.heads = chain_starts(state.keyring, self.start)
        except Unopenable:
            self.found.fault("The record of the last prune was changed.")
            self.heads = chain_starts(state.keyring)
        last = "SELECT max(id) FROM underprompt.audit_log WHERE tenant = $1 AND tool = $2"
        self._destroyed_before: int = run(last, [state.tenant, DESTROY])[0][0] or _BEFORE_ALL

    def follow(self, keyring: Keyring, row: _Row) -> None:
        found = self.found
        if is_keyless(row.chain, row.content):
            found.keyless += 1
            return None
        found.entries += 1
        if not 0 <= row.chain < CHAINS or row.position <= self.heads[row.chain].position:
            return found.fault(f"Entry {row.id} was inserted or moved.")
        position, state = self.heads[row.chain]
        secret, tag = entry_secret(keyring, row.content)
        if row.position > position + 1:
            found.fault(
                f"{_missing(row.position - position - 1)} from chain {row.chain}, before entry {row.id}."
            )
        elif state and link_of(secret, state, row.id_and_time) != row.link:
            self.heads[row.chain] = Head(row.position, None)
            return found.fault(f"Entry {row.id} was changed or inserted, or one just before it was removed.")
        self.heads[row.chain] = Head(row.position, state_after(secret, row.link))
        found.checkpoint[str(row.chain)] = (row.position, row.link.hex())
        _, _, _, tool, *_, arguments, _, _, counts = row.content
        has_sealed = counts or ledger.HAS_REASON in arguments
        if has_sealed and row.id > self._destroyed_before and not _is_tagged(keyring, row.sealed, tag):
            found.fault(f"The record keys of entry {row.id} were changed or removed.")
        if tool == PRUNE:
            found.pruned_faults += _faults_met(arguments)


def _faults_met(arguments: str) -> int:
    """After a fault, an entry is only checked by what follows it in its chain, so it may hold anything."""
    match orjson.loads(arguments):
        case {"faults": int(count)}:
            return count
        case _:
            return 0


def _missing(count: int) -> str:
    return "1 entry is missing" if count == 1 else f"{count} entries are missing"


def _is_tagged(keyring: Keyring, sealed: bytes | None, tag: bytes) -> bool:
    try:
        return tag_of(keyring, sealed or b"") == tag
    except Unopenable:
        return False


def _log_start(run: Run, tenant: str) -> bytes | None:
    return run("SELECT log_start FROM underprompt.tenants WHERE tenant = $1", [tenant])[0][0]


def _rows(database: Database, run: Run, tenant: str, after: int) -> list[_Row]:
    rows = run(_ENTRIES, [tenant, database.catalog.limits.log_days, after])
    return [_Row._make((*row[:7], row[7:])) for row in rows]


def _heads(run: Run, tenant: str) -> dict[int, Head]:
    rows = run("SELECT chain, position, state FROM underprompt.audit_chains WHERE tenant = $1", [tenant])
    return {chain: Head(position, state) for chain, position, state in rows}


def verify(database: Database, tenant: str, earlier: Checkpoint | None = None) -> Verification:
    """Checks every entry written before it began. Calls, rotation and erasure may go on meanwhile."""
    if not stored_tenant(database, database.keeper.run, tenant):
        return Verification(
            faults=["The tenant's keys were removed, so nothing can be verified."], fault_count=1
        )
    while (found := _verify(database, tenant, earlier or {})) is None:
        pass
    return found


def _verify(database: Database, tenant: str, earlier: Checkpoint) -> Verification | None:
    """None if a prune moved the start meanwhile."""
    with upkeep(database, tenant) as (run, state):
        walk, heads = _Walk(run, state), _heads(run, tenant)
    found, after, is_done = walk.found, _BEFORE_ALL, False
    while not is_done:
        with upkeep(database, tenant) as (run, state):
            if _log_start(run, tenant) != walk.start:
                return None
            rows, newest = _rows(database, run, tenant, after), _heads(run, tenant)
        for row in rows:
            after = row.id
            if row.chain in heads and row.position > heads[row.chain].position:
                if row.position > newest.get(row.chain, heads[row.chain]).position:
                    found.fault(f"Entry {row.id} was inserted.")
                continue
            walk.follow(state.keyring, row)
            position, link = earlier.get(str(row.chain), (0, ""))
            if position == row.position and link != row.link.hex():
                found.fault(f"Entry {row.id} isn't the one in the checkpoint.")
        is_done = len(rows) < _BATCH
    for chain, (position, reached) in enumerate(walk.heads):
        head = heads.get(chain)
        if not head:
            found.fault(f"Chain {chain} was removed.")
        elif (lost := max(head.position, earlier.get(str(chain), (0, ""))[0]) - position) > 0:
            found.fault(f"{_missing(lost)} from the end of chain {chain}.")
        elif reached and head != (position, reached):
            found.fault(f"The end of chain {chain} was changed or removed.")
    return found


def prune_some(database: Database, tenant: str) -> int:
    """Removes one batch of the entries that are past `limits.log_days`, and returns how many."""
    days = database.catalog.limits.log_days
    if database.keeper.run(_IS_DUE, [tenant, days]) != [(True,)]:
        return 0
    with upkeep(database, tenant) as (run, state):
        walk, last = _Walk(run, state), None
        for row in _rows(database, run, tenant, _BEFORE_ALL):
            if not row.is_due:
                break
            walk.follow(state.keyring, row)
            last = row.id
        if last is None:
            return 0
        run("SELECT underprompt.prune_log($1, $2)", [tenant, last])
        # Logged with its faults, or a prune would wipe the traces of tampering.
        count = walk.found.entries + walk.found.keyless
        summary = {"entries": count, "days": days, "faults": walk.found.fault_count}
        ledger.note(run, state, PRUNE, summary, channel="worker")
        start = sealed_starts(state.keyring, walk.heads)
        run("UPDATE underprompt.tenants SET log_start = $2 WHERE tenant = $1", [tenant, start])
    return count
