"""Checking a policy against the catalog before it is saved, and writing it as TOML."""

from typing import Any

import tomlkit

from underprompt.core.errors import SetupError
from underprompt.core.messages import is_spanish
from underprompt.policy.catalog import Catalog, FieldType
from underprompt.policy.documents import is_document_path
from underprompt.policy.patterns import parse_pattern, path_of, plain
from underprompt.policy.rulebook import Match, Rulebook
from underprompt.policy.rules import Policy, Rule

# What follows "The rule …", in English and in Spanish.
_REMARKS = {
    "only_text": (
        "matches no field. It still applies to values found in text.",
        "no coincide con ningún campo. Aun así se aplica a los valores que se detecten en textos.",
    ),
    "only_json": (
        "matches no listed field. It still applies to keys inside JSON.",
        "no coincide con ningún campo de la lista. Aun así se aplica a las claves dentro de un JSON.",
    ),
    "nothing": ("matches nothing. Check its spelling.", "no coincide con nada. Revisa cómo está escrita."),
    "under_rule": (
        'is shadowed by "{by}", which is stricter: {strategy}.',
        'no tiene efecto, porque "{by}" es más estricta.',
    ),
    "under_default": (
        "is shadowed by a default (see disable_defaults), which is stricter: {strategy}.",
        "no tiene efecto, porque un grupo de datos personales activado es más estricto.",
    ),
}


def check_exclusions(catalog: Catalog, exclude: tuple[str, ...]) -> None:
    """A misspelt name would leave an entity visible that its owner believes hidden."""
    known = set(map(plain, catalog.entities))
    for position, name in enumerate(exclude):
        if plain(name) not in known:
            raise SetupError(
                "invalid_policy",
                f"exclude.{position} is no entity. Use one of: {', '.join(catalog.entities)}.",
            )


def remarks(catalog: Catalog, policy: Policy, locale: str = "en") -> list[str]:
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
    found = (_remark(catalog, rule, winners.get(rule, []), is_spanish(locale)) for rule in policy.rules)
    return list(filter(None, found))


def _remark(catalog: Catalog, rule: Rule, winners: list[Match], spanish: bool) -> str | None:
    def said(key: str, **values: object) -> str:
        rest = _REMARKS[key][spanish].format(**values)
        return f'{"La regla" if spanish else "The rule"} "{rule.pattern}" {rest}'

    if not winners:
        if parse_pattern(rule.pattern).kind:
            return said("only_text")
        if is_document_path(rule.pattern):
            return None
        return said("only_json" if _is_inside_json(catalog, rule.pattern) else "nothing")
    if all(winner.treatment.strictness > rule.treatment.strictness for winner in winners):
        by, strategy = winners[0].rule, winners[0].treatment.strategy
        return said("under_rule" if by else "under_default", by=by and by.pattern, strategy=strategy)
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
