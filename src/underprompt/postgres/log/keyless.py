"""Log entries for the requests that were turned away because the tenant's key was out of reach."""

from collections.abc import Sequence
from contextlib import suppress

from underprompt.core.errors import Unavailable
from underprompt.postgres.database import Database

CHAIN = -1
OUTCOME = "no_key"


def log_keyless(database: Database, tenant: str, user: str, channel: str, tool: str, purpose: str) -> None:
    # The database may be what is down.
    with suppress(Unavailable):
        database.keeper.run(
            "SELECT underprompt.append_keyless($1, $2, $3, $4, $5)", [tenant, user, channel, tool, purpose]
        )


def is_keyless(chain: int, content: Sequence[object]) -> bool:
    """Nothing vouches for such an entry, so it may claim no more than that."""
    return chain == CHAIN and tuple(content[6:]) == (OUTCOME, 0, "{}", 0, 0, None)
