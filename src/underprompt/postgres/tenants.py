"""A tenant's keyring and versioned policy, and the rules that a conversation adds."""

from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from underprompt.core.errors import Refusal, SetupError, Unavailable
from underprompt.postgres.database import Database
from underprompt.postgres.pool import Run
from underprompt.vault.keys import Keyring, Unopenable

_POLICY = b"policy"
_LOAD = """
SELECT revision, keyring, policy_version, sealed FROM underprompt.tenants
LEFT JOIN underprompt.policies ON policies.tenant = tenants.tenant AND version = policy_version
WHERE tenants.tenant = $1
"""
_CREATE = """
INSERT INTO underprompt.tenants (tenant, keyring) SELECT $1, $2 WHERE underprompt.is_tenant_id($1) ON CONFLICT DO NOTHING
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
    keeper, context = database.keeper, keyring_context(tenant)
    if not (rows := keeper.run(_LOAD, [tenant])):
        keeper.run(_CREATE, [tenant, Keyring.generate().wrapped(database.root_key, context)])
        rows = keeper.run(_LOAD, [tenant])
    if not rows:
        column = database.catalog.tenant
        raise SetupError(
            "invalid_principal", f"The tenant must be a value of {column}, as PostgreSQL prints it."
        )
    revision, wrapped, version, sealed = rows[0]
    try:
        keyring = Keyring.unwrapped(database.root_key, wrapped, context)
        policy = keyring.open(sealed or b"", _POLICY).decode() if version else "{}"
    except Unopenable:
        raise Unavailable(
            "unavailable", "This tenant's keys or policy can't be opened. Check the root key."
        ) from None
    return TenantState(tenant, revision, keyring, version, policy)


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
    return [
        PolicyVersion(version, at, by, state.keyring.open(sealed, _POLICY).decode())
        for version, at, by, sealed in rows
    ]
