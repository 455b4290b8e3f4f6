"""The rows behind the console's one-time links and signed-in browsers."""

from underprompt.postgres.database import Database

_ADD = """
INSERT INTO underprompt.sign_ins (tenant, digest, actor, sealed, expires_at)
VALUES ($1, $2, $3, $4, now() + make_interval(secs => $5))
"""
_LIVE = "FROM underprompt.sign_ins WHERE tenant = $1 AND digest = $2 AND expires_at > now()"


def add(database: Database, tenant: str, digest: bytes, user: str, sealed: bytes, seconds: float) -> None:
    database.keeper.run(_ADD, [tenant, digest, user, sealed, seconds])


def find(database: Database, tenant: str, digest: bytes) -> bytes | None:
    rows = database.keeper.run(f"SELECT sealed {_LIVE}", [tenant, digest])
    return rows[0][0] if rows else None


def take(database: Database, tenant: str, digest: bytes) -> bytes | None:
    """Of any number of workers that ask, one gets it."""
    rows = database.keeper.run(f"DELETE {_LIVE} RETURNING sealed", [tenant, digest])
    return rows[0][0] if rows else None


def delete_expired(database: Database) -> int:
    return len(database.keeper.run("DELETE FROM underprompt.sign_ins WHERE expires_at <= now() RETURNING 1"))


def erase_user(database: Database, tenant: str, user: str) -> int:
    theirs = "DELETE FROM underprompt.sign_ins WHERE tenant = $1 AND actor = $2 RETURNING 1"
    return len(database.keeper.run(theirs, [tenant, user]))
