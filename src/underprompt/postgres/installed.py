"""What a database says of its install, and what a worker checks before it starts."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import psycopg

from underprompt.core.errors import SetupError, Unavailable
from underprompt.policy.catalog import Catalog
from underprompt.postgres.connections.connect import Connection, fault_name
from underprompt.postgres.setup.views import fingerprint
from underprompt.vault.keys import Keyring, RootKey, Unopenable

INSTALL_CONTEXT = "install"
SCHEMA_FILES = Path(__file__).parent / "schema"
RUN_APPLY = "Run `underprompt apply --dsn DSN`."
_RECORD = """
SELECT keyring, catalog_fingerprint, not_null, role_prefix, row_security, ARRAY(SELECT name FROM underprompt.migrations),
  to_jsonb(install) ->> 'catalog'
FROM underprompt.install
"""


class Record(NamedTuple):
    """What `apply` last wrote."""

    keyring: bytes
    catalog_fingerprint: str
    not_null: dict[str, list[str]]
    role_prefix: str
    row_security: bool
    migrations: list[str]
    # As JSON. An older release kept none.
    catalog: str | None

    def open(self, root_key: RootKey) -> Keyring:
        return open_install_keyring(root_key, self.keyring)

    def check_is_current(self, catalog: Catalog) -> None:
        if pending_migrations(self.migrations):
            raise not_installed("An older release of Underprompt set up this database.")
        if self.catalog_fingerprint != fingerprint(catalog):
            raise not_installed("underprompt.toml has changed since it was applied.")


def not_installed(why: str) -> SetupError:
    return SetupError("not_installed", f"{why} {RUN_APPLY}")


def pending_migrations(applied: Collection[str]) -> list[str]:
    ours = sorted(path.stem for path in (SCHEMA_FILES / "tables").glob("*.sql"))
    if set(applied) - set(ours):
        raise SetupError(
            "not_installed", "A newer release of Underprompt set up this database. Upgrade this one."
        )
    return [name for name in ours if name not in applied]


def open_install_keyring(root_key: RootKey, wrapped: bytes) -> Keyring:
    try:
        return Keyring.unwrapped(root_key, wrapped, INSTALL_CONTEXT)
    except Unopenable:
        raise SetupError(
            "wrong_key",
            "The root key isn't the one that this database was set up with. Set UNDERPROMPT_ROOT_KEY to it.",
        ) from None


def read_record(connection: Connection) -> Record | None:
    """None if there is no install."""
    if connection.execute("SELECT to_regnamespace('underprompt')").fetchall()[0][0] is None:
        return None
    try:
        row = connection.execute(_RECORD).fetchone()
    except psycopg.errors.UndefinedTable:
        raise SetupError(
            "not_installed",
            "This database has a schema underprompt that isn't an install. Rename or drop it.",
        ) from None
    except psycopg.errors.InsufficientPrivilege:
        row = None
    if row is None:
        raise SetupError(
            "not_permitted",
            "This user can't read the install. Run `underprompt apply` as the owner of the schema underprompt.",
        )
    return Record(*row)


def installed_record(connection: Connection) -> Record:
    if (record := read_record(connection)) is None:
        raise not_installed("Underprompt isn't installed in this database.")
    return record


def read_install(keeper: Connection, catalog: Catalog, root_key: RootKey) -> tuple[Record, Keyring]:
    try:
        record = installed_record(keeper)
    except psycopg.Error as error:
        raise Unavailable(
            "unavailable", f"The database didn't answer ({fault_name(error)}). Try again."
        ) from None
    keyring = record.open(root_key)
    record.check_is_current(catalog)
    return record, keyring
