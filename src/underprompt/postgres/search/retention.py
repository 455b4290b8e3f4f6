"""Dropping the indexes that no search will use again, since they hold what an older policy showed."""

from collections.abc import Collection

from underprompt.postgres.database import Database
from underprompt.postgres.tenants import TenantState

_DROP = """
WITH dropped AS (DELETE FROM underprompt.search_indexes WHERE {} RETURNING tenant, index),
queue AS (DELETE FROM underprompt.search_queue WHERE (tenant, index) IN (TABLE dropped)),
documents AS (DELETE FROM underprompt.search_documents WHERE (tenant, index) IN (TABLE dropped)),
vocabulary AS (DELETE FROM underprompt.search_vocabulary WHERE (tenant, index) IN (TABLE dropped)),
buckets AS (DELETE FROM underprompt.feed_buckets WHERE (tenant, feed) IN (TABLE dropped)),
feeds AS (DELETE FROM underprompt.feeds WHERE (tenant, feed) IN (TABLE dropped))
SELECT count(*) FROM dropped
"""
_OUTDATED = """
tenant = $1 AND index <> ALL($3) AND entity <> ALL($4)
  AND (policy_version < $2 OR tightening IS NULL AND policy_version = $2)
"""
_TIGHTENINGS = """
SELECT tightening, array_agg(entity) FROM underprompt.search_indexes
WHERE tenant = $1 AND policy_version = $2 AND tightening IS NOT NULL GROUP BY 1
"""


def drop_outdated(
    database: Database, state: TenantState, current: Collection[int], unbuilt: Collection[str]
) -> None:
    """`current` are the indexes of the tenant's own policy. An `unbuilt` entity keeps its old ones, for their vectors."""
    values = [state.tenant, state.policy_version, list(current), list(unbuilt)]
    database.keeper.run(_DROP.format(_OUTDATED), values)


def tightenings_in_use(database: Database, state: TenantState) -> list[tuple[str, list[str]]]:
    """Each with the entities that were searched under it."""
    return database.keeper.run(_TIGHTENINGS, [state.tenant, state.policy_version])


def delete_expired(database: Database) -> int:
    """The indexes of conversations' rules that nobody has searched under for a day."""
    unused = "tightening IS NOT NULL AND used_at < now() - interval '1 day'"
    return database.keeper.run(_DROP.format(unused))[0][0]
