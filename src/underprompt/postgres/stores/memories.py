"""People's sealed memories."""

from datetime import datetime

from underprompt.postgres.connections.pool import Run
from underprompt.postgres.database import Database

_KEPT = "tenant = $1 AND person = $2 AND saved_at > now() - $3::float8 * interval '1 day'"
_READ = f"SELECT id, saved_at, sealed FROM underprompt.memories WHERE {_KEPT} ORDER BY saved_at DESC"
_SAVE = f"""
INSERT INTO underprompt.memories (tenant, person, id, sealed) SELECT $1, $2, $4, $5
WHERE (SELECT count(*) FROM underprompt.memories WHERE {_KEPT} AND id <> $4) < $6
ON CONFLICT (tenant, person, id) DO UPDATE SET sealed = excluded.sealed, saved_at = now() RETURNING true
"""
_DELETE = """
DELETE FROM underprompt.memories WHERE tenant = $1 AND person = $2 AND ($3::bytea IS NULL OR id = $3) RETURNING true
"""
_EXPIRED = """
DELETE FROM underprompt.memories WHERE ctid = ANY(ARRAY(
  SELECT ctid FROM underprompt.memories WHERE saved_at <= now() - $1::float8 * interval '1 day'
  LIMIT 5000 FOR UPDATE SKIP LOCKED
)) RETURNING true
"""
_PAGE = """
SELECT person, id, sealed FROM underprompt.memories WHERE tenant = $1 AND (person, id) > ($2, $3)
ORDER BY person, id LIMIT 500 FOR UPDATE
"""
_REWRITE = "UPDATE underprompt.memories SET sealed = $4 WHERE tenant = $1 AND person = $2 AND id = $3"


def read(database: Database, tenant: str, person: bytes) -> list[tuple[bytes, datetime, bytes]]:
    """Each one's id, time and sealed content, from the newest."""
    return database.keeper.run(_READ, [tenant, person, database.catalog.limits.memory_days])


def save(database: Database, tenant: str, person: bytes, name: bytes, sealed: bytes, most: int) -> bool:
    """False if the person has `most` others already."""
    return bool(
        database.keeper.run(_SAVE, [tenant, person, database.catalog.limits.memory_days, name, sealed, most])
    )


def delete(run: Run, tenant: str, person: bytes, name: bytes | None = None) -> int:
    """One of the person's, or all."""
    return len(run(_DELETE, [tenant, person, name]))


def delete_expired(database: Database) -> int:
    """One batch of them."""
    return len(database.keeper.run(_EXPIRED, [database.catalog.limits.memory_days]))


def page(run: Run, tenant: str, after: tuple[bytes, bytes]) -> list[tuple[bytes, bytes, bytes]]:
    """The person, id and sealed content of the tenant's next memories."""
    return run(_PAGE, [tenant, *after])


def rewrite(run: Run, tenant: str, person: bytes, name: bytes, sealed: bytes) -> None:
    run(_REWRITE, [tenant, person, name, sealed])
