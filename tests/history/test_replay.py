"""A rendered answer, replayed in a request that has no note of it."""

from dataclasses import replace

import pytest

from tests.fixtures import OWNER
from tests.history.chats import set_policy


def replayed(gate, entity, field, locale="en"):
    person = replace(OWNER, locale=locale)
    with gate.session(person) as session:
        ref = session.call("query", {"entity": entity, "limit": 1})["rows"][0]["ref"]
        parts = [{"type": "text", "text": "It is "}, {"type": "value", "refs": [ref], "fields": [field]}]
        shown = session.reveal({"parts": parts}).text
    return shown, gate.session(person).mask_turns([("assistant", shown)])[0]


@pytest.mark.parametrize("locale", ["en", "en-GB", "es", "de"])
def test_a_birth_date_is_known_as_it_is_shown(shared_business, locale):
    shown, masked = replayed(shared_business.gate, "contact", "birth_date", locale)
    assert "1956" in shown and not any(map(str.isdigit, masked))


def test_a_birth_date_is_known_as_people_write_it(session):
    for date in ("11 August 1956", "August 11th, 1956", "11 de agosto de 1956", "11/8/1956", "11-AUG-1956"):
        assert session.mask(f"Flowers for {date}.") == "Flowers for [birth date]."
    assert session.mask("Flowers for 8 November 1956.") == "Flowers for 8 November 1956."


def test_figures_go_only_where_a_rule_hides_some(business):
    shown, masked = replayed(business.gate, "invoice", "total")
    assert masked == shown
    set_policy(business, rules=[{"pattern": "invoice.total", "strategy": "redact"}])
    assert replayed(business.gate, "invoice", "total") == (shown, "It is €[hidden]")
