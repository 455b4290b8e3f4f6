"""`doctor`: what has drifted, or was never right, between the catalog, the install and the host's database."""

from underprompt.policy.catalog import Catalog
from underprompt.postgres.connections.connect import owner_connection
from underprompt.postgres.credentials import Credentials
from underprompt.postgres.discovery import inspect_schema
from underprompt.postgres.doctor.drift import drift
from underprompt.postgres.doctor.finding import Finding
from underprompt.postgres.doctor.personal import personal_data
from underprompt.postgres.doctor.tables import missing_indexes, unlisted
from underprompt.postgres.installed import installed_record
from underprompt.postgres.setup.grants import loose_grants

__all__ = ["Finding", "examine"]

# The host's policies must be judged as they apply to whoever made the views.
_BECOME_INSTALLER = """
SELECT set_config('role', pg_get_userbyid(nspowner), false) FROM pg_namespace WHERE nspname = 'underprompt'
"""


def examine(dsn: str, catalog: Catalog, credentials: Credentials) -> list[Finding]:
    """It changes nothing, and no finding holds a value."""
    with owner_connection(dsn) as connection:
        record = installed_record(connection)
        connection.execute(_BECOME_INSTALLER)
        schema = inspect_schema(connection)
        return [
            *drift(connection, catalog, credentials, record),
            *unlisted(schema, catalog),
            *personal_data(connection, schema, catalog),
            *(Finding("grant", *found) for found in loose_grants(connection, record.role_prefix)),
            *missing_indexes(schema, catalog),
        ]
