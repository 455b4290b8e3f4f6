"""What one person's turn puts into the OpenAI Agents SDK: tools, a filter, hooks and guardrails."""

from collections.abc import Awaitable, Callable, Iterable
from copy import copy
from dataclasses import replace
from functools import partial
from inspect import isawaitable
from operator import is_not
from typing import Any, TypeVar

import orjson
from agents import (
    Agent,
    AgentOutputSchema,
    AgentOutputSchemaBase,
    CustomTool,
    FunctionTool,
    Handoff,
    InputGuardrail,
    ItemHelpers,
    RunConfig,
    RunContextWrapper,
    RunHooks,
    handoff,
)
from agents.items import ModelResponse
from agents.run_config import CallModelData, ModelInputData, ToolErrorFormatterArgs
from agents.tool_context import ToolContext
from openai.types.responses import ResponseFunctionToolCall

from underprompt.core.errors import Refusal, SetupError
from underprompt.gate.threads import in_thread
from underprompt.gate.tool import ToolDefinition
from underprompt.integrations.agents.mask import Mask, changed, provider_history
from underprompt.integrations.agents.run import (
    NO_SUCH_TOOL,
    AgentRun,
    ModelTurn,
    as_text,
    internal,
    unknown_content,
)
from underprompt.integrations.walking.bodies import RESPONSES
from underprompt.integrations.walking.replies import ResponsesReply
from underprompt.integrations.walking.schemas import definition

T = TypeVar("T")

# Where the SDK keeps a response's model, id and signatures.
_SDK_KEYS = frozenset({"provider_data"})
_NAMESPACE = ("_tool_namespace", "_tool_namespace_description")
_OWN_CONFIG = "_resolve_agent_tool_run_config"
_DESCRIBING = {
    FunctionTool: ("name", "description", "params_json_schema", "output_json_schema", *_NAMESPACE),
    CustomTool: ("name", "description", "format", "tool_config"),
    Handoff: ("tool_name", "tool_description", "input_json_schema"),
}
_ANY_CALL = ResponseFunctionToolCall(type="function_call", call_id="", name="", arguments="")


class _OurTool(FunctionTool):
    pass


class SdkRun(AgentRun):
    host_config: RunConfig

    def equipped(self, agent: Agent[Any]) -> Agent[Any]:
        """A copy for this turn. Each agent that it hands off to gets one as well."""
        for name in (*_NAMESPACE, _OWN_CONFIG):
            internal(FunctionTool, name)
        # `result.last_agent` is an earlier turn's copy, which is bound to that turn's session.
        agent = getattr(agent, "_without_underprompt", agent)
        self.check_names(tool.name for tool in agent.tools)
        self._refuse_own_configs(agent)
        handoffs = list(map(self._handoff, agent.handoffs))
        parts = self.masked(
            partial(_host_parts, agent, list(map(_giving_json, agent.tools)), handoffs, _output_schema(agent))
        )
        parts["tools"] += map(self._tool, self.tools.values())
        copied: Any = agent.clone(**parts, input_guardrails=list(map(self.guardrail, agent.input_guardrails)))
        copied._without_underprompt = agent
        if agent.mcp_servers:
            copied.get_mcp_tools = partial(self._served_tools, copied.get_mcp_tools)
        return copied

    async def _served_tools(self, listed: Callable[[Any], Awaitable[list[Any]]], context: Any) -> list[Any]:
        tools = await listed(context)
        return await self.amasked(lambda mask: _described(tools, mask))

    def _refuse_own_configs(self, agent: Agent[Any]) -> None:
        """A config of its own would take the place of the one that masks."""
        for tool in agent.tools:
            resolve = getattr(tool, _OWN_CONFIG, None)
            if resolve and resolve(None) and "run_config" not in self.allow:
                raise SetupError(
                    "invalid_options",
                    "An agent that is used as a tool isn't masked if it has a run_config. "
                    'Give that to the run, or pass allow=["run_config"].',
                )

    async def _check(self, agent: Agent[Any], context: Any) -> None:
        """An agent that is used as a tool runs as the host wrote it, so nothing of its own can be replaced."""

        def check(mask: Mask) -> None:
            mask.refuse(mask.settings(vars(agent.model_settings)))
            mask.refuse(["tools"] if any(map(is_not, _described(offered, mask), offered)) else ())
            mask.refuse(["output"] if _output(output, mask) is not output else ())

        self._refuse_own_configs(agent)
        tools = [*agent.tools, *await agent.get_mcp_tools(RunContextWrapper(context))]
        offered = [*tools, *map(self._handoff, agent.handoffs)]
        output = _output_schema(agent)
        await self.amasked(check)

    def _tool(self, tool: ToolDefinition) -> FunctionTool:
        async def invoke(context: ToolContext[Any], arguments: str) -> str:
            return await in_thread(self.call, context.tool_call_id, tool["name"], arguments)

        return _OurTool(
            tool["name"], tool["description"], tool["parameters"], invoke, strict_json_schema=False
        )

    def _handoff(self, target: Agent[Any] | Handoff[Any, Any]) -> Handoff[Any, Any]:
        async def invoke(context: Any, arguments: str) -> Agent[Any]:
            return await in_thread(self.equipped, await theirs.on_invoke_handoff(context, arguments))

        theirs: Handoff[Any, Any] = target if isinstance(target, Handoff) else handoff(target)
        ours = copy(theirs)
        ours.on_invoke_handoff = invoke
        return ours

    def guardrail(self, guardrail: InputGuardrail[Any]) -> InputGuardrail[Any]:
        """A guardrail is often a model of its own."""

        async def check(context: Any, agent: Agent[Any], given: Any) -> Any:
            masked = await self._masked(ModelInputData(given, None))
            return await _settled(guardrail.guardrail_function(context, agent, masked.input))

        return replace(guardrail, guardrail_function=check, name=guardrail.get_name())

    async def model_input(self, call: CallModelData[Any]) -> ModelInputData:
        """Every model call of the run passes here, an agent's that is used as a tool included."""
        if call.agent.prompt:
            raise provider_history("the agent's stored prompt")
        given = call.model_data
        if host_filter := self.host_config.call_model_input_filter:
            given = await _settled(host_filter(replace(call, model_data=await self._masked(given))))
        is_equipped = any(isinstance(tool, _OurTool) for tool in call.agent.tools)
        if not is_equipped:
            await self._check(call.agent, call.context)
        masked = await self._masked(given, is_request=is_equipped)
        if is_equipped:
            masked.instructions = f"{masked.instructions or ''}\n\n{self.instructions}".lstrip()
        return masked

    async def _masked(self, given: ModelInputData, *, is_request: bool = False) -> ModelInputData:
        def rewrite(mask: Mask) -> ModelInputData:
            try:
                body = orjson.loads(orjson.dumps({"instructions": given.instructions, "input": given.input}))
                return ModelInputData(**mask.walked(RESPONSES, body, allow=_SDK_KEYS))
            except (Refusal, orjson.JSONEncodeError) as error:
                if getattr(error, "code", None) == "hidden_value":
                    raise
                raise unknown_content("A message") from None

        return await self.amasked(rewrite, is_request=is_request)

    async def tool_error(self, fault: ToolErrorFormatterArgs[Any]) -> str | None:
        if fault.kind == "tool_not_found":
            return NO_SUCH_TOOL
        theirs = self.host_config.tool_error_formatter
        return await _settled(theirs(fault)) if theirs else None


class Recorder(RunHooks[Any]):
    """Records each response, and leaves every other hook to the host's."""

    def __init__(self, run: AgentRun, theirs: RunHooks[Any] | None) -> None:
        self._run = run
        self._theirs = theirs or RunHooks[Any]()
        for name in dir(theirs):
            if name.startswith("on_") and name != "on_llm_end":
                setattr(self, name, getattr(theirs, name))

    async def on_llm_end(self, context: Any, agent: Agent[Any], response: ModelResponse) -> None:
        written = ResponsesReply()
        written.whole({"output": [item.model_dump() for item in response.output]})
        prose = list(filter(None, map(ItemHelpers.extract_text, response.output)))
        tools = [getattr(item, "name", item.type) for item in response.output if item.type.endswith("_call")]
        await self._run.arecord(ModelTurn(prose, tools, [*prose, *written.take()]))
        await self._theirs.on_llm_end(context, agent, response)


def _host_parts(
    agent: Agent[Any], tools: list[Any], handoffs: list[Any], output: AgentOutputSchemaBase | None, mask: Mask
) -> dict[str, Any]:
    """The arguments of `agent.clone`. Naming `model_settings` would end the SDK's defaults for the model."""
    parts: dict[str, Any] = {"tools": _described(tools, mask), "handoffs": _described(handoffs, mask)}
    if (settings := mask.configured(agent.model_settings)) is not agent.model_settings:
        parts["model_settings"] = settings
    if (masked := _output(output, mask)) is not output:
        parts["output_type"] = masked
    return parts


def _described(offered: Iterable[T], mask: Mask) -> list[T]:
    """Tools and handoffs. A tool of another kind is the provider's, and has only settings."""

    def described(each: T, kind: type) -> T:
        names = next((names for base, names in _DESCRIBING.items() if issubclass(kind, base)), None)
        return mask.described(each, *names) if names else mask.configured(each)

    return [described(each, type(each)) for each in offered]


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


def _giving_json(tool: T) -> T:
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


async def _settled(result: Any) -> Any:
    return await result if isawaitable(result) else result
