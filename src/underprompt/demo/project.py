"""The sample business as a user would set it up: a server, `init`, then `apply`."""

from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from underprompt.demo.business import load
from underprompt.gate.gate import Gate
from underprompt.policy.catalog_writer import to_toml
from underprompt.policy.config import CONFIG_NAME
from underprompt.postgres import install
from underprompt.postgres.credentials import Credentials
from underprompt.postgres.discovery import draft_catalog
from underprompt.postgres.embedded import EmbeddedPostgres

TENANT = "contact.organisation_id"


@contextmanager
def demo_gate() -> Generator[Gate]:
    """Nothing is left behind but the download of PostgreSQL."""
    with EmbeddedPostgres() as server, TemporaryDirectory() as name:
        dsn, folder = server.dsn(), Path(name)
        load(dsn)
        catalog = draft_catalog(dsn, TENANT).catalog
        (folder / CONFIG_NAME).write_text(to_toml(catalog), "utf-8")
        install.apply(dsn, catalog, Credentials(folder), rls=True)
        with Gate.from_config(folder / CONFIG_NAME) as gate:
            yield gate
