from agents import Agent, OpenAIChatCompletionsModel, OpenAIResponsesModel, function_tool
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
