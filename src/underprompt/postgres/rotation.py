"""Replacing keys while calls go on. Every step commits whole, so one that is cut short loses nothing."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from underprompt.core.audit import DESTROY, REOPEN, ROTATE
from underprompt.core.errors import SetupError
from underprompt.postgres.connections.pool import Run
from underprompt.postgres.database import Database
from underprompt.postgres.installed import INSTALL_CONTEXT, open_install_keyring
from underprompt.postgres.log import ledger
from underprompt.postgres.tenants import all_tenants, keyring_context, root_key_in_use, save_policy, upkeep
from underprompt.vault.keys import Keyring, RootKey, Unopenable

_ROWS = 500
# A worker that read the old key just before a rotation may still be writing with it. None takes this long.
_SETTLED = "rotated_at < now() - interval '1 hour'"
_STORE = "UPDATE underprompt.tenants SET keyring = $2, revision = DEFAULT{also} WHERE tenant = $1"
_EMPTY = "SELECT underprompt.empty_stores($1)"
# A row that someone else holds or has changed is left for the next pass.
_RESEAL = """
UPDATE {store} SET {column} = ($2::bytea[])[array_position($1::tid[], ctid)] WHERE tenant = $4 AND ctid = ANY(ARRAY(
  SELECT ctid FROM {store} WHERE tenant = $4 AND ctid = ANY($1::tid[])
    AND {column} = ($3::bytea[])[array_position($1::tid[], ctid)]
  FOR NO KEY UPDATE SKIP LOCKED
)) RETURNING true
"""


def _store_keyring(database: Database, run: Run, tenant: str, keyring: Keyring, also: str = "") -> None:
    wrapped = keyring.wrapped(root_key_in_use(database, run), keyring_context(tenant))
    run(_STORE.format(also=also and f", {also}"), [tenant, wrapped])


def rotate_data_key(database: Database, tenant: str) -> int:
    """Seals all of the tenant's data under a new key. Returns how many values were sealed again."""
    retire_old_keys(database, tenant)
    with upkeep(database, tenant) as (run, state):
        ledger.note(run, state, ROTATE, {"keys": "data"})
        _store_keyring(database, run, tenant, state.keyring.with_new_key(), "rotated_at = now()")
    return _reseal(database, tenant)


def settled_tenants(database: Database) -> list[str]:
    return [
        tenant
        for (tenant,) in database.keeper.run(f"SELECT tenant FROM underprompt.tenants WHERE {_SETTLED}")
    ]


def retire_old_keys(database: Database, tenant: str) -> bool:
    """Ends a rotation once it has settled, also one that was cut short: nothing is left under the old keys."""
    settled = f"SELECT rotated_at FROM underprompt.tenants WHERE tenant = $1 AND {_SETTLED}"
    if not (rotation := database.keeper.run(settled, [tenant])):
        return False
    _reseal(database, tenant)
    with upkeep(database, tenant) as (run, state):
        if run(settled, [tenant]) != rotation:
            return False
        _store_keyring(database, run, tenant, state.keyring.without_old_keys(), "rotated_at = NULL")
    return True


def _reseal(database: Database, tenant: str) -> int:
    total = 0
    for store, key, columns in database.keeper.run("SELECT * FROM underprompt.tenant_stores()"):
        for column in columns:
            is_clean = False
            while not is_clean:
                count, is_clean = _reseal_column(database, tenant, store, key[1:], column)
                total += count
    return total


def _reseal_column(
    database: Database, tenant: str, store: str, key: Sequence[str], column: str
) -> tuple[int, bool]:
    """One pass, in the order of the table's key. Returns how many it sealed, and whether that was all."""
    names, marks = ", ".join(key), ", ".join(f"${number + 3}" for number in range(len(key)))
    select = (
        f"SELECT ctid::text, CASE WHEN substr({column}, 1, 2) = ANY($2::bytea[]) THEN {column} END"
        f"{''.join(f', {name}::text' for name in key)} FROM {store} store WHERE tenant = $1"
    )
    order = f" ORDER BY {', '.join(f'store.{name}' for name in key)} LIMIT {_ROWS}" if key else ""
    count, is_clean, after = 0, True, tuple[Any, ...]()
    while True:
        with upkeep(database, tenant) as (run, state):
            beyond = f" AND ({names}) > ({marks})" if after else ""
            rows = run(select + beyond + order, [tenant, state.keyring.old_prefixes(), *after])
            changes: list[tuple[str, bytes, bytes]] = []
            for place, old, *_ in rows:
                # Other bytes may start as sealed ones do.
                with suppress(Unopenable):
                    changes += [(place, state.keyring.resealed(old), old)] if old else []
            if changes:
                values = [*map(list, zip(*changes, strict=True)), tenant]
                done = len(run(_RESEAL.format(store=store, column=column), values))
                count, is_clean = count + done, is_clean and done == len(changes)
        if len(rows) < _ROWS or not key:
            return count, is_clean
        after = rows[-1][2:]


def rotate_root_key(database: Database, new_key: Callable[[], RootKey]) -> int:
    """Wraps every keyring under another root key, and returns the number of tenants.

    `new_key` runs while no other rotation can, and must have stored the key safely before it returns it.
    """
    with database.keeper.transaction() as run:
        ((wrapped,),) = run("SELECT keyring FROM underprompt.install FOR UPDATE", ())
        keyring = open_install_keyring(database.root_key, wrapped)
        rewrapped = keyring.wrapped(new_key(), INSTALL_CONTEXT)
        # A key that can wrap and not unwrap would lock everyone out.
        open_install_keyring(database.root_key, rewrapped)
        run("UPDATE underprompt.install SET keyring = $1", [rewrapped])
    # From here on, workers wrap the keys of new tenants under the new root key.
    tenants = all_tenants(database)
    for tenant in tenants:
        with upkeep(database, tenant) as (run, state):
            ledger.note(run, state, ROTATE, {"keys": "root"})
            _store_keyring(database, run, tenant, state.keyring)
    return len(tenants)


def destroy_keys(database: Database, tenant: str) -> None:
    """Leaves only the key that verifies the log. The tenant's calls are refused until `reopen`."""
    with upkeep(database, tenant) as (run, state):
        # Waits for the calls that are committing. Later ones find the new revision.
        run("SELECT FROM underprompt.audit_chains WHERE tenant = $1 ORDER BY chain FOR UPDATE", [tenant])
        ledger.note(run, state, DESTROY, {})
        keyring = Keyring.generate(state.keyring.log_key)
        _store_keyring(database, run, tenant, keyring, "destroyed_at = now(), rotated_at = NULL")
    # Not all of it was sealed: the search index holds masked text.
    with upkeep(database, tenant) as (run, _):
        run(_EMPTY, [tenant])


def reopen(database: Database, tenant: str, policy: str) -> None:
    with upkeep(database, tenant) as (run, state):
        if not state.is_destroyed:
            raise SetupError(
                "not_destroyed", "That tenant is open. Change its policy with `underprompt policy set`."
            )
        run(_EMPTY, [tenant])
        ledger.note(run, state, REOPEN, {})
        save_policy(run, state, policy, "operator")
        run("UPDATE underprompt.tenants SET destroyed_at = NULL WHERE tenant = $1", [tenant])
