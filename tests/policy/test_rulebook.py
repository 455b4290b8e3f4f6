import contextlib
import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.catalogs import SHOP, rule, rulebook
from underprompt import Kind
from underprompt.policy.catalog import Catalog
from underprompt.policy.patterns import Pattern, path_of
from underprompt.policy.review import remarks
from underprompt.policy.rules import Policy, Tightening
from underprompt.policy.treatment import DROP, LAST_FOUR, PSEUDONYMIZE, REDACT, Strategy, Treatment


def treatment(field, *rules, **policy):
    entity, _, name = field.partition(".")
    return rulebook(*rules, **policy).fields(entity)[name].treatment


@pytest.mark.parametrize(
    ("field", "expected"),
    [("name", PSEUDONYMIZE), ("iban", LAST_FOUR), ("born_on", REDACT), ("pin", DROP), ("city", None)],
)
def test_each_kind_has_its_default(field, expected):
    assert treatment(f"customer.{field}") == expected


@pytest.mark.parametrize(
    "pattern",
    [
        *(
            "kind:phone",
            "customer.mobile_phone",
            "Customer.MobilePhone",
            "customer.mobile-phone",
            "*.mobile_phone",
        ),
        *("customer.*phone*", "mobile_phone", "*phone", "customer", "customer.*", "*"),
    ],
)
def test_patterns_that_name_a_field(pattern):
    assert treatment("customer.mobile_phone", rule(pattern, "redact")) == REDACT


@pytest.mark.parametrize(
    "pattern", ["kind:email", "invoice.mobile_phone", "mobile", "customer.phone", "cust?mer"]
)
def test_patterns_that_do_not(pattern):
    assert treatment("customer.mobile_phone", rule(pattern, "redact")) == PSEUDONYMIZE


def test_a_star_crosses_dots_and_a_rule_on_an_object_covers_its_paths():
    assert treatment("customer.profile.alias", rule("customer.*as", "drop")) == DROP
    assert treatment("customer.profile.alias", rule("customer.profile", "redact")) == REDACT


def test_the_strictest_match_wins_in_any_order():
    rules = [rule("city", "mask_partial", keep=4), rule("*.city", "mask_partial", keep=2)]
    assert treatment("customer.city", *rules) == Treatment(Strategy.MASK_PARTIAL, 2)
    for stricter, expected in (("pseudonymize", PSEUDONYMIZE), ("redact", REDACT), ("drop", DROP)):
        rules.append(rule("customer.city", stricter))
        assert treatment("customer.city", *rules) == treatment("customer.city", *reversed(rules)) == expected


def test_a_looser_rule_needs_the_default_disabled():
    partial = rule("kind:phone", "mask_partial")
    assert treatment("customer.mobile_phone", partial) == PSEUDONYMIZE
    assert treatment("customer.mobile_phone", partial, disable_defaults=["phone"]) == LAST_FOUR
    assert treatment("customer.mobile_phone", disable_defaults=["phone"]) is None


def test_secrets_cannot_be_let_through():
    with pytest.raises(ValueError, match="always dropped"):
        Policy.model_validate({"disable_defaults": ["secret"]})


def test_a_computed_field_inherits_the_strictest_rule_of_what_it_uses():
    assert treatment("customer.domain") == PSEUDONYMIZE
    assert treatment("customer.domain", rule("customer.email", "drop")) == DROP


def test_a_detected_value_gets_the_strictest_treatment_of_its_kind():
    assert rulebook(rule("customer.profile.alias", "redact")).for_kind(Kind.NAME) == REDACT
    assert rulebook().for_kind(Kind.PASSPORT) == LAST_FOUR
    assert rulebook(rule("kind:passport", "redact")).for_kind(Kind.PASSPORT) == REDACT


def test_excluding_an_entity_or_redacting_a_foreign_key_cuts_the_relation():
    assert "customer" in rulebook().relations("invoice")
    assert not rulebook(exclude=["Customer"]).relations("invoice")
    assert not rulebook(rule("invoice.customer_id", "redact")).relations("invoice")


RULES = st.lists(
    st.builds(
        rule, st.sampled_from(["*", "city", "kind:iban", "customer.*", "*.total"]), st.sampled_from(Strategy)
    ),
    max_size=4,
)


@given(RULES, RULES)
def test_a_conversation_can_only_tighten(tenants, added):
    before = rulebook(*tenants)
    after = type(before)(
        before.catalog, Tightening.model_validate({"rules": added}).applied_to(before.policy)
    )
    for entity in before.catalog.entities:
        for name, field in before.fields(entity).items():
            if field.treatment:
                assert after.fields(entity)[name].treatment.strictness >= field.treatment.strictness


@given(st.text(alphabet="*.[]?!-_:kindphoe\\ \n", max_size=250))
def test_any_pattern_parses_or_is_refused(text):
    with contextlib.suppress(ValueError):
        assert Pattern(text).matches(path_of("customer", "phone" * 40), Kind.PHONE) in (True, False)


NAMES = st.text(alphabet="ab[]?!\\", min_size=1, max_size=3).filter(lambda name: "[]" not in name)


@settings(max_examples=400)
@given(st.data(), st.lists(NAMES, min_size=1, max_size=4))
def test_a_pattern_matches_what_the_manual_says(data, path):
    """Patterns are cut from the path itself, so that many match and the rest nearly do."""
    whole = ".".join(path)
    piece = st.builds(lambda start, size: whole[start : start + size], *[st.integers(0, len(whole))] * 2)
    text = "*".join(data.draw(st.lists(piece, min_size=1, max_size=3)))
    assume("" not in text.split("."))
    named = [".".join(path[: end + 1]) for end in range(len(path))] + ([] if "." in text else path)
    expression = ".*".join(map(re.escape, text.split("*")))
    assert Pattern(text).matches(path) == any(re.fullmatch(expression, each) for each in named)


def test_saving_remarks_on_rules_that_do_nothing():
    rules = [
        rule("customer.ctiy", "drop"),
        rule("email", "mask_partial"),
        rule("city", "redact"),
        rule("*.city", "drop"),
    ]
    nothing, by_default, by_rule = remarks(
        Catalog.model_validate(SHOP), Policy.model_validate({"rules": rules})
    )
    assert '"customer.ctiy" matches nothing' in nothing
    assert '"email" is shadowed by a default' in by_default
    assert '"city" is shadowed by "*.city"' in by_rule
