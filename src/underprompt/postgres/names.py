"""The names of what we create in the database, and how names are quoted."""

from functools import lru_cache
from typing import Literal

Login = Literal["reader", "revealer", "keeper"]
LOGINS: tuple[Login, ...] = ("reader", "revealer", "keeper")
Viewer = Literal["reader", "revealer"]
VIEWERS: tuple[Viewer, ...] = ("reader", "revealer")
SCHEMAS = ("underprompt", "underprompt_reader", "underprompt_revealer")
# A view of one empty row, which every scoped read locks first.
TURNSTILE = "underprompt.turnstile"


@lru_cache(maxsize=16_384)
def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def view_schema(viewer: Viewer) -> str:
    return f"underprompt_{viewer}"


def view_name(viewer: Viewer, entity: str) -> str:
    return f"{view_schema(viewer)}.{quoted(entity)}"


def link_name(column: str) -> str:
    """A key column in a view. It keeps its own type, so that joins use the host's indexes."""
    return quoted(f"#{column}")
