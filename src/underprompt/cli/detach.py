"""`underprompt detach`."""

from underprompt.cli._owner import OwnerDsn
from underprompt.postgres.setup import install


def detach(dsn: OwnerDsn) -> None:
    """Drop the views, so that your tables can change. Policies, the log and the vault are kept."""
    install.detach(dsn)
    print("Detached. Calls get `unavailable` until you run `underprompt apply --dsn DSN`.")
