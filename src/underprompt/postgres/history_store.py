"""The sealed notes of conversations. Rows are only ever added, until a whole conversation's are deleted."""

from typing import NamedTuple

from underprompt.postgres.pool import Pool

_OF_CONVERSATION = "FROM underprompt.history WHERE tenant = $1 AND person = $2 AND conversation = $3"
_AFTER = f"""
SELECT total, id, sealed FROM (SELECT count(*) AS total {_OF_CONVERSATION}) counted
LEFT JOIN (SELECT id, sealed {_OF_CONVERSATION} AND id > $4) newer ON true ORDER BY id
"""
_ADD = """
INSERT INTO underprompt.history (tenant, person, conversation, has_words, sealed)
SELECT $1, $2, $3, $4, $5 WHERE $6 OR set_config('synchronous_commit', 'off', true) = 'off'
"""


class Address(NamedTuple):
    tenant: str
    person: bytes
    conversation: bytes


def notes_after(keeper: Pool, address: Address, last: int) -> tuple[int, list[tuple[int, bytes | None]]]:
    """How many notes the conversation has, and those with a later id."""
    rows = keeper.run(_AFTER, [*address, last])
    return rows[0][0], [(number, sealed) for _, number, sealed in rows if number is not None]


def add_note(keeper: Pool, address: Address, sealed: bytes, *, has_words: bool, is_durable: bool) -> None:
    """Unless `is_durable`, it doesn't wait for the disk, so a crash of the database may lose it."""
    keeper.run(_ADD, [*address, has_words, sealed, is_durable])
