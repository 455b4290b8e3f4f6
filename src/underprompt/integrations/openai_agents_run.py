"""What one person's turn puts into the OpenAI Agents SDK: tools, a filter, hooks and guardrails."""

from collections.abc import Awaitable, Callable, Iterable
from copy import copy
from dataclasses import replace
from functools import partial
from inspect import isawaitable
from typing import Any, TypeVar

import orjson
from agents import Agent, FunctionTool, Handoff, InputGuardrail, ItemHelpers, RunConfig, RunHooks, handoff
from agents.items import ModelResponse
from agents.run_config import CallModelData, ModelInputData, ToolErrorFormatterArgs
from agents.tool_context import ToolContext
from openai.types.responses import ResponseFunctionToolCall

from underprompt.core.errors import Refusal
from underprompt.gate.threads import in_thread
from underprompt.gate.tool import ToolDefinition
from underprompt.integrations.agent_run import (
    NO_SUCH_TOOL,
    AgentRun,
    Mask,
    as_text,
    provider_history,
    refuse_provider_history,
    unknown_content,
)
from underprompt.integrations.definitions import with_described
from underprompt.integrations.sdks.bodies import RESPONSES
from underprompt.integrations.sdks.replies import ResponsesReply
from underprompt.integrations.sdks.walk import Walk

T = TypeVar("T")

# Where the SDK keeps a response's model, id and signatures.
_SDK_KEYS = frozenset({"provider_data"})
# Of a tool, then of a handoff.
_DESCRIBING = ("description", "params_json_schema", "tool_description", "input_json_schema")
_ANY_CALL = ResponseFunctionToolCall(type="function_call", call_id="", name="", arguments="")


class _OurTool(FunctionTool):
    pass


class SdkRun(AgentRun):
    host_config: RunConfig

    def equipped(self, agent: Agent[Any]) -> Agent[Any]:
        """A copy for this turn. Each agent that it hands off to gets one as well."""
        # `result.last_agent` is an earlier turn's copy, which is bound to that turn's session.
        agent = getattr(agent, "_without_underprompt", agent)
        self.check_names(tool.name for tool in agent.tools)
        copied: Any = agent.clone(
            tools=[*self._described(map(_giving_json, agent.tools)), *map(self._tool, self.tools.values())],
            handoffs=self._described(map(self._handoff, agent.handoffs)),
            input_guardrails=list(map(self.guardrail, agent.input_guardrails)),
        )
        copied._without_underprompt = agent
        if agent.mcp_servers:
            copied.get_mcp_tools = partial(self._served_tools, copied.get_mcp_tools)
        return copied

    async def _served_tools(self, listed: Callable[[Any], Awaitable[list[Any]]], context: Any) -> list[Any]:
        return await in_thread(self._described, await listed(context))

    def _described(self, offered: Iterable[T]) -> list[T]:
        given = list(offered)
        return given and self.masked(
            lambda mask: [with_described(each, mask, *_DESCRIBING) for each in given]
        )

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
        refuse_provider_history(vars(call.agent.model_settings))
        if call.agent.prompt:
            raise provider_history("the agent's stored prompt")
        given = call.model_data
        if host_filter := self.host_config.call_model_input_filter:
            given = await _settled(host_filter(replace(call, model_data=await self._masked(given))))
        is_equipped = any(isinstance(tool, _OurTool) for tool in call.agent.tools)
        masked = await self._masked(given, is_request=is_equipped)
        if is_equipped:
            masked.instructions = f"{masked.instructions or ''}\n\n{self.instructions}".lstrip()
        return masked

    async def _masked(self, given: ModelInputData, *, is_request: bool = False) -> ModelInputData:
        def rewrite(mask: Mask) -> ModelInputData:
            walk = Walk(_SDK_KEYS)
            try:
                body = orjson.loads(orjson.dumps({"instructions": given.instructions, "input": given.input}))
                walk.over(RESPONSES, body)
            except (Refusal, orjson.JSONEncodeError):
                raise unknown_content("A message") from None
            walk.fill([mask(*turn) for turn in walk.turns])
            return ModelInputData(**body)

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
        await in_thread(self._run.record, prose, [text for text in written.take() if text not in prose])
        await self._theirs.on_llm_end(context, agent, response)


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
