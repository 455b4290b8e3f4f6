"""Privacy settings: editing with a live preview, reviewing and saving, and comparing versions."""

from typing import Any

from starlette.responses import Response

from underprompt.console.settings_form import GROUPS, BadRule, RuleRow, SettingsForm
from underprompt.console.stand_ins import StandIns
from underprompt.console.visit import Visit
from underprompt.core.errors import Refusal
from underprompt.gate.policy.edits import Version, in_catalog, joined, versions
from underprompt.gate.policy.preview import preview
from underprompt.gate.policy.saving import save_policy
from underprompt.policy.changes import changes
from underprompt.policy.review import remarks
from underprompt.policy.rulebook import Match, Rulebook, RuledField
from underprompt.policy.rules import Policy
from underprompt.policy.treatment import DEFAULTS


class _History:
    def __init__(self, visit: Visit) -> None:
        visit.require("edit_policy", "policy")
        self._visit = visit
        self.versions = versions(visit.request)
        self.current = next(iter(self.versions.values()))

    def named(self, field: str, default: Version | None = None) -> Version:
        number = self._visit.number(field)
        if version := default if number is None else self.versions.get(number):
            return version
        raise Refusal("not_found", "There is no such version of the settings.")

    def policy(self, version: Version) -> Policy:
        return in_catalog(self._visit.site.gate.catalog, version.policy)


def edit(visit: Visit) -> Response:
    """A POST comes back to a draft, as from the review."""
    history = _History(visit)
    base = history.named("base", history.current)
    saved = history.policy(base)
    form = SettingsForm.sent(visit) if visit.http.method == "POST" else SettingsForm.of(saved)
    try:
        draft, fault = form.applied_to(saved), None
    except BadRule as error:
        draft, fault = saved, error
    values = {"form": form, "base": base, "groups": GROUPS, "defaults": DEFAULTS, "blank": RuleRow()}
    return visit.page("settings", 400 if fault else 200, fault=fault, **values, **_live(visit, saved, draft))


def live_preview(visit: Visit) -> Response:
    history = _History(visit)
    saved = history.policy(history.named("base"))
    try:
        draft = SettingsForm.sent(visit).applied_to(saved)
    except BadRule as error:
        return visit.page("settings_live", fault=error)
    return visit.page("settings_live", fault=None, **_live(visit, saved, draft))


def _live(visit: Visit, saved: Policy, draft: Policy) -> dict[str, Any]:
    catalog = visit.site.gate.catalog
    rulebook, entities = Rulebook(catalog, draft), catalog.entities
    sample = visit.given("sample")
    if sample not in entities:
        sample = max(entities, key=lambda name: entities[name].person)
    return {
        "rulebook": rulebook,
        "fields": {name: _decided(rulebook, name) for name in entities},
        "sample": sample,
        "preview": preview(visit.request, rulebook, sample),
        "as_seen": StandIns(visit.screen.locale).html,
        "remarks": remarks(catalog, draft, visit.screen.locale),
        "is_changed": bool(changes(catalog, saved, draft)),
    }


def _decided(rulebook: Rulebook, entity: str) -> list[tuple[RuledField, Match | None]]:
    """Each field, and what hides it."""
    return [
        (
            field,
            next(
                (each for each in rulebook.matches(entity, name) if each.treatment == field.treatment), None
            ),
        )
        for name, field in rulebook.fields(entity).items()
    ]


def review(visit: Visit) -> Response:
    """Shows what would change. It saves only if the person has seen that against the version that is current."""
    history, catalog = _History(visit), visit.site.gate.catalog
    current, base = history.current, history.named("base")
    restored = history.named("restore") if visit.given("restore") else None
    if restored:
        policy = history.policy(restored)
    else:
        try:
            mine = SettingsForm.sent(visit).applied_to(history.policy(base))
        except BadRule:
            return edit(visit)
        policy = joined(history.policy(base), mine, history.policy(current))
    if visit.number("reviewed") == current.number:
        try:
            saved = save_policy(visit.request, policy, based_on=current.number)
            return visit.screen.redirect("/settings", saved=saved.version)
        except Refusal as refusal:
            if refusal.code != "conflict":
                raise
            return review(visit)
    return visit.page(
        "review",
        changes=changes(catalog, current.policy, policy),
        remarks=remarks(catalog, policy, visit.screen.locale),
        current=current,
        base=base,
        restored=restored,
    )


def compare(visit: Visit) -> Response:
    history = _History(visit)
    after = history.named("to", history.current)
    before = history.named("from", history.versions.get(after.number - 1, after))
    found = changes(visit.site.gate.catalog, before.policy, after.policy)
    listed = list(history.versions.values())
    return visit.page("versions", changes=found, versions=listed, before=before, after=after)
