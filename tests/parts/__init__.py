"""Real parts for tests. Each is fetched when first used, and a part that can't be had fails the test."""

from tests.parts.pooler import PgBouncer
from tests.parts.programs import chromium
from tests.parts.servers import Replica, TlsPostgres, drop_database, new_database, quick_postgres
from underprompt.postgres.embedded.cache import conda_tesseract as tesseract

__all__ = [
    "PgBouncer",
    "Replica",
    "TlsPostgres",
    "chromium",
    "drop_database",
    "new_database",
    "quick_postgres",
    "tesseract",
]
