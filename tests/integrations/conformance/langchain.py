from langchain.agents.middleware import ToolErrorMiddleware
from langchain_anthropic import ChatAnthropic
from langchain_core.messages import AIMessage, ToolMessage
from langchain_openai import ChatOpenAI

from tests.integrations.conformance import HOST_TOOLS, INSTRUCTIONS
from tests.integrations.conformance._turns import async_turns
from underprompt.integrations.langchain import Underprompt

APIS = ("chat", "responses", "messages")


def model(provider, api="chat", **options):
    if api == "messages":
        return ChatAnthropic(
            model="claude-sonnet-5-5", base_url=provider.url, api_key="none", max_tokens=999, **options
        )
    return ChatOpenAI(
        model="gpt-6.1-sol",
        base_url=provider.openai_url,
        api_key="none",
        use_responses_api=api == "responses",
        **options,
    )


def build(provider, api="chat", tools=HOST_TOOLS):
    errors = ToolErrorMiddleware(lambda error, _: str(error))
    return Underprompt(model(provider, api), tools, system_prompt=INSTRUCTIONS, middleware=[errors])


def chat(scene, api):
    agent = build(scene.provider, api)
    return async_turns(scene, agent.ainvoke, agent.astream)


def sending(scene, api, parts):
    extra = {"metadata": {"user_id": parts.user, "topic": parts.metadata}}
    if api == "messages":
        options = {"model_kwargs": {"extra_body": extra | (parts.extra_body or {})}, "stop": [parts.stop]}
    else:
        options = {"model_kwargs": {"user": parts.user}, "extra_body": extra | (parts.extra_body or {})}
        options |= {"stop": [parts.stop]} if api == "chat" else {}
    chosen = model(scene.provider, api, **options)
    agent = Underprompt(chosen, [parts.tool], response_format=parts.output, allow=parts.allow)
    call = {"name": parts.called, "args": {}, "id": "call_1"}
    history = ["Hello", AIMessage("", tool_calls=[call]), ToolMessage("Done", tool_call_id="call_1")]
    with scene.session() as session:
        agent.invoke(session, "Hello", history)
