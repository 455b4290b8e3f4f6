"""No way of showing more goes unlisted, and joining two people's edits loses neither."""

import pytest

from underprompt.gate.policy.edits import joined
from underprompt.policy.changes import changes
from underprompt.policy.rules import Policy

GRANT = {"purpose": "support", "fields": ["contact.email"], "processor": "local"}


def rules(pattern, strategy="redact", keep=4):
    return {"rules": [{"pattern": pattern, "strategy": strategy, "keep": keep}]}


@pytest.mark.parametrize(
    ("stricter", "looser", "name"),
    [
        ({"exclude": ["expense"]}, {}, "expense.amount"),
        ({}, {"disable_defaults": ["email"]}, "contact.email"),
        ({}, {"disable_defaults": ["ip"]}, "ip"),
        (rules("invoice.contact"), {}, "invoice.contact"),
        (rules("contact.profile.salary"), {}, "contact.profile.salary"),
        (rules("city", "mask_partial", 2), rules("city", "mask_partial", 3), "contact.city"),
        ({"patterns": ["REF-1"]}, {}, "REF-1"),
        ({}, {"allow": ["Madrid"]}, "Madrid"),
        ({}, {"grants": [GRANT]}, "contact.email → local (support)"),
        ({}, {"stable_pseudonyms": True}, ""),
    ],
)
def test_each_loosening_is_listed_and_its_reverse_is_not(shared_business, stricter, looser, name):
    catalog, before, after = shared_business.gate.catalog, Policy(**stricter), Policy(**looser)
    assert name in [change.name for change in changes(catalog, before, after) if change.shows_more]
    assert not any(change.shows_more for change in changes(catalog, after, before))


def test_a_join_keeps_what_each_added_and_removed():
    base = Policy(exclude=("expense", "payment"))
    mine = Policy(exclude=("payment", "invoice"), **rules("city"))
    theirs = Policy(exclude=("expense",), allow=("Madrid",), disable_defaults=("ip",))
    both = Policy(exclude=("invoice",), allow=("Madrid",), disable_defaults=("ip",), **rules("city"))
    assert joined(base, mine, theirs) == both
