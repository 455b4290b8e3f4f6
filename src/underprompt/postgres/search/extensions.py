"""Which of the extensions that search can use this database has."""

from typing import NamedTuple

from underprompt.postgres.database import Database

_SCHEMAS = """
SELECT extname, extnamespace::regnamespace::text FROM pg_extension
WHERE has_schema_privilege(extnamespace, 'USAGE')
  AND (extname = 'pg_trgm' OR extname = 'vector' AND to_regclass('underprompt.search_vectors') IS NOT NULL)
"""


class Extensions(NamedTuple):
    """The quoted schema of each, or None."""

    trigrams: str | None
    vectors: str | None


def find_extensions(database: Database) -> Extensions:
    schemas: dict[str, str] = dict(database.keeper.run(_SCHEMAS))
    return Extensions(schemas.get("pg_trgm"), schemas.get("vector"))
