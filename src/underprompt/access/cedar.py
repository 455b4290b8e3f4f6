"""An authorizer whose rules are Cedar policies. It needs the `cedar` extra."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any, cast

from underprompt.access.authorizer import Asking, Resource
from underprompt.core.errors import SetupError


class CedarAuthorizer:
    """Asks whether `User::"ana"` may `Action::"reveal"` a `Field`. A policy that fails to evaluate denies."""

    def __init__(self, policies: str, attributes: Mapping[str, Sequence[str]] | None = None) -> None:
        try:
            import cedarpy
        except ImportError:
            raise SetupError(
                "missing_extra", "Cedar needs an extra: pip install 'underprompt[cedar]'."
            ) from None
        self._cedar: Any = cedarpy
        self.attributes = attributes or {}
        try:
            self._policies = self._cedar.PolicySet.from_str(policies.removeprefix("\ufeff"))
        except ValueError as error:
            cause = " ".join(str(error).split())
            raise SetupError(
                "invalid_authorizer", f"The Cedar policies don't parse: {cause}. Correct them."
            ) from None

    def allows(self, asking: Asking, resources: Sequence[Resource]) -> list[bool]:
        person = asking.principal
        user = {"type": "User", "id": person.user}
        facts = {"user": person.user, "tenant": person.tenant, "attributes": person.attributes}
        roles = [{"type": "Role", "id": role} for role in person.roles]
        entities = [{"uid": user, "attrs": _value(facts), "parents": roles}]
        context = _value(
            {
                "purpose": asking.purpose,
                "action": asking.action,
                "break_glass": asking.break_glass,
                "now": datetime.now(UTC),
                "request": asking.context,
            }
        )
        action = {"type": "Action", "id": asking.operation}
        requests: list[dict[str, Any]] = []
        for position, each in enumerate(resources):
            uid = {"type": "Field", "id": str(position)}
            facts = {"entity": each.entity, "field": each.field, "kind": each.kind or "", "key": each.key}
            entities.append({"uid": uid, "attrs": _value({**facts, "record": each.record}), "parents": []})
            requests.append({"principal": user, "action": action, "resource": uid, "context": context})
        results = self._cedar.is_authorized_batch(requests, self._policies, entities)
        # Cedar skips a policy that fails, which would turn a broken `forbid` into a permit.
        return [result.allowed and not result.diagnostics.errors for result in results]


def _value(value: object) -> Any:
    """As Cedar's JSON, which has no null: an empty attribute is left out, so test it with `has`."""
    match value:
        case bool() | int() | str():
            return value
        case Mapping():
            # Cedar reads `__entity` and `__extn` as more than data.
            items = cast(Mapping[object, object], value).items()
            return {
                str(k): _value(item) for k, item in items if item is not None and not str(k).startswith("__")
            }
        case list() | tuple() | set() | frozenset():
            return [_value(item) for item in cast(Sequence[object], value) if item is not None]
        case datetime():
            moment = value.astimezone(UTC) if value.tzinfo else value
            return _extension("datetime", f"{moment.replace(tzinfo=None).isoformat(timespec='seconds')}Z")
        case date():
            return _extension("datetime", value.isoformat())
        case Decimal() | float():
            return _extension("decimal", f"{value:.4f}")
        case _:
            return str(value)


def _extension(name: str, text: str) -> dict[str, Any]:
    return {"__extn": {"fn": name, "arg": text}}
