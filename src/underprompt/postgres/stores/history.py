"""The sealed notes of conversations. A conversation's are deleted together."""

from datetime import datetime
from typing import NamedTuple

from underprompt.postgres.connections.pool import Pool, Run
from underprompt.postgres.database import Database

_OF_CONVERSATION = "FROM underprompt.history WHERE tenant = $1 AND person = $2 AND conversation = $3"
_AFTER = f"""
SELECT total, id, sealed FROM (SELECT count(*) AS total {_OF_CONVERSATION}) counted
LEFT JOIN (SELECT id, sealed {_OF_CONVERSATION} AND id > $4) newer ON true ORDER BY id
"""
_ADD = """
INSERT INTO underprompt.history (tenant, person, conversation, has_words, sealed, has_marks)
SELECT $1, $2, $3, $4, $5, $6 WHERE $6 OR set_config('synchronous_commit', 'off', true) = 'off'
"""
_MESSAGES = """
SELECT conversation, noted_at, sealed FROM underprompt.history
WHERE tenant = $1 AND person = $2 AND has_words AND noted_at > now() - $3::float8 * interval '1 day'
ORDER BY id DESC LIMIT $4
"""
# Where an answer was shown, an empty row stays: the host may still replay that answer.
_DELETE = """
WITH gone AS (
  DELETE FROM underprompt.history WHERE sealed IS NOT NULL AND {} RETURNING tenant, person, conversation, has_marks
), gaps AS (
  INSERT INTO underprompt.history (tenant, person, conversation)
  SELECT DISTINCT tenant, person, conversation FROM gone WHERE has_marks
)
SELECT count(*) FROM gone
"""
_IDLE = """(tenant, person, conversation) IN (
  SELECT tenant, person, conversation FROM underprompt.history WHERE sealed IS NOT NULL GROUP BY 1, 2, 3
  HAVING max(noted_at) <= now() - $1::float8 * interval '1 day' LIMIT 1000
)"""
_PAGE = """
SELECT person, conversation, id, sealed FROM underprompt.history
WHERE tenant = $1 AND (person, conversation, id) > ($2, $3, $4) AND sealed IS NOT NULL
ORDER BY person, conversation, id LIMIT 500
"""
_REWRITE = """
UPDATE underprompt.history SET id = DEFAULT, sealed = $5
WHERE tenant = $1 AND person = $2 AND conversation = $3 AND id = $4 RETURNING true
"""


class Address(NamedTuple):
    tenant: str
    person: bytes
    conversation: bytes


class SealedNote(NamedTuple):
    address: Address
    has_words: bool
    sealed: bytes
    has_marks: bool


def notes_after(keeper: Pool, address: Address, last: int) -> tuple[int, list[tuple[int, bytes | None]]]:
    """How many notes the conversation has, and those with a later id."""
    rows = keeper.run(_AFTER, [*address, last])
    return rows[0][0], [(number, sealed) for _, number, sealed in rows if number is not None]


def add_note(keeper: Pool, note: SealedNote) -> None:
    """For a note outside a step, which `ledger` doesn't write.

    Only marks wait for the disk. Any other note that a crash loses leaves a text unverified, which is safe.
    """
    keeper.run(_ADD, [*note.address, *note[1:]])


def messages_of(
    keeper: Pool, tenant: str, person: bytes, days: float, limit: int
) -> list[tuple[bytes, datetime, bytes]]:
    """The conversation, time and sealed note of the person's latest messages, from the newest."""
    return keeper.run(_MESSAGES, [tenant, person, days, limit])


def delete_conversations(run: Run, tenant: str, person: bytes, conversation: bytes | None = None) -> int:
    """One of the person's, or all. Returns how many notes went."""
    chosen = "tenant = $1 AND person = $2 AND ($3::bytea IS NULL OR conversation = $3)"
    return run(_DELETE.format(chosen), [tenant, person, conversation])[0][0]


def delete_expired(database: Database) -> int:
    """One batch of the conversations that have been idle for longer than they are kept."""
    return database.keeper.run(_DELETE.format(_IDLE), [database.catalog.limits.history_days])[0][0]


def page_of_notes(run: Run, after: Address, last: int) -> list[tuple[Address, int, bytes]]:
    """The tenant's next notes, whoever's they are."""
    rows = run(_PAGE, [*after, last])
    return [(Address(after.tenant, person, name), number, sealed) for person, name, number, sealed in rows]


def rewrite_note(run: Run, address: Address, number: int, sealed: bytes) -> int:
    """Its new id tells workers to read the conversation again."""
    return len(run(_REWRITE, [*address, number, sealed]))
