"""Roles, as the catalog declares them. No role, no access."""

from typing import Annotated, Literal

from pydantic import AfterValidator, StringConstraints

from underprompt.core.validation import Closed
from underprompt.policy.patterns import parse_pattern

Permission = Literal["edit_policy", "read_log", "export", "break_glass"]


def _parsed(pattern: str) -> str:
    parse_pattern(pattern.removeprefix("!"))
    return pattern


class Role(Closed):
    # Entity names, or "*".
    read: tuple[str, ...] = ()
    # Entity to {column: "user" or "attributes.NAME"}: only the rows where the column holds that.
    rows: dict[str, dict[str, Annotated[str, StringConstraints(pattern=r"^(user|attributes\..+)$")]]] = {}
    # Purpose, or "*", to the patterns of the fields that may be shown for it. "!" takes fields back out.
    reveal: dict[str, tuple[Annotated[str, AfterValidator(_parsed)], ...]] = {}
    can: tuple[Permission, ...] = ()


DEFAULT_ROLES = {
    "member": Role.model_construct(read=("*",), reveal={"*": ("*",)}),
    "owner": Role.model_construct(
        read=("*",), reveal={"*": ("*",)}, can=("edit_policy", "read_log", "export")
    ),
}
