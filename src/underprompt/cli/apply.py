"""`underprompt apply`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from underprompt.cli._owner import OWNER_DSN
from underprompt.core.errors import SetupError
from underprompt.policy.config import CONFIG_NAME, load_catalog
from underprompt.postgres.credentials import Credentials
from underprompt.postgres.setup import install


def apply(
    dsn: Annotated[str | None, OWNER_DSN] = None,
    sql: Annotated[bool, Option("--sql", help="Print the script for review, and change nothing.")] = False,
    print_env: Annotated[
        bool, Option("--print-env", help="Print the secrets for a deployment. With no --dsn, only that.")
    ] = False,
    rls: Annotated[
        bool | None,
        Option(help="Back the views with row-level security on your tables. Default: as last applied."),
    ] = None,
    set_passwords: Annotated[
        bool, Option("--set-passwords", help="Set the roles' passwords, even though workers use others.")
    ] = False,
    index: Annotated[bool, Option(help="Then build the indexes, for up to a minute.")] = True,
) -> None:
    """Install or update the schema, the roles and the views."""
    if sql and print_env:
        raise SetupError("invalid_options", "--sql holds no secrets. Run --print-env on its own.")
    if dsn is None and not print_env:
        raise SetupError("invalid_dsn", "Name the database, as its owner, with --dsn DSN.")
    credentials = Credentials(Path())
    if dsn is not None:
        catalog = load_catalog(Path(CONFIG_NAME))
        if sql:
            script = install.review(dsn, catalog, credentials, rls=rls, set_passwords=set_passwords)
            sys.stdout.buffer.write(f"{script}\n".encode())
            return
        for subject, fault in install.apply(dsn, catalog, credentials, rls=rls, set_passwords=set_passwords):
            print(f"warning: {subject}: {fault}", file=sys.stderr)
        if index:
            from underprompt.cli._indexing import build_indexes

            build_indexes(dsn)
        tenant = " --tenant TENANT" if catalog.tenant else ""
        print(
            f"Applied: {len(catalog.entities)} entities. Try `underprompt call describe --user me{tenant}`.",
            file=sys.stderr if print_env else sys.stdout,
        )
    if print_env:
        for name, value in credentials.environment().items():
            print(f"{name}={shlex.quote(value)}")
