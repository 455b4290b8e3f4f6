"""A policy's versions, and joining one person's edits to what others saved meanwhile."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, TypeVar

from underprompt.core.validation import settings_from
from underprompt.gate.request import Request
from underprompt.policy.catalog import Catalog
from underprompt.policy.patterns import plain
from underprompt.policy.review import as_data
from underprompt.policy.rules import Policy
from underprompt.postgres import tenants

T = TypeVar("T")


class Version(NamedTuple):
    number: int
    stored: str
    # Neither is set on version 0, the defaults.
    saved_at: datetime | None = None
    saved_by: str | None = None

    @property
    def policy(self) -> Policy:
        return Policy.model_validate_json(self.stored)


def versions(request: Request) -> dict[int, Version]:
    """From the newest to the oldest."""
    request.require("edit_policy")
    saved = tenants.policy_versions(request.services.database, request.state)
    found = {each.version: Version(each.version, each.policy, each.saved_at, each.saved_by) for each in saved}
    return found | {0: Version(0, "{}")}


def in_catalog(catalog: Catalog, policy: Policy) -> Policy:
    """With exclusions as the catalog spells them. One of an entity that it no longer has can't be saved."""
    excluded = set(map(plain, policy.exclude))
    return policy.model_copy(update={"exclude": tuple(n for n in catalog.entities if plain(n) in excluded)})


def joined(base: Policy, mine: Policy, theirs: Policy) -> Policy:
    """`theirs`, with the changes that led from `base` to `mine`. The strictest rule wins, so none conflict."""
    edited = theirs.model_copy(
        update={
            "exclude": _joined(base.exclude, mine.exclude, theirs.exclude),
            "disable_defaults": _joined(
                base.disable_defaults, mine.disable_defaults, theirs.disable_defaults
            ),
            "rules": _joined(base.rules, mine.rules, theirs.rules),
        }
    )
    return settings_from(Policy, as_data(edited), "invalid_policy", "The settings")


def _joined(base: Sequence[T], mine: Sequence[T], theirs: Sequence[T]) -> tuple[T, ...]:
    before, after = set(base), set(mine)
    kept = (each for each in theirs if each in after or each not in before)
    return tuple(dict.fromkeys((*kept, *(each for each in mine if each not in before))))
