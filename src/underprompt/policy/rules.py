"""A tenant's policy: what it wrote, before it meets a catalog."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator
from pydantic import Field as Setting

from underprompt.core.kinds import Kind
from underprompt.core.validation import Closed
from underprompt.policy.patterns import kind_named, parse_pattern
from underprompt.policy.treatment import DEFAULT_KEEP, Strategy, Treatment

MAX_RULES = 1_000


def _parsed(pattern: str) -> str:
    parse_pattern(pattern)
    return pattern


def _optional_default(name: object) -> Kind:
    kind = kind_named(str(name))
    if kind is Kind.SECRET:
        raise ValueError("secrets are always dropped; remove it from the list")
    return kind


PatternText = Annotated[str, AfterValidator(_parsed)]


class Rule(Closed):
    pattern: PatternText
    strategy: Strategy
    keep: int = Setting(default=DEFAULT_KEEP, ge=0, le=64, strict=True)

    @property
    def treatment(self) -> Treatment:
        return Treatment(self.strategy, self.keep if self.strategy is Strategy.MASK_PARTIAL else 0)


class Grant(Closed):
    """Lets one model processor see the real value of some fields, for one purpose."""

    purpose: str
    fields: tuple[PatternText, ...] = Setting(min_length=1, max_length=MAX_RULES)
    processor: str
    review: bool = True


class Policy(Closed):
    exclude: tuple[str, ...] = Setting(default=(), max_length=MAX_RULES)
    disable_defaults: tuple[Annotated[Kind, BeforeValidator(_optional_default)], ...] = ()
    # One pseudonym for a value across the tenant's conversations, which lets a provider link them.
    stable_pseudonyms: bool = False
    # Regular expressions for more values to hide in text, and texts that detectors leave alone.
    patterns: tuple[str, ...] = Setting(default=(), max_length=100)
    allow: tuple[str, ...] = Setting(default=(), max_length=10_000)
    rules: tuple[Rule, ...] = Setting(default=(), max_length=MAX_RULES)
    grants: tuple[Grant, ...] = Setting(default=(), max_length=100)


class Tightening(Closed):
    """What a conversation adds. The strictest match wins, so it can't loosen anything."""

    exclude: tuple[str, ...] = Setting(default=(), max_length=MAX_RULES)
    rules: tuple[Rule, ...] = Setting(default=(), max_length=MAX_RULES)

    def applied_to(self, policy: Policy) -> Policy:
        return policy.model_copy(
            update={"exclude": policy.exclude + self.exclude, "rules": policy.rules + self.rules}
        )
