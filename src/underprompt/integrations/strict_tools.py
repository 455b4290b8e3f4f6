"""A session's tools, as each provider's strict mode takes them."""

from collections.abc import Iterator
from typing import Any

from underprompt.gate.session import Session

Schema = dict[str, Any]

# Anthropic's caps, over all the strict tools of a request.
_MAX_STRICT, _MAX_OPTIONAL, _MAX_UNIONS = 20, 24, 16


def chat_tools(session: Session) -> list[Any]:
    """For OpenAI's Chat Completions."""
    return [{"type": "function", "function": function} for function in _functions(session)]


def responses_tools(session: Session) -> list[Any]:
    """For OpenAI's Responses."""
    return [{"type": "function", **function} for function in _functions(session)]


def anthropic_tools(session: Session) -> list[Any]:
    """For Anthropic's Messages. A tool that would pass a cap isn't marked strict; the gate checks it all the same."""
    tools: list[Schema] = []
    strict = optional = unions = 0
    for tool in session.tools:
        nodes = list(_nodes(tool["parameters"]))
        its_optional = sum(len(node.get("properties", ())) - len(node.get("required", ())) for node in nodes)
        its_unions = sum("anyOf" in node for node in nodes)
        tools.append(
            {"name": tool["name"], "description": tool["description"], "input_schema": tool["parameters"]}
        )
        if (
            strict < _MAX_STRICT
            and optional + its_optional <= _MAX_OPTIONAL
            and unions + its_unions <= _MAX_UNIONS
        ):
            strict, optional, unions = strict + 1, optional + its_optional, unions + its_unions
            tools[-1]["strict"] = True
    return tools


def _functions(session: Session) -> list[Schema]:
    return [
        {**tool, "parameters": _all_required(tool["parameters"]), "strict": True} for tool in session.tools
    ]


def _all_required(schema: Schema) -> Schema:
    """The model writes null for what it would leave out."""
    node = dict(schema)
    if "items" in node:
        node["items"] = _all_required(node["items"])
    if "anyOf" in node:
        node["anyOf"] = list(map(_all_required, node["anyOf"]))
    if "properties" in node:
        node["properties"] = {
            name: _all_required(child if name in schema.get("required", ()) else _nullable(child))
            for name, child in schema["properties"].items()
        }
        node["required"] = list(node["properties"])
    return node


def _nullable(schema: Schema) -> Schema:
    bare = dict(schema)
    described = {"description": bare.pop("description")} if "description" in bare else {}
    return {"anyOf": [*bare.get("anyOf", [bare]), {"type": "null"}], **described}


def _nodes(schema: Schema) -> Iterator[Schema]:
    yield schema
    items = [schema["items"]] if "items" in schema else []
    for child in (*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *items):
        yield from _nodes(child)
