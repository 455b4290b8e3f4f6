"""Sealed proposals that wait for a person, and who has broken the glass. Both expire by the database's clock."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from underprompt.postgres.connections.pool import Run
from underprompt.postgres.database import Database

_TABLES = ("approvals", "broken_glass")
_ADD = """
INSERT INTO underprompt.approvals AS old (tenant, owner, digest, id, sealed, expires_at)
SELECT $1, $2, $3, $4, $5, now() + make_interval(secs => $6)
WHERE (
  SELECT count(*) FROM underprompt.approvals WHERE tenant = $1 AND owner = $2 AND digest <> $3 AND expires_at > now()
) < $7
ON CONFLICT (tenant, owner, digest) DO UPDATE SET
  id = CASE WHEN old.expires_at > now() THEN old.id ELSE excluded.id END,
  sealed = excluded.sealed, expires_at = excluded.expires_at
RETURNING id
"""
_PENDING = """
SELECT id, expires_at, sealed FROM underprompt.approvals
WHERE tenant = $1 AND owner = $2 AND expires_at > now() AND ($3::bytea IS NULL OR id = $3) ORDER BY created_at
"""
_TAKE = """
DELETE FROM underprompt.approvals WHERE tenant = $1 AND owner = $2 AND id = $3 AND expires_at > now() RETURNING true
"""
_BREAK = """
INSERT INTO underprompt.broken_glass VALUES ($1, $2, now() + make_interval(secs => $3))
ON CONFLICT (tenant, owner) DO UPDATE SET expires_at = excluded.expires_at RETURNING expires_at
"""


class Pending(NamedTuple):
    id: bytes
    expires_at: datetime
    sealed: bytes


class PersonStore(NamedTuple):
    """One person's rows in one tenant."""

    run: Run
    tenant: str
    owner: bytes

    def add(self, digest: bytes, id_: bytes, sealed: bytes, seconds: float, cap: int) -> bytes | None:
        """The id, which is the earlier one's for a repeat. None if the person already has `cap` others."""
        rows = self.run(_ADD, [self.tenant, self.owner, digest, id_, sealed, seconds, cap])
        return rows[0][0] if rows else None

    def pending(self, id_: bytes | None = None) -> list[Pending]:
        return [Pending(*row) for row in self.run(_PENDING, [self.tenant, self.owner, id_])]

    def take(self, id_: bytes) -> bool:
        """True for one caller only, however many try at once."""
        return bool(self.run(_TAKE, [self.tenant, self.owner, id_]))

    def break_glass(self, seconds: float) -> datetime:
        return self.run(_BREAK, [self.tenant, self.owner, seconds])[0][0]

    def is_glass_broken(self) -> bool:
        sql = "SELECT true FROM underprompt.broken_glass WHERE tenant = $1 AND owner = $2 AND expires_at > now()"
        return bool(self.run(sql, [self.tenant, self.owner]))

    def erase(self) -> int:
        sql = "DELETE FROM underprompt.{} WHERE tenant = $1 AND owner = $2 RETURNING 1"
        return sum(len(self.run(sql.format(table), [self.tenant, self.owner])) for table in _TABLES)


def of_tenant(run: Run, tenant: str) -> list[tuple[bytes, bytes, bytes]]:
    """Each proposal's owner, id and sealed content, expired or not."""
    return run("SELECT owner, id, sealed FROM underprompt.approvals WHERE tenant = $1", [tenant])


def delete(run: Run, tenant: str, ids: Sequence[bytes]) -> int:
    sql = "DELETE FROM underprompt.approvals WHERE tenant = $1 AND id = ANY($2) RETURNING 1"
    return len(run(sql, [tenant, list(ids)]))


def delete_expired(database: Database) -> int:
    return sum(
        len(database.keeper.run(f"DELETE FROM underprompt.{table} WHERE expires_at <= now() RETURNING 1"))
        for table in _TABLES
    )
