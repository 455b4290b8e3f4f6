"""Checking a policy against the catalog before it is saved, and writing it as TOML."""

from typing import Any

import tomlkit

from underprompt.core.errors import SetupError
from underprompt.policy.catalog import Catalog, FieldType
from underprompt.policy.documents import is_document_path
from underprompt.policy.patterns import parse_pattern, path_of, plain
from underprompt.policy.rulebook import Match, Rulebook
from underprompt.policy.rules import Policy, Rule


def check_exclusions(catalog: Catalog, exclude: tuple[str, ...]) -> None:
    """A misspelt name would leave an entity visible that its owner believes hidden."""
    known = set(map(plain, catalog.entities))
    for position, name in enumerate(exclude):
        if plain(name) not in known:
            raise SetupError(
                "invalid_policy",
                f"exclude.{position} is no entity. Use one of: {', '.join(catalog.entities)}.",
            )


def remarks(catalog: Catalog, policy: Policy) -> list[str]:
    """A line for each rule that matches nothing, or that stricter ones shadow wherever it matches."""
    rulebook = Rulebook(catalog, policy)
    targets: list[list[Match]] = []
    for name, entity in catalog.entities.items():
        targets += (rulebook.matches(name, field) for field in entity.fields)
        targets += (rulebook.relation_matches(name, relation) for relation in entity.relations)
    winners: dict[Rule, list[Match]] = {}
    for matches in filter(None, targets):
        winner = max(matches, key=lambda match: match.treatment.strictness)
        for rule in filter(None, (match.rule for match in matches)):
            winners.setdefault(rule, []).append(winner)
    return list(filter(None, (_remark(catalog, rule, winners.get(rule, [])) for rule in policy.rules)))


def _remark(catalog: Catalog, rule: Rule, winners: list[Match]) -> str | None:
    if not winners:
        if parse_pattern(rule.pattern).kind:
            return f'The rule "{rule.pattern}" matches no field. It still applies to values found in text.'
        if is_document_path(rule.pattern):
            return None
        if _is_inside_json(catalog, rule.pattern):
            return f'The rule "{rule.pattern}" matches no listed field. It still applies to keys inside JSON.'
        return f'The rule "{rule.pattern}" matches nothing. Check its spelling.'
    if all(winner.treatment.strictness > rule.treatment.strictness for winner in winners):
        winner = winners[0]
        by = f'"{winner.rule.pattern}"' if winner.rule else "a default (see disable_defaults)"
        return (
            f'The rule "{rule.pattern}" is shadowed by {by}, which is stricter: {winner.treatment.strategy}.'
        )
    return None


def _is_inside_json(catalog: Catalog, pattern: str) -> bool:
    start = tuple(plain(pattern).split(".")[:2])
    return any(
        spec.type is FieldType.JSON and path_of(name, field) == start
        for name, entity in catalog.entities.items()
        for field, spec in entity.fields.items()
    )


def as_data(policy: Policy) -> dict[str, Any]:
    return policy.model_dump(mode="json", exclude_defaults=True)


def as_toml(policy: Policy) -> str:
    always: dict[str, Any] = {"exclude": [], "disable_defaults": []}
    return tomlkit.dumps(always | as_data(policy))  # pyright: ignore[reportUnknownMemberType]
