"""`underprompt apply`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from underprompt.policy.config import CONFIG_NAME, load_catalog
from underprompt.postgres import install
from underprompt.postgres.credentials import Credentials


def apply(dsn: Annotated[str, Option(help="The database, as its owner. It is never stored.")]) -> None:
    """Install or update the schema, the roles and the views."""
    catalog = load_catalog(Path(CONFIG_NAME))
    install.apply(dsn, catalog, Credentials(Path()))
    tenant = " --tenant TENANT" if catalog.tenant else ""
    print(f"Applied: {len(catalog.entities)} entities. Try `underprompt call describe --user me{tenant}`.")
