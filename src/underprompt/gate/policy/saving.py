"""Reading and saving a tenant's policy."""

from typing import Any, NamedTuple

from underprompt.core.errors import Refusal
from underprompt.core.results import to_json
from underprompt.gate.request import Request
from underprompt.policy.review import as_data, check_exclusions, remarks
from underprompt.policy.rules import Policy
from underprompt.postgres import tenants


class Saved(NamedTuple):
    version: int
    # Rules that match nothing, or that stricter ones shadow.
    remarks: list[str]


def current_policy(request: Request) -> tuple[int, Policy]:
    request.refresh()
    if not request.access.has_role and not request.access.is_operator:
        raise Refusal("forbidden", "This account has no role here.")
    return request.state.policy_version, Policy.model_validate_json(request.state.policy)


def save_policy(request: Request, policy: Policy, *, based_on: int | None = None) -> Saved:
    """Applies to the next call on every worker. With `based_on`, only if that is still the current version."""
    services = request.services
    if not request.access.can("edit_policy"):
        request.step("policy", lambda _: request.require("edit_policy"))
    check_exclusions(services.catalog, policy.exclude)
    # Compiling the tenant's patterns is what checks them.
    services.scanner(policy)
    version, before = current_policy(request)
    if based_on not in (None, version):
        raise tenants.policy_conflict()
    event = request.event("policy")
    event.policy_version = version + 1
    event.arguments = {"before": _as_logged(before), "after": _as_logged(policy)}
    with services.database.keeper.transaction() as run:
        if not request.log(event, run):
            raise tenants.policy_conflict()
        tenants.save_policy(run, request.state, to_json(as_data(policy)), request.principal.user)
    request.refresh()
    return Saved(version + 1, remarks(services.catalog, policy))


def _as_logged(policy: Policy) -> dict[str, Any]:
    """An allow-list or a text pattern can spell a name, so the log only counts them."""
    data = as_data(policy)
    return data | {name: len(data[name]) for name in ("allow", "patterns") if name in data}
