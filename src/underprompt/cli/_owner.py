"""The option of the commands that act as the database's owner."""

from typing import Annotated

from typer import Option

OWNER_DSN = Option(envvar="UNDERPROMPT_OWNER_DSN", help="The database, as its owner. It is never stored.")
OwnerDsn = Annotated[str, OWNER_DSN]
