"""A rendered answer, replayed in a request that has no note of it."""

from dataclasses import replace
from zlib import crc32

import pytest

from tests.fixtures import BUSINESS, OWNER, installed
from tests.history.chats import set_policy
from underprompt.gate.history.rendered import Marks
from underprompt.gate.history.texts import digest


def replayed(gate, entity, field, locale="en", conversations=(None, None)):
    person = replace(OWNER, locale=locale)
    with gate.session(person, conversation=conversations[0]) as session:
        ref = session.call("query", {"entity": entity, "limit": 1})["rows"][0]["ref"]
        parts = [{"type": "text", "text": "It is "}, {"type": "value", "refs": [ref], "fields": [field]}]
        shown = session.reveal({"parts": parts}).text
    return shown, gate.session(person, conversation=conversations[1]).mask_turns([("assistant", shown)])[0]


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


# Each column's type, and values that differ in all that a person would read.
HIDDEN = {
    "amount": ("numeric", "731.25", "-1234567.5"),
    "points": ("integer", "7", "-40"),
    "seen_on": ("date", "'2024-03-05'", "'1999-11-23'"),
    "seen_at": ("timestamp", "'2024-03-05 09:10'", "'1999-11-23 22:45:07'"),
    "is_active": ("boolean", "true", "false"),
    "batch": ("uuid", "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'", "'11111111-2222-4333-8444-abcdefabcdef'"),
    "tier": ("varchar(3)", "'A+'", "'AB-'"),
    "extra": ("jsonb", """'{"visits": 90}'""", """'{"visits": true}'"""),
}


@pytest.fixture(scope="module")
def clinic(postgres, tmp_path_factory):
    columns = ", ".join(f"ADD {name} {kind} DEFAULT {value}" for name, (kind, value, _) in HIDDEN.items())
    with installed(
        postgres, tmp_path_factory.mktemp("clinic"), f"{BUSINESS}; ALTER TABLE contact {columns}"
    ) as project:
        yield project


@pytest.mark.parametrize("field", HIDDEN)
def test_a_value_that_a_rule_hides_leaves_no_trace_in_another_conversation(clinic, field):
    pattern = f"contact.{field}{'.visits' * (field == 'extra')}"
    set_policy(clinic, rules=[{"pattern": pattern, "strategy": "redact"}])
    for locale, conversations in [("en", ("one", "two")), ("es", (None, "three")), ("de", ("four", None))]:
        turns = []
        for value in HIDDEN[field][1:]:
            clinic.sql(f"UPDATE contact SET {field} = {value}")
            turns.append(replayed(clinic.gate, "contact", field, locale, conversations))
        (shown, masked), (other_shown, other_masked) = turns
        assert shown != other_shown and masked == other_masked and masked.startswith("It is ")


def test_marks_are_read_as_earlier_versions_stored_them():
    marks = Marks()
    marks.add(
        [
            ["i", 7, digest("itisana"), "the plan"],
            ["b", 3, digest("bea"), None],
            ["cd", [3, 4], [crc32(b"cai"), crc32(b"dora")], None],
        ]
    )
    found = marks.find("It is Ana. Bea, Eva or Dora")
    assert found == [(0, 9, "the plan"), (11, 14, None), (23, 27, None)]
