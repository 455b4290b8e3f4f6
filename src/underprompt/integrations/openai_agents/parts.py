"""What an agent of the OpenAI Agents SDK offers its model besides messages: tools, handoffs, an output and settings."""

from collections.abc import Iterable
from copy import copy
from operator import is_not
from typing import Any, TypeVar

from agents import (
    Agent,
    AgentOutputSchema,
    AgentOutputSchemaBase,
    CustomTool,
    FunctionTool,
    Handoff,
    ItemHelpers,
)
from agents.tool_context import ToolContext
from openai.types.responses import ResponseFunctionToolCall

from underprompt.integrations.agents.mask import Mask, changed
from underprompt.integrations.agents.run import (
    as_text,
    internal,
)
from underprompt.integrations.walking.schemas import definition

T = TypeVar("T")

_NAMESPACE = ("_tool_namespace", "_tool_namespace_description")
_DESCRIBING = {
    FunctionTool: ("name", "description", "params_json_schema", "output_json_schema", *_NAMESPACE),
    CustomTool: ("name", "description", "format", "tool_config"),
    Handoff: ("tool_name", "tool_description", "input_json_schema"),
}
_ANY_CALL = ResponseFunctionToolCall(type="function_call", call_id="", name="", arguments="")


class HostParts:
    """Made once, though masking may pass over them twice."""

    def __init__(self, agent: Agent[Any], tools: list[Any], handoffs: list[Any]) -> None:
        for name in _NAMESPACE:
            internal(FunctionTool, name)
        self._settings, self._output = agent.model_settings, _output_schema(agent)
        self._tools, self._handoffs = tools, handoffs

    def rewritten(self, mask: Mask) -> dict[str, Any]:
        """The arguments of `agent.clone`. Naming `model_settings` would end the SDK's defaults for the model."""
        parts: dict[str, Any] = {
            "tools": described(self._tools, mask),
            "handoffs": described(self._handoffs, mask),
        }
        if (settings := mask.configured(self._settings)) is not self._settings:
            parts["model_settings"] = settings
        if (output := _output(self._output, mask)) is not self._output:
            parts["output_type"] = output
        return parts

    def check(self, mask: Mask) -> None:
        """An agent that is used as a tool runs as the host wrote it, so nothing of its own can be replaced."""
        offered = [*self._tools, *self._handoffs]
        mask.refuse(mask.settings(vars(self._settings)))
        mask.refuse(["tools"] if any(map(is_not, described(offered, mask), offered)) else ())
        mask.refuse(["output"] if _output(self._output, mask) is not self._output else ())


def described(offered: Iterable[T], mask: Mask) -> list[T]:
    """Tools and handoffs. A tool of another kind is the provider's, and has only settings."""

    def one(each: T, kind: type) -> T:
        names = next((names for base, names in _DESCRIBING.items() if issubclass(kind, base)), None)
        return mask.described(each, *names) if names else mask.configured(each)

    return [one(each, type(each)) for each in offered]


def _output_schema(agent: Agent[Any]) -> AgentOutputSchemaBase | None:
    given = agent.output_type
    if given is None or given is str:
        return None
    return given if isinstance(given, AgentOutputSchemaBase) else AgentOutputSchema(given)


def _output(given: AgentOutputSchemaBase | None, mask: Mask) -> AgentOutputSchemaBase | None:
    if given is None or given.is_plain_text():
        return given
    schema = mask.changes(definition, {"schema": given.json_schema()}, "output").get("schema")
    return changed(given, {"json_schema": lambda: schema}) if schema else given


def giving_json(tool: T) -> T:
    """The SDK sends the `repr` of a tool's data."""
    if not isinstance(tool, FunctionTool) or tool.output_json_schema:
        return tool

    async def invoke(context: ToolContext[Any], arguments: str) -> Any:
        result = await tool.on_invoke_tool(context, arguments)
        is_data = isinstance(ItemHelpers.tool_call_output_item(_ANY_CALL, result)["output"], str)
        return as_text(result) if is_data else result

    copied = copy(tool)
    copied.on_invoke_tool = invoke
    return copied
