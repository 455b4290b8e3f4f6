"""A value planted anywhere in a body is masked or refused."""

import json
from collections import Counter
from random import Random

import httpx2
import pytest

from tests.fixtures import ANA
from tests.integrations.conformance import HIDDEN
from tests.integrations.sdk_bodies import BODIES
from underprompt.core.errors import Refusal
from underprompt.integrations.sdks.outgoing import Outgoing

PLANTS = [
    "María López",
    "maria.lopez@example.com",
    "+34 655 501 011",
    "655501011",
    "maria_lopez",
    "ruben-castano",
]
PROSE = {"text", "content", "description", "arguments", "output", "instructions", "user", "user_id", "topic"}


def sent(session, path, body):
    outgoing = Outgoing(httpx2.Request("POST", f"http://127.0.0.1{path}", json=body), ())
    return json.loads(outgoing.masked(session.mask_turns(outgoing.turns)).content)


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


def outcome(session, path, body):
    try:
        output, result = json.dumps(sent(session, path, body), ensure_ascii=False), "masked"
    except Refusal as refusal:
        output, result = f"{refusal} {refusal.__context__}", "refused"
    assert not HIDDEN.search(output), body
    return result


def copy_of(path):
    return json.loads(json.dumps(BODIES[path]))


@pytest.mark.parametrize("path", BODIES)
def test_a_body_with_nothing_to_hide_is_sent_as_it_is(session, path):
    assert sent(session, path, BODIES[path]) == BODIES[path]


@pytest.mark.parametrize("path", BODIES)
def test_a_value_in_place_of_each_value_is_masked_or_refused(session, path):
    body, outcomes = copy_of(path), Counter()
    for holder, key in list(places(body)):
        before, holder[key] = holder[key], "María López"
        result = outcome(session, path, body)
        holder[key] = before
        outcomes[result] += 1
        if key in PROSE and isinstance(before, str):
            assert result == "masked", key
    assert outcomes["masked"] and outcomes["refused"]


@pytest.mark.parametrize("path", BODIES)
def test_a_value_in_any_form_and_place_is_masked_or_refused(session, path):
    random, outcomes = Random(path), Counter()
    keys = sorted({key for body in BODIES.values() for _, key in places(body) if isinstance(key, str)})
    for _ in range(500):
        body, plant = copy_of(path), random.choice(PLANTS)
        forms = [
            plant,
            plant,
            f"Ask {plant}.",
            655501011,
            [plant],
            {plant: None},
            {random.choice(keys): plant},
        ]
        value = random.choice([*forms, json.dumps({"note": plant}, ensure_ascii=False)])
        holder, key = random.choice(list(places(body)))
        if isinstance(holder, dict) and random.random() < 0.4:
            key, value = random.choice([(plant, holder[key]), (plant, None), (random.choice(keys), value)])
        holder[key] = value
        outcomes[outcome(session, path, body)] += 1
    assert min(outcomes["masked"], outcomes["refused"]) > 50


def test_ordinary_ids_and_models_are_never_refused(session):
    random = Random(7)
    letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

    def run(length, alphabet=letters):
        return "".join(random.choices(alphabet, k=length))

    for _ in range(300):
        hexes = [run(length, "0123456789abcdef") for length in (8, 4, 4, 4, 12)]
        ids = [
            f"call_{run(24)}",
            f"toolu_01{run(22)}",
            f"call_{run(8)}",
            run(9),
            f"call_{run(9, '0123456789')}",
            f"call_00_{run(24)}",
        ]
        ids += [
            "-".join(hexes),
            f"call_0_{'-'.join(hexes)}",
            f"chatcmpl-tool-{''.join(hexes)}",
            f"call_{hexes[0]}",
        ]
        messages = [{"role": "tool", "tool_call_id": each, "content": "Done"} for each in ids]
        model = random.choice(["gemma3:27b", "Qwen/Qwen3-32B", "mistral-large-latest", "gpt-4o-2024-08-06"])
        body = {"model": model, "messages": messages}
        assert sent(session, "/v1/chat/completions", body) == body


def test_a_customers_everyday_name_does_not_change_a_schema(business):
    business.sql("UPDATE contact SET first_name = 'Max', last_name = 'Price' WHERE id = 1 RETURNING id")
    business.sql("UPDATE contact SET first_name = 'Bill', last_name = 'Green' WHERE id = 2 RETURNING id")
    properties = {
        "max": {"$ref": "#/$defs/Price", "title": "Max"},
        "max_price": {"title": "Max Price", "maximum": 9_999_999_999},
        "maxPrice": {"enum": ["Red", "Green"], "default": "Green"},
    }
    schema = {"properties": properties, "required": ["max"], "$defs": {"Price": {}, "BillSummary": {}}}
    schema["title"] = "Bill"
    body = {"model": "gpt-5", "response_format": {"json_schema": {"name": "Price", "schema": schema}}}
    with business.gate.session(ANA) as session:
        assert session.mask_turns([("system", "Price")]) != ["Price"]
        assert sent(session, "/v1/chat/completions", body) == body
        properties["maxPrice"]["enum"] = ["Bill", "Green", "Lopez"]
        masked = sent(session, "/v1/chat/completions", body)["response_format"]["json_schema"]["schema"]
        assert [word[:5] for word in masked["properties"]["maxPrice"]["enum"]] == ["name_"] * 3
        for name in ("bill_green", "emailBillGreen", "RubenCastano", "max_lopez"):
            schema["properties"] = {name: {}}
            with pytest.raises(Refusal, match="hidden value"):
                sent(session, "/v1/chat/completions", body)


def test_a_schemas_texts_are_masked_together_as_each_is_alone(session):
    texts = [
        "Ask María López.",
        "",
        "Ring +34 655 501 011",
        session.instructions,
        "A parcel.",
        "Ask María López.",
    ]
    together = session.mask_turns([("system", text) for text in texts])
    assert (
        together == [text if text == session.instructions else session.mask(text) for text in texts] != texts
    )


def test_results_that_name_their_tool_stay_beside_the_calls_that_they_may_echo():
    call = {"id": "call_1", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    result = {"role": "tool", "tool_call_id": "call_1", "name": "find", "content": "Done"}
    body = {"messages": [{"role": "assistant", "tool_calls": [call]}, result, result]}
    outgoing = Outgoing(httpx2.Request("POST", "http://127.0.0.1/v1/chat/completions", json=body), ())
    assert [role for role, _ in outgoing.turns] == ["assistant", "assistant", "tool", "tool"]
