"""What differs for the assistant between two policies, and which of it shows more."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from underprompt.core.kinds import Kind
from underprompt.policy.catalog import Catalog
from underprompt.policy.patterns import plain
from underprompt.policy.rulebook import Rulebook
from underprompt.policy.rules import Grant, Policy
from underprompt.policy.treatment import DROP, Treatment, strictest

Subject = Literal[
    "entity", "field", "relation", "text", "default", "rule", "pattern", "allow", "grant", "stable"
]


class Change(NamedTuple):
    subject: Subject
    name: str
    shows_more: bool
    # For a field, a kind in text, or a rule. None is visible, or no rule.
    before: Treatment | None = None
    after: Treatment | None = None


def changes(catalog: Catalog, before: Policy, after: Policy) -> list[Change]:
    """The effects first. The settings follow, since they also reach JSON keys and documents that no catalog lists."""
    return [*_effects(Rulebook(catalog, before), Rulebook(catalog, after)), *_settings(before, after)]


def _treated(
    subject: Subject, name: str, before: Treatment | None, after: Treatment | None
) -> Iterator[Change]:
    if before != after:
        yield Change(subject, name, strictest((before, after)) == before, before, after)


def _listed(subject: Subject, looser: set[str], stricter: set[str]) -> Iterator[Change]:
    yield from (Change(subject, name, name in looser) for name in sorted(looser ^ stricter))


def _effects(before: Rulebook, after: Rulebook) -> Iterator[Change]:
    yield from _listed("entity", set(before.excluded), set(after.excluded))
    for entity in before.catalog.entities:
        if entity in after.excluded:
            continue
        was_excluded = entity in before.excluded
        for name, field in after.fields(entity).items():
            earlier = DROP if was_excluded else before.fields(entity)[name].treatment
            if not field.is_ref_only:
                yield from _treated("field", f"{entity}.{name}", earlier, field.treatment)
        if not was_excluded:
            now, then = ({f"{entity}.{name}" for name in each.relations(entity)} for each in (after, before))
            yield from _listed("relation", now, then)
    for kind in Kind:
        yield from _treated("text", kind, before.for_kind(kind), after.for_kind(kind))


def _settings(before: Policy, after: Policy) -> Iterator[Change]:
    yield from _listed("default", set(after.disable_defaults), set(before.disable_defaults))
    then, now = _by_pattern(before), _by_pattern(after)
    for pattern, name in {
        plain(rule.pattern): rule.pattern for rule in (*before.rules, *after.rules)
    }.items():
        yield from _treated("rule", name, then.get(pattern), now.get(pattern))
    yield from _listed("pattern", set(before.patterns), set(after.patterns))
    yield from _listed("allow", set(after.allow), set(before.allow))
    yield from _listed("grant", set(map(_spelt, after.grants)), set(map(_spelt, before.grants)))
    if before.stable_pseudonyms != after.stable_pseudonyms:
        yield Change("stable", "", after.stable_pseudonyms)


def _by_pattern(policy: Policy) -> dict[str, Treatment | None]:
    found: dict[str, Treatment | None] = {}
    for rule in policy.rules:
        found[plain(rule.pattern)] = strictest((found.get(plain(rule.pattern)), rule.treatment))
    return found


def _spelt(grant: Grant) -> str:
    review = "" if grant.review else ", review = false"
    return f"{', '.join(grant.fields)} → {grant.processor} ({grant.purpose}{review})"
