import asyncio

from agents import Agent, ModelSettings, OpenAIChatCompletionsModel, OpenAIResponsesModel, function_tool
from openai import AsyncOpenAI

from tests.integrations.conformance import HOST_TOOLS, INSTRUCTIONS
from tests.integrations.conformance._turns import async_turns
from underprompt.integrations.openai_agents import Underprompt

APIS = ("chat", "responses")


def model(provider, api="responses"):
    kind = OpenAIChatCompletionsModel if api == "chat" else OpenAIResponsesModel
    return kind("gpt-6.1-sol", AsyncOpenAI(base_url=provider.openai_url, api_key="none"))


def build(provider, api="responses", tools=HOST_TOOLS):
    tools = [function_tool(tool, failure_error_function=lambda _, error: str(error)) for tool in tools]
    return Underprompt(Agent("Accounts", instructions=INSTRUCTIONS, model=model(provider, api), tools=tools))


def chat(scene, api):
    agent = build(scene.provider, api)
    return async_turns(scene, agent.run, agent.stream)


def sending(scene, api, parts):
    extra = {"user": parts.user} | ({"stop": [parts.stop]} if api == "chat" else {})
    agent = Agent(
        "Accounts",
        model=model(scene.provider, api),
        tools=[function_tool(parts.tool)],
        model_settings=ModelSettings(metadata={"topic": parts.metadata}, extra_args=extra),
        output_type=parts.output,
    )
    history = [
        {"type": "function_call", "call_id": "call_1", "name": parts.called, "arguments": "{}"},
        {"type": "function_call_output", "call_id": "call_1", "output": "Done"},
    ]
    config = {"model_settings": ModelSettings(extra_body=parts.extra_body)}
    with scene.session() as session:
        asyncio.run(Underprompt(agent, allow=parts.allow).run(session, "Hello", history, run_config=config))
