"""Roles, as the catalog declares them. No role, no access."""

from underprompt.core.validation import Closed


class Role(Closed):
    # Entity names, or "*".
    read: tuple[str, ...] = ()
    # Entity to {column: "user" or "attributes.NAME"}: only the rows where the column holds that.
    rows: dict[str, dict[str, str]] = {}
    # Purpose, or "*", to the rule patterns of the fields that may be shown for it.
    reveal: dict[str, tuple[str, ...]] = {}
    # "edit_policy", "read_log", "export", "break_glass".
    can: tuple[str, ...] = ()


DEFAULT_ROLES = {
    "member": Role(read=("*",), reveal={"*": ("*",)}),
    "owner": Role(read=("*",), reveal={"*": ("*",)}, can=("edit_policy", "read_log", "export")),
}
