"""What one person's turn puts into the OpenAI Agents SDK: tools, a filter, hooks and guardrails."""

from collections.abc import Awaitable, Callable
from copy import copy
from dataclasses import replace
from functools import partial
from inspect import isawaitable
from typing import Any

import orjson
from agents import (
    Agent,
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

from underprompt.core.errors import Refusal, SetupError
from underprompt.gate.threads import in_thread
from underprompt.gate.tool import ToolDefinition
from underprompt.integrations.agents.mask import Mask, provider_history
from underprompt.integrations.agents.run import NO_SUCH_TOOL, AgentRun, ModelTurn, internal, unknown_content
from underprompt.integrations.openai_agents.parts import HostParts, described, giving_json
from underprompt.integrations.walking.bodies import RESPONSES
from underprompt.integrations.walking.replies import ResponsesReader

# Where the SDK keeps a response's model, id and signatures.
_SDK_KEYS = frozenset({"provider_data"})
_OWN_CONFIG = "_resolve_agent_tool_run_config"


class _OurTool(FunctionTool):
    pass


class SdkRun(AgentRun):
    host_config: RunConfig

    def equipped(self, agent: Agent[Any]) -> Agent[Any]:
        """A copy for this turn. Each agent that it hands off to gets one as well."""
        # `result.last_agent` is an earlier turn's copy, which is bound to that turn's session.
        agent = getattr(agent, "_without_underprompt", agent)
        self.check_names(tool.name for tool in agent.tools)
        parts = self.masked(self._host_parts(agent, list(map(giving_json, agent.tools))).rewritten)
        parts["tools"] += map(self._tool, self.tools.values())
        copied: Any = agent.clone(**parts, input_guardrails=list(map(self.guardrail, agent.input_guardrails)))
        copied._without_underprompt = agent
        if agent.mcp_servers:
            copied.get_mcp_tools = partial(self._served_tools, copied.get_mcp_tools)
        return copied

    async def _served_tools(self, listed: Callable[[Any], Awaitable[list[Any]]], context: Any) -> list[Any]:
        tools = await listed(context)
        return await self.amasked(partial(described, tools))

    def _host_parts(self, agent: Agent[Any], tools: list[Any]) -> HostParts:
        internal(FunctionTool, _OWN_CONFIG)
        for tool in () if "run_config" in self.allow else agent.tools:
            # It would take the place of the config that masks.
            if (own_config := getattr(tool, _OWN_CONFIG, None)) and own_config(None):
                raise SetupError(
                    "invalid_options",
                    "An agent that is used as a tool isn't masked if it has a run_config. "
                    'Give that to the run, or pass allow=["run_config"].',
                )
        return HostParts(agent, tools, list(map(self._handoff, agent.handoffs)))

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
            served = await call.agent.get_mcp_tools(RunContextWrapper(call.context))
            await self.amasked(self._host_parts(call.agent, [*call.agent.tools, *served]).check)
        masked = await self._masked(given, is_request=is_equipped)
        if is_equipped:
            masked.instructions = self.with_instructions(masked.instructions)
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
        written = ResponsesReader()
        written.whole({"output": [item.model_dump() for item in response.output]})
        prose = list(filter(None, map(ItemHelpers.extract_text, response.output)))
        tools = [getattr(item, "name", item.type) for item in response.output if item.type.endswith("_call")]
        await self._run.arecord(ModelTurn(prose, tools, [*prose, *written.take()]))
        await self._theirs.on_llm_end(context, agent, response)


async def _settled(result: Any) -> Any:
    return await result if isawaitable(result) else result
