"""The privacy settings as a form: what it holds, and the policy that it stands for."""

from typing import NamedTuple, Self

from pydantic import ValidationError

from underprompt.console.visit import Visit
from underprompt.core.kinds import Kind
from underprompt.policy.review import as_data
from underprompt.policy.rules import Policy
from underprompt.policy.treatment import DEFAULT_KEEP, DEFAULTS

# Secrets can't be switched off, and the last kind is no group of fields.
GROUPS = [kind for kind in DEFAULTS if kind not in (Kind.SECRET, Kind.VALUE)]


class RuleRow(NamedTuple):
    """As it was typed, so that a mistake can be shown again with nothing lost."""

    pattern: str = ""
    strategy: str = "redact"
    keep: str = str(DEFAULT_KEEP)
    is_on: bool = True


class BadRule(Exception):
    """`part` is the rule's field that is wrong, or "rules" if there are too many. The page has the words."""

    def __init__(self, part: str, pattern: str = "") -> None:
        self.part, self.pattern = part, pattern


class SettingsForm(NamedTuple):
    excluded: list[str]
    disabled: list[Kind]
    rules: list[RuleRow]

    @classmethod
    def of(cls, policy: Policy) -> Self:
        rules = [RuleRow(rule.pattern, rule.strategy, str(rule.keep)) for rule in policy.rules]
        return cls(list(policy.exclude), list(policy.disable_defaults), rules)

    @classmethod
    def sent(cls, visit: Visit) -> Self:
        entities, groups, on = (set(visit.all_given(name)) for name in ("entity", "group", "rule"))
        rows = zip(*map(visit.all_given, ("pattern", "strategy", "keep")), strict=False)
        return cls(
            [name for name in visit.site.gate.catalog.entities if name not in entities],
            [kind for kind in GROUPS if kind not in groups],
            [
                RuleRow(pattern, strategy, keep, str(at) in on)
                for at, (pattern, strategy, keep) in enumerate(rows)
                if pattern.strip()
            ],
        )

    def applied_to(self, base: Policy) -> Policy:
        """Whatever the page doesn't edit stays as it is."""
        rules = [
            {"pattern": pattern.strip(), "strategy": strategy, "keep": _whole(keep)}
            for pattern, strategy, keep, is_on in self.rules
            if is_on
        ]
        disabled = [*self.disabled, *(kind for kind in base.disable_defaults if kind not in GROUPS)]
        edited = {"exclude": self.excluded, "disable_defaults": disabled, "rules": rules}
        try:
            return Policy.model_validate(as_data(base) | edited)
        except ValidationError as error:
            match error.errors()[0]["loc"]:
                case "rules", int(at), str(part):
                    raise BadRule(part, str(rules[at]["pattern"])) from None
                case _:
                    raise BadRule("rules") from None


def _whole(text: str) -> int | str:
    return int(text) if text.isdecimal() and len(text) < 10 else text or DEFAULT_KEEP
