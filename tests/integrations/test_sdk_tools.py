"""Tool definitions meet each provider's strict rules, and the tools take what a model writes under them."""

from datetime import date
from typing import Annotated, Literal

import pytest
from jsonschema import validate
from openai.lib._pydantic import _ensure_strict_json_schema
from pydantic import BaseModel

from tests.fixtures import ANA
from underprompt import Draft, Principal, Token
from underprompt.integrations.sdks import anthropic_tools, chat_tools, responses_tools

KEYWORDS = {"type", "description", "enum", "properties", "required", "additionalProperties", "items", "anyOf"}
IN_TWO = Principal("ana", tenants={"1": ["member"], "2": ["member"]})


class Slot(BaseModel):
    day: date
    hours: int = 2


def book(slot: Slot, urgency: Literal["low", "high"] = "low", size: int | str | None = None):
    """Books a visit."""


def write(to: Annotated[str, Token("email")], body: Annotated[str, Draft(recipient="to")]):
    """Sends a mail."""


@pytest.fixture(scope="module")
def gate(hosted_business):
    gate = hosted_business.new_gate()
    gate.action(book)
    for number in range(14):
        write.__name__ = f"write_{number}"
        gate.action(write)
    return gate


@pytest.fixture(params=[ANA, IN_TWO], ids=["one tenant", "two tenants"])
def session(gate, request):
    with gate.session(request.param) as opened:
        yield opened


def nodes(schema):
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), schema.get("items")]
    return [schema, *(node for child in children if child for node in nodes(child))]


def check_common_rules(schema):
    assert schema["type"] == "object"
    for node in nodes(schema):
        assert node.keys() <= KEYWORDS and ("type" in node) != ("anyOf" in node)
        assert node.get("type") != "object" or node["additionalProperties"] is False
        assert node.get("type") != "array" or "items" in node


def test_openai_tools_are_closed_and_require_every_key(session):
    functions = [tool["function"] for tool in chat_tools(session)]
    assert responses_tools(session) == [{"type": "function", **function} for function in functions]
    assert [function["name"] for function in functions] == [tool["name"] for tool in session.tools]
    for function, again in zip(functions, chat_tools(session), strict=True):
        schema = again["function"]["parameters"]
        check_common_rules(schema)
        assert function["strict"]
        assert function["parameters"] == _ensure_strict_json_schema(schema, path=(), root=schema)


def test_anthropic_tools_stay_within_the_caps(session):
    tools = anthropic_tools(session)
    strict = [tool for tool in tools if tool.get("strict")]
    every = [node for tool in strict for node in nodes(tool["input_schema"])]
    assert len(tools) == len(session.tools) > 20 >= len(strict)
    assert [tool["name"] for tool in strict[:10]] == [tool["name"] for tool in session.tools[:10]]
    assert (
        sum(name not in node.get("required", ()) for node in every for name in node.get("properties", ()))
        <= 24
    )
    assert sum("anyOf" in node for node in every) <= 16
    for tool in tools:
        check_common_rules(tool["input_schema"])


def completed(value, schema):
    """As a strict model writes it: null, or an empty list, for each required key that it has no use for."""
    schema = schema.get("anyOf", [schema])[0]
    if isinstance(value, list):
        return [completed(item, schema["items"]) for item in value]
    if not isinstance(value, dict):
        return value
    children = schema["properties"]
    unused = {
        name: [] if children[name].get("type") == "array" else None for name in schema.get("required", ())
    }
    return unused | {name: completed(item, children[name]) for name, item in value.items()}


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_the_tools_accept_arguments_written_under_the_schemas(session, provider):
    if provider == "openai":
        schemas = {tool["name"]: tool["parameters"] for tool in responses_tools(session)}
    else:
        schemas = {tool["name"]: tool["input_schema"] for tool in anthropic_tools(session)}

    def call(name, **arguments):
        tenant = {"tenant": "1"} if "tenant" in schemas[name]["properties"] else {}
        arguments = completed(arguments | tenant, schemas[name])
        validate(arguments, schemas[name])
        result = session.call(name, arguments)
        assert "error" not in result, (name, result)
        return result

    row = call("query", entity="contact", order_by=[{"field": "city"}])["rows"][0]
    call(
        "query",
        entity="invoice",
        where=[{"field": "status", "op": "not_empty"}],
        group_by=[{"field": "status"}],
        measures=[{"fn": "count"}],
        having=[{"field": "count", "op": "gt", "values": [0]}],
    )
    call("describe")
    call("read", ref=row["ref"])
    call("search", text="invoice")
    call("remember", text="Likes short answers.")
    call("memories")
    call("recall", text="answers")
    call("show", parts=[{"type": "card", "refs": [row["ref"]]}])
    call("write_0", to=row["email"], body=[{"type": "text", "text": "Hello"}])
    call("book", slot={"day": "2027-03-01"})
    for approval in session.approvals():
        session.decline(approval.id)
