"""One model's vectors for one tenant's documents."""

from collections.abc import Sequence

import orjson

from underprompt.postgres.database import Database
from underprompt.postgres.search.records import IS_CURRENT, Index
from underprompt.postgres.tenants import TenantState

_MISSING = f"""
SELECT record, prose FROM underprompt.search_documents d WHERE tenant = $1 AND index = $2 AND record > $4 AND prose <> ''
AND {IS_CURRENT.format(5)} AND NOT EXISTS (
  SELECT FROM underprompt.search_vectors v
  WHERE v.tenant = $1 AND v.index = $2 AND v.record = d.record AND model = $3 OFFSET 0)
ORDER BY record LIMIT $6
"""
# A document that has changed since it was read gets no vector.
_ADD = """
INSERT INTO underprompt.search_vectors SELECT $1, $2, record, $3, embedding::{}.vector
FROM unnest($4::text[], $5::text[], $6::text[]) added(record, prose, embedding)
WHERE EXISTS (SELECT FROM underprompt.search_documents d
  WHERE tenant = $1 AND index = $2 AND d.record = added.record AND d.prose = added.prose FOR KEY SHARE)
ON CONFLICT DO NOTHING
"""
_INHERIT = """
INSERT INTO underprompt.search_vectors SELECT $1, $2, record, model, embedding
FROM underprompt.search_indexes JOIN underprompt.search_documents old USING (tenant, index)
JOIN underprompt.search_vectors USING (tenant, index, record)
WHERE tenant = $1 AND entity = $3 AND index <> $2 AND record = ANY($4) AND EXISTS (SELECT FROM underprompt.search_documents d
  WHERE d.tenant = $1 AND d.index = $2 AND d.record = old.record AND d.prose = old.prose FOR KEY SHARE)
ON CONFLICT DO NOTHING
"""
_MARK = f"""
UPDATE underprompt.search_indexes SET embedded = embedded || jsonb_build_object($3::bigint, $4::bigint)
WHERE tenant = $1 AND index = $2 AND {IS_CURRENT.format(5)}
"""


def vector_text(vector: Sequence[float]) -> str:
    return orjson.dumps(vector).decode()


def inherit_vectors(database: Database, tenant: str, index: Index, records: list[str]) -> None:
    """After a change of policy most texts are what they were, and embedding is the slow part."""
    database.keeper.run(_INHERIT, [tenant, index.id, index.entity, records])


class Vectors:
    def __init__(self, database: Database, schema: str, state: TenantState, index: Index, model: int) -> None:
        self._run = database.keeper.run
        self._schema = schema
        self._policy_version = state.policy_version
        self._ids = [state.tenant, index.id, model]

    def missing(self, after: str, limit: int) -> dict[str, str]:
        """The prose of the next records that have no vector."""
        return dict(self._run(_MISSING, [*self._ids, after, self._policy_version, limit]))

    def add(self, prose: dict[str, str], vectors: Sequence[Sequence[float]]) -> None:
        values = [list(prose), list(prose.values()), list(map(vector_text, vectors))]
        self._run(_ADD.format(self._schema), [*self._ids, *values])

    def mark_complete(self, writes: int) -> None:
        self._run(_MARK, [*self._ids, writes, self._policy_version])
