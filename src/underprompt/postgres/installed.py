"""What a worker checks before it starts: the schema's version, the root key and the catalog."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import psycopg

from underprompt.core.errors import SetupError, Unavailable
from underprompt.policy.catalog import Catalog
from underprompt.postgres.connect import Connection, fault_name
from underprompt.postgres.views import fingerprint
from underprompt.vault.keys import Keyring, RootKey, Unopenable

INSTALL_CONTEXT = "install"
_RUN_APPLY = "Run `underprompt apply --dsn DSN`."
_INSTALL = """
SELECT keyring, catalog_fingerprint, not_null, ARRAY(SELECT name FROM underprompt.migrations) FROM underprompt.install
"""


class Installed(NamedTuple):
    keyring: Keyring
    not_null: dict[str, list[str]]


def pending_migrations(applied: Collection[str]) -> list[str]:
    ours = sorted(path.stem for path in (Path(__file__).parent / "schema" / "tables").glob("*.sql"))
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


def read_install(keeper: Connection, catalog: Catalog, root_key: RootKey) -> Installed:
    try:
        row = keeper.execute(_INSTALL).fetchone()
    except psycopg.ProgrammingError:
        row = None
    except psycopg.Error as error:
        raise Unavailable(
            "unavailable", f"The database didn't answer ({fault_name(error)}). Try again."
        ) from None
    if row is None:
        raise SetupError("not_installed", f"Underprompt isn't installed in this database. {_RUN_APPLY}")
    wrapped, applied_catalog, not_null, migrations = row
    if pending_migrations(migrations):
        raise SetupError(
            "not_installed", f"An older release of Underprompt set up this database. {_RUN_APPLY}"
        )
    keyring = open_install_keyring(root_key, wrapped)
    if applied_catalog != fingerprint(catalog):
        raise SetupError("not_installed", f"underprompt.toml has changed since it was applied. {_RUN_APPLY}")
    return Installed(keyring, not_null)
