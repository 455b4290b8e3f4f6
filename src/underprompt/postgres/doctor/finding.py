"""One thing for the developer to put right."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    check: Literal["drift", "unlisted", "personal", "grant", "index"]
    subject: str
    # The cause and the fix.
    message: str
