"""What a LangChain request holds besides its messages: tools, the output's schema and the model's settings."""

from operator import is_not
from typing import Any, cast

from langchain.agents import factory
from langchain.agents.structured_output import AutoStrategy, ProviderStrategy, ToolStrategy
from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable
from langchain_core.runnables.configurable import DynamicRunnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.config import get_config

from underprompt.integrations.agents.mask import Mask, changed
from underprompt.integrations.agents.run import AgentRun, internal
from underprompt.integrations.langchain.messages import rewritten
from underprompt.integrations.strict_tools import chat_tools
from underprompt.integrations.walking.schemas import definition

_SPEC = ("name", "description", "json_schema")
# LangChain's own, and those that say which model is called.
_NOT_SETTINGS = {*BaseChatModel.model_fields, "model", "model_name", "model_id", "deployment_name"}
_SETTING = (str, int, dict)
_LISTS = ("stop", "stop_sequences", "mcp_servers")


class HostParts:
    """Schemas are made once, though masking may pass over them twice."""

    def __init__(self, request: Any) -> None:
        self._request = request
        self._tools: list[Any] = [
            tool if isinstance(tool, dict) else convert_to_openai_tool(tool) for tool in request.tools
        ]
        self._strategy = _strategy(request)

    def our_tools(self, run: AgentRun) -> list[Any]:
        """OpenAI's client takes only strict tools beside an output's schema."""
        if isinstance(self._strategy, ProviderStrategy) and hasattr(self._request.model, "use_responses_api"):
            return chat_tools(run.session)
        return [{"type": "function", "function": tool} for tool in run.tools.values()]

    def rewritten(self, mask: Mask) -> dict[str, Any]:
        """The arguments of `request.override`. The graph still runs a tool that goes as a masked definition."""
        request = self._request
        tools = [_tool(*each, mask) for each in zip(request.tools, self._tools, strict=True)]
        parts = {
            "tools": tools,
            "model": _model(request.model, mask),
            "model_settings": request.model_settings | mask.settings(request.model_settings),
        }
        mask.settings({"tool_choice": request.tool_choice})
        if isinstance(strategy := self._strategy, ProviderStrategy):
            given: Any = cast(Any, strategy).schema_spec
            if (spec := mask.described(given, *_SPEC, section="output")) is not given:
                parts["response_format"] = changed(cast(Any, strategy), {"schema_spec": spec})
        elif strategy:
            specs = [mask.described(each, *_SPEC, section="output") for each in strategy.schema_specs]
            if specs != strategy.schema_specs:
                if strategy is not request.response_format and specs[0].name.startswith("response_format_"):
                    # The graph knows a schema with no title by a random name of its own.
                    mask.refuse(["output"])
                    return parts
                # The graph would offer its own copy of each, so they go as tools. It still reads the reply.
                parts["response_format"] = changed(strategy, {"schema_specs": []})
                tools += map(_as_tool, specs)
        return parts


def for_middleware(request: Any, mask: Mask) -> Any:
    """A tool selector or a token counter sends these to the request's model itself."""
    tools = [mask.described(tool, "name", "description") for tool in request.tools]
    system = request.system_message and rewritten([request.system_message], mask)[0]
    return request.override(tools=tools, system_message=system, model=_model(request.model, mask))


def _tool(given: Any, described: dict[str, Any], mask: Mask) -> Any:
    is_hosted = described.get("type", "function") not in ("function", "custom", "object")
    changes = mask.settings(described) if is_hosted else mask.changes(definition, described, "tools")
    if not changes:
        return given
    # LangChain makes a bare function strict where it would have made the tool so.
    return described | changes if given is described or "function" not in changes else changes["function"]


def _as_tool(spec: Any) -> dict[str, Any]:
    return {"name": spec.name, "description": spec.description, "parameters": spec.json_schema}


def _strategy(request: Any) -> Any:
    """How the graph will ask for a structured output, if it has one."""
    given = request.response_format
    if given is None or isinstance(given, (ProviderStrategy, ToolStrategy)):
        return cast(Any, given)
    schema: Any = cast(Any, given).schema if isinstance(given, AutoStrategy) else given
    is_native = internal(factory, "_supports_provider_strategy")(request.model, tools=request.tools)
    return ProviderStrategy[Any](schema) if is_native else ToolStrategy[Any](schema)


def _model(model: Any, mask: Mask) -> Any:
    """A copy if it has a setting to mask. A model may be bound to settings, or have others behind it."""
    chosen: Any = cast(Any, model).prepare(get_config())[0] if isinstance(model, DynamicRunnable) else model
    # What `init_chat_model` gives when it has configurable fields.
    if type(chosen).__module__.startswith("langchain.chat_models"):
        chosen = internal(type(chosen), "_model")(chosen, get_config())
    members = cast(dict[str, Any], vars(chosen))
    changes = _inner(members, mask)
    if "bound" in members:
        if bound := mask.settings(members["kwargs"]):
            changes["kwargs"] = members["kwargs"] | bound
    elif isinstance(chosen, BaseChatModel):
        names = [name for name in type(chosen).model_fields if name not in _NOT_SETTINGS]
        given = {
            name: members[name] for name in names if name in _LISTS or isinstance(members[name], _SETTING)
        }
        changes |= mask.settings(given)
    return changed(chosen, changes) if changes else cast(Any, model)


def _inner(members: dict[str, Any], mask: Mask) -> dict[str, Any]:
    """The models that this one hands its requests to, where they change."""
    changes: dict[str, Any] = {}
    for name, value in members.items():
        if name == "fallbacks":
            others = [_model(each, mask) for each in value]
            changes |= {name: others} if any(map(is_not, others, value)) else {}
        elif isinstance(value, Runnable) and (masked := _model(value, mask)) is not value:
            changes[name] = masked
    return changes
