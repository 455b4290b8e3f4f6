import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.answer.readers import LETTERS, TOKEN, seeded
from underprompt.answer import (
    PLAN_SCHEMA,
    CardPart,
    Plan,
    TablePart,
    TextPart,
    ValuePart,
    parse_plan,
)
from underprompt.core.errors import Refusal

UNUSED = {"text": None, "refs": [], "fields": [], "result": None, "sort": None, "dir": None}


def plan(*parts):
    return {"parts": list(parts)}


def text(words):
    return {"type": "text", "text": words}


def refusal(raw):
    with pytest.raises(Refusal) as caught:
        parse_plan(raw)
    assert caught.value.code == "invalid_plan"
    assert caught.value.__context__ is None
    return caught.value.message


def test_a_strict_mode_reply_parses_in_every_form():
    parts = [text("Top: "), {"type": "value", "refs": [TOKEN]}, {"type": "table", "result": "r", "sort": "n"}]
    strict = plan(*({**UNUSED, **part} for part in parts))
    jsonschema.validate(strict, PLAN_SCHEMA)
    expected = Plan(parts=[TextPart(text="Top: "), ValuePart(refs=[TOKEN]), TablePart(result="r", sort="n")])
    for raw in (plan(*parts), strict, json.dumps(strict), json.dumps(strict).encode(), expected):
        assert parse_plan(raw) == expected
    assert parse_plan(expected.model_dump_json()) == expected


def test_the_schema_keeps_to_what_strict_modes_take():
    def check(schema):
        allowed = {"type", "properties", "required", "additionalProperties", "items", "anyOf", "enum"}
        assert schema.keys() <= allowed | {"description", "title"}
        if "properties" in schema:
            assert schema["required"] == list(schema["properties"])
            assert schema["additionalProperties"] is False
        for child in (*schema.get("properties", {}).values(), *schema.get("anyOf", ()), schema.get("items")):
            if child:
                check(child)

    check(PLAN_SCHEMA)
    check(Plan.model_json_schema())
    assert Plan.model_json_schema()["properties"] == PLAN_SCHEMA["properties"]


@pytest.mark.parametrize(
    ("raw", "repair"),
    [
        ("Sure, Gonçalves!", "not valid JSON"),
        (b"\xff", "not valid JSON"),
        ("[" * 5000, "not valid JSON"),
        ('"\ud800"', "Invalid plan"),
        (None, "one JSON object"),
        ("[]", "one JSON object"),
        (" " * 300_000, "shorten"),
        ({}, "parts: is missing"),
        (plan(), "at least one part"),
        ({"parts": "Gonçalves"}, "must be a list"),
        ({**plan(text("a")), "Gonçalves": 1}, "doesn't belong"),
        (plan({"type": "Gonçalves"}), "parts.0: type must be"),
        (plan({**text("a"), "Gonçalves": None}), "doesn't belong"),
        (plan({**text("a"), "refs": [TOKEN]}), "doesn't belong"),
        (plan(text(5)), "parts.0.text"),
        (plan({"type": "card", "refs": []}), "parts.0.refs: is missing or empty"),
        (plan({"type": "table", "result": "r", "dir": "Gonçalves"}), "'asc' or 'desc'"),
        (plan(*[text("a")] * 201), "over 200 items"),
        (plan(*[text("a" * 15_000)] * 2), "shorten"),
        (plan(*[{"type": "card", "refs": [TOKEN] * 150}] * 2), "show a table"),
        (plan(*[{"type": "table", "result": "r"}] * 11), "tables"),
    ],
    ids=lambda value: str(value)[:30].encode("ascii", "ignore").decode(),
)
def test_a_bad_plan_is_told_its_repair_and_not_its_input(raw, repair):
    message = refusal(raw)
    assert repair in message
    assert "Gonçalves" not in message
    assert LETTERS not in message
    assert "\n" not in message


@pytest.mark.parametrize(
    "pieces",
    [
        [f"Ask {TOKEN}."],
        [TOKEN.upper()],
        [f"x{TOKEN}s"],
        ["\u200b".join(TOKEN)],
        [TOKEN.replace("_", "\\_")],
        [f"customer＿**{LETTERS}**"],
        [TOKEN[:12], "", TOKEN[12:]],
    ],
)
def test_a_token_in_prose_is_refused(pieces):
    assert "holds a token" in refusal(plan(*map(text, pieces)))


keys = st.sampled_from(["parts", "type", *UNUSED, "zzz"])
leaves = st.sampled_from([None, 1, True, "", "zzz", "text", "value", "table", "desc"])
shapes = st.recursive(
    leaves, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner), max_leaves=6
)


@seeded
@given(st.sampled_from(["text", "card", "table"]), st.dictionaries(keys, shapes, max_size=3))
def test_any_json_is_a_plan_or_a_refusal(kind, part):
    try:
        assert parse_plan(plan({"type": kind, **part})).parts
    except Refusal as error:
        assert "zzz" not in error.message


def test_a_plans_repr_holds_no_token():
    assert LETTERS not in repr(Plan(parts=[CardPart(refs=[TOKEN]), TablePart(result=TOKEN)]))


def test_a_framework_may_validate_a_plan_strictly():
    plan = Plan.model_validate_json(
        '{"parts": [{"type": "card", "refs": ["r"], "fields": ["f"]}]}', strict=True
    )
    assert (plan.parts[0].refs, plan.parts[0].fields) == (("r",), ("f",))
