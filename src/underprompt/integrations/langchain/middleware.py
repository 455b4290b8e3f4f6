"""The middleware that goes around a LangChain agent's own."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial, wraps
from typing import Any, cast

from langchain.agents.middleware import AgentMiddleware
from langchain_core.messages import AIMessage, SystemMessage, ToolMessage
from langchain_core.messages.tool import ToolOutputMixin
from langchain_core.tools import StructuredTool
from langgraph.config import get_config
from pydantic import ValidationError

from underprompt.core.errors import SetupError
from underprompt.gate.threads import in_thread
from underprompt.integrations.agents.mask import Mask
from underprompt.integrations.agents.run import NO_SUCH_TOOL, AgentRun, ModelTurn, as_text, without_input
from underprompt.integrations.langchain.messages import bare, is_summary, prose_of, rewritten
from underprompt.integrations.langchain.request import HostParts, for_middleware

# LangGraph keeps a key with two underscores out of checkpoints and metadata.
RUN = "__underprompt_run"


class GraphRun(AgentRun):
    # The ids of the messages that were in the state when it was last masked.
    earlier: set[str] | None = None


def around(middleware: Sequence[Any]) -> list[Any]:
    return [UnderpromptState(), *middleware, UnderpromptModel()] if middleware else [UnderpromptModel()]


def _run() -> GraphRun:
    if not (run := get_config().get("configurable", {}).get(RUN)):
        raise SetupError(
            "no_session", "This agent needs a session. Run it with Underprompt's invoke or stream."
        )
    return run


class UnderpromptState(AgentMiddleware[Any, Any]):
    """Masks the state itself, since other middleware, such as a summariser, sends it to models past every wrapper."""

    def before_model(self, state: Any, runtime: Any) -> dict[str, Any] | None:
        return _update(state["messages"], _run().readable(partial(rewritten, state["messages"])))

    async def abefore_model(self, state: Any, runtime: Any) -> dict[str, Any] | None:
        return _update(state["messages"], await _run().areadable(partial(rewritten, state["messages"])))

    def wrap_model_call(self, request: Any, handler: Any) -> Any:
        return handler(_run().readable(partial(for_middleware, request)))

    async def awrap_model_call(self, request: Any, handler: Any) -> Any:
        return await handler(await _run().areadable(partial(for_middleware, request)))

    before_agent = before_model
    abefore_agent = abefore_model


def _update(messages: list[Any], masked: list[Any]) -> dict[str, Any] | None:
    _run().earlier = {message.id for message in messages}
    changed = [new for new, old in zip(masked, messages, strict=True) if new is not old]
    return {"messages": changed} if changed else None


class UnderpromptModel(AgentMiddleware[Any, Any]):
    """The last stop before the model and before each tool."""

    def wrap_model_call(self, request: Any, handler: Any) -> Any:
        run = _run()
        response = handler(_masked(run, request))
        for turn in _turns(run, response):
            run.record(turn)
        return response

    async def awrap_model_call(self, request: Any, handler: Any) -> Any:
        run = _run()
        response = await handler(await in_thread(_masked, run, request))
        for turn in _turns(run, response):
            await run.arecord(turn)
        return response

    def wrap_tool_call(self, request: Any, handler: Any) -> Any:
        if request.tool is None:
            return _our_result(_run(), request.tool_call)
        return handler(request.override(tool=_tidied(request.tool)))

    async def awrap_tool_call(self, request: Any, handler: Any) -> Any:
        if request.tool is None:
            return await in_thread(_our_result, _run(), request.tool_call)
        return await handler(request.override(tool=_tidied(request.tool)))


def _masked(run: GraphRun, request: Any) -> Any:
    def rewrite(mask: Mask) -> tuple[dict[str, Any], list[Any]]:
        messages = [request.system_message or SystemMessage(""), *request.messages]
        return host_parts.rewritten(mask), rewritten(messages, mask)

    host_parts = HostParts(request)
    run.check_names(getattr(tool, "name", None) for tool in request.tools)
    if run.earlier is not None:
        # A summary that has just been made of masked messages is a model's own words.
        for message in filter(is_summary, request.messages):
            if message.id not in run.earlier:
                run.session.record_model_turn(str(message.text))
    parts, masked = run.masked(rewrite, is_request=True)
    system, *messages = map(bare, masked)
    theirs: Any = system.content
    if isinstance(theirs, str):
        content = run.with_instructions(theirs)
    else:
        content = [*theirs, {"type": "text", "text": run.instructions}]
    parts["tools"] += host_parts.our_tools(run)
    return request.override(system_message=SystemMessage(content), messages=messages, **parts)


def _turns(run: AgentRun, response: Any) -> Iterator[ModelTurn]:
    for message in response.result:
        if isinstance(message, AIMessage):
            tools = [call["name"] or "" for call in (*message.tool_calls, *message.invalid_tool_calls)]
            yield ModelTurn(prose_of(message), tools, run.texts_in(partial(rewritten, [message])))


def _our_result(run: AgentRun, call: dict[str, Any]) -> ToolMessage:
    if call["name"] not in run.tools:
        return ToolMessage(NO_SUCH_TOOL, tool_call_id=call["id"], name=call["name"], status="error")
    result = run.call(call["id"], call["name"], call["args"])
    return ToolMessage(result, tool_call_id=call["id"], name=call["name"])


def _tidied(tool: Any) -> Any:
    """A copy whose errors don't repeat the model's arguments, and whose data is JSON."""
    changes: dict[str, Any] = {"handle_validation_error": tool.handle_validation_error or _invalid}
    if isinstance(tool, StructuredTool) and tool.response_format == "content":
        changes["func"] = tool.func and _giving_json(tool.func)
        changes["coroutine"] = tool.coroutine and _async_giving_json(tool.coroutine)
    return tool.model_copy(update=changes)


def _invalid(error: ValidationError) -> str:
    return without_input(error.errors())


def _giving_json(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        return _as_json(function(*arguments, **options))

    return call


def _async_giving_json(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    async def call(*arguments: Any, **options: Any) -> Any:
        return _as_json(await function(*arguments, **options))

    return call


def _is_messages(result: Any) -> bool:
    return isinstance(cast(Any, result[0]) if isinstance(result, list) else result, ToolOutputMixin)


def _as_json(result: Any) -> Any:
    """LangChain sends the `repr` of what `json` can't write."""
    try:
        json.dumps(result)
    except TypeError:
        return result if _is_messages(result) else as_text(result)
    return result
