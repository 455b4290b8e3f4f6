"""A tenant's keyring and versioned policy, and the rules that a conversation adds."""

import time
from collections.abc import Generator
from contextlib import contextmanager
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from underprompt.core.errors import Refusal, SetupError, Unavailable
from underprompt.postgres.connections.pool import Run
from underprompt.postgres.database import Database
from underprompt.postgres.installed import INSTALL_CONTEXT
from underprompt.vault.chain import chain_starts
from underprompt.vault.keys import Keyring, RootKey, Unopenable

# How long a worker masks with a keyring before it asks the root key again. A step that moves a value always asks.
KEY_SECONDS = 60
_POLICY = b"policy"
_LOAD = """
SELECT revision, keyring, policy_version, sealed, destroyed_at IS NOT NULL FROM underprompt.tenants
LEFT JOIN underprompt.policies ON policies.tenant = tenants.tenant AND version = policy_version
WHERE tenants.tenant = $1
"""
_CREATE = """
WITH created AS (
  INSERT INTO underprompt.tenants (tenant, keyring) SELECT $1, $2 WHERE underprompt.is_tenant_id($1)
  ON CONFLICT DO NOTHING RETURNING tenant
)
INSERT INTO underprompt.audit_chains (tenant, chain, state)
SELECT tenant, number - 1, state FROM created, unnest($3::bytea[]) WITH ORDINALITY AS starts (state, number)
"""
_IDLE_RULES = """
DELETE FROM underprompt.conversation_rules WHERE (tenant, conversation) IN (
  SELECT tenant, conversation FROM underprompt.conversation_rules
  GROUP BY 1, 2 HAVING max(used_at) < now() - make_interval(days => $1 + 1) LIMIT 10000
) RETURNING true
"""
_SAVE_POLICY = """
WITH bumped AS (
  UPDATE underprompt.tenants SET policy_version = policy_version + 1, revision = DEFAULT
  WHERE tenant = $1 AND policy_version = $2 RETURNING tenant, policy_version
)
INSERT INTO underprompt.policies (tenant, version, saved_by, sealed) SELECT *, $3, $4 FROM bumped RETURNING version
"""


class TenantState(NamedTuple):
    tenant: str
    revision: str
    keyring: Keyring
    policy_version: int
    # As JSON.
    policy: str
    is_destroyed: bool
    loaded_at: float
    # The keyring as it is stored.
    wrapped: bytes

    @property
    def is_fresh(self) -> bool:
        return time.monotonic() - self.loaded_at < KEY_SECONDS

    def __repr__(self) -> str:
        return f"<tenant at policy {self.policy_version}>"


class PolicyVersion(NamedTuple):
    version: int
    saved_at: datetime
    saved_by: str
    policy: str


def keyring_context(tenant: str) -> str:
    return f"tenant {tenant}"


def load_tenant(database: Database, tenant: str) -> TenantState:
    """A tenant's keys are made the first time that it is seen."""
    keeper = database.keeper
    if not (state := stored_tenant(database, keeper.run, tenant)):
        with keeper.transaction() as run:
            keyring = Keyring.generate()
            wrapped = keyring.wrapped(root_key_in_use(database, run), keyring_context(tenant))
            run(_CREATE, [tenant, wrapped, [start.state for start in chain_starts(keyring)]])
        state = stored_tenant(database, keeper.run, tenant)
    # After the load, so that a later `apply` leaves this revision stale.
    database.follow_install()
    if not state:
        column = database.catalog.tenant
        raise SetupError(
            "invalid_principal", f"The tenant must be a value of {column}, as PostgreSQL prints it."
        )
    # Its policy went with its keys, and the default one may show more than its owner chose.
    if state.is_destroyed:
        raise Unavailable(
            "keys_destroyed",
            "This tenant's keys were destroyed. An operator can run `underprompt keys reopen`.",
        )
    return state


def stored_tenant(database: Database, run: Run, tenant: str) -> TenantState | None:
    if not (rows := run(_LOAD, [tenant])):
        return None
    revision, wrapped, version, sealed, is_destroyed = rows[0]
    try:
        keyring = Keyring.unwrapped(database.root_key, wrapped, keyring_context(tenant))
        policy = keyring.open(sealed or b"", _POLICY).decode() if version and not is_destroyed else "{}"
    except Unopenable:
        raise _unopenable() from None
    return TenantState(tenant, revision, keyring, version, policy, is_destroyed, time.monotonic(), wrapped)


def existing_tenant(database: Database, run: Run, tenant: str) -> TenantState:
    """For upkeep, which makes no tenant and goes on after one's keys are destroyed."""
    if state := stored_tenant(database, run, tenant):
        return state
    raise SetupError("unknown_tenant", "Nothing is stored for that tenant. Check its id.")


def all_tenants(database: Database) -> list[str]:
    return [tenant for (tenant,) in database.keeper.run("SELECT tenant FROM underprompt.tenants ORDER BY 1")]


def open_tenants(database: Database) -> list[str]:
    rows = database.keeper.run("SELECT tenant FROM underprompt.tenants WHERE destroyed_at IS NULL ORDER BY 1")
    return [tenant for (tenant,) in rows]


@contextmanager
def upkeep(database: Database, tenant: str) -> Generator[tuple[Run, TenantState]]:
    """A transaction that no other upkeep of the tenant overlaps, so its keys stay as they are. Calls go on."""
    with database.keeper.transaction() as run:
        run("SET LOCAL statement_timeout = '10min'", ())
        run("SELECT pg_advisory_xact_lock(hashtextextended($1, -1))", [tenant])
        yield run, existing_tenant(database, run, tenant)


def root_key_in_use(database: Database, run: Run) -> RootKey:
    """The key to wrap with until this transaction ends: the install's, whichever this process lists first."""
    ((wrapped,),) = run("SELECT keyring FROM underprompt.install FOR SHARE", ())
    try:
        return database.root_key.key_of(wrapped, INSTALL_CONTEXT)
    except Unopenable:
        raise _unopenable() from None


def _unopenable() -> Unavailable:
    return Unavailable("unavailable", "This tenant's keys or policy can't be opened. Check the root key.")


def revision_of(database: Database, tenant: str, conversation: bytes | None) -> tuple[str | None, list[str]]:
    """The tenant's revision now, and the rules of one conversation."""
    rules = "ARRAY(SELECT rules FROM underprompt.conversation_rules WHERE tenant = $1 AND conversation = $2)"
    rows = database.keeper.run(
        f"SELECT revision, {rules} FROM underprompt.tenants WHERE tenant = $1", [tenant, conversation]
    )
    return (rows[0][0], rows[0][1]) if rows else (None, [])


def add_conversation_rules(database: Database, tenant: str, conversation: bytes, rules: str) -> None:
    database.keeper.run(
        "INSERT INTO underprompt.conversation_rules (tenant, conversation, digest, rules) VALUES ($1, $2, $3, $4)"
        " ON CONFLICT DO NOTHING",
        [tenant, conversation, sha256(rules.encode()).digest(), rules],
    )


def delete_idle_rules(database: Database) -> int:
    """A conversation can be taken up again at any time, so its rules last as long as its entries in the log."""
    return len(database.keeper.run(_IDLE_RULES, [database.catalog.limits.log_days]))


def save_policy(run: Run, state: TenantState, policy: str, user: str) -> None:
    if not run(
        _SAVE_POLICY, [state.tenant, state.policy_version, user, state.keyring.seal(policy.encode(), _POLICY)]
    ):
        raise policy_conflict()


def policy_conflict() -> Refusal:
    return Refusal("conflict", "Someone else changed the policy meanwhile. Read it again, then save.")


def policy_versions(database: Database, state: TenantState) -> list[PolicyVersion]:
    """From the newest to the oldest."""
    rows = database.keeper.run(
        "SELECT version, saved_at, saved_by, sealed FROM underprompt.policies WHERE tenant = $1 ORDER BY version DESC",
        [state.tenant],
    )
    # A rotation may have sealed them again since `state` was loaded.
    keyring = load_tenant(database, state.tenant).keyring
    return [
        PolicyVersion(version, at, by, keyring.open(sealed, _POLICY).decode())
        for version, at, by, sealed in rows
    ]
