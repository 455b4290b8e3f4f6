from pydantic_ai import (
    Agent,
    ModelRequest,
    ModelResponse,
    ToolCallPart,
    ToolFailed,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

from tests.integrations.conformance import HOST_TOOLS, INSTRUCTIONS
from tests.integrations.conformance._turns import async_turns
from underprompt.integrations.pydantic_ai import Underprompt

APIS = ("chat", "responses", "messages")


class ReportErrors(AbstractCapability):
    async def on_tool_execute_error(self, ctx, *, error, **_):
        raise ToolFailed(str(error))


def model(provider, api="chat", **options):
    if api == "messages":
        anthropic = AnthropicProvider(base_url=provider.url, api_key="none")
        return AnthropicModel("claude-sonnet-5-5", provider=anthropic, settings={"max_tokens": 999})
    kind = OpenAIChatModel if api == "chat" else OpenAIResponsesModel
    return kind(
        "local" if api == "chat" else "gpt-6.1-sol",
        provider=OpenAIProvider(base_url=provider.openai_url, api_key="none"),
        **options,
    )


def build(provider, api="chat", tools=HOST_TOOLS):
    agent = Agent(model(provider, api), instructions=INSTRUCTIONS, tools=tools, capabilities=[ReportErrors()])
    return Underprompt(agent)


def chat(scene, api):
    agent = build(scene.provider, api)
    return async_turns(scene, agent.run, agent.stream)


def sending(scene, api, parts):
    settings = {"stop_sequences": [parts.stop], "extra_body": parts.extra_body}
    if api == "messages":
        settings["anthropic_metadata"] = {"user_id": parts.user, "topic": parts.metadata}
    else:
        settings |= {"openai_user": parts.user, "extra_body": {"metadata": {"topic": parts.metadata}}}
        settings["extra_body"] |= parts.extra_body or {}
    output = [str, parts.output] if parts.output else str
    agent = Agent(model(scene.provider, api), tools=[parts.tool], model_settings=settings, output_type=output)
    history = [
        ModelRequest([UserPromptPart("Hello")]),
        ModelResponse([ToolCallPart(parts.called, "{}", "call_1")]),
        ModelRequest([ToolReturnPart(parts.called, "Done", "call_1")]),
    ]
    with scene.session() as session:
        Underprompt(agent, allow=parts.allow).run_sync(session, "Hello", history)
