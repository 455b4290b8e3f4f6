"""The write that comes before any result is released: its log entry and its vault entries, in one statement."""

from typing import NamedTuple

import orjson

from underprompt.core.audit import AuditEvent
from underprompt.core.stores import SealedBatch
from underprompt.postgres.pool import Run
from underprompt.postgres.tenants import TenantState

_RECORDS = b"audit records"
_COMMIT = """
WITH current AS (
  SELECT FROM underprompt.tenants WHERE tenant = $1 AND revision = $2
    AND (SELECT count(*) FROM underprompt.conversation_rules WHERE tenant = $1 AND conversation = $3) = $4
), stored AS (
  INSERT INTO underprompt.vault (tenant, holder, hints, sealed, expires_at)
  SELECT $1, $5, $6, $7, now() + make_interval(secs => $8) FROM current WHERE $5::bytea IS NOT NULL
)
INSERT INTO underprompt.audit_log
  (tenant, actor, channel, tool, purpose, policy_version, outcome, latency_ms, arguments, masked, denied, records)
SELECT $1, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19 FROM current RETURNING true
"""


class Premise(NamedTuple):
    """What a step took to be true. Checking it in the write saves asking first, at every call."""

    state: TenantState
    conversation: bytes | None
    conversation_rules: int


def commit(run: Run, premise: Premise, event: AuditEvent, batch: SealedBatch | None = None) -> bool:
    """False if the tenant's policy or keys have changed. Then nothing is written, and nothing may be released."""
    state = premise.state
    records = (
        state.keyring.seal(orjson.dumps(event.records, default=list), _RECORDS) if event.records else None
    )
    entry = (
        *(event.user, event.channel, event.tool, event.purpose, event.policy_version, event.outcome),
        *(event.latency_ms, orjson.dumps(event.arguments).decode(), event.masked, event.denied, records),
    )
    checks = (state.tenant, state.revision, premise.conversation, premise.conversation_rules)
    return bool(run(_COMMIT, (*checks, *(batch or (None, None, None, None)), *entry)))
