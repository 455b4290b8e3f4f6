"""What each framework's adapter adds to the `Session` calls beneath it: python -m benchmarks.adapters [FRAMEWORK…]

A turn is a typed name, a query, a table and a closing sentence, from a model that answers at once. An adapter's time is
that turn's, less the same turn's in the bare framework with the same history, and the same tools giving canned results.
It is held against exactly the calls that the adapter makes: they are noted once, then made again by their asynchronous
names. A first turn has a new conversation each time.
"""

import asyncio
import json
import os
import re
import statistics
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import count

from benchmarks.harness import contacts, medians, report
from tests.fixtures import ANA
from underprompt.core.tokens import TOKEN

os.environ |= {
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
    "PYDANTIC_AI_NO_BANNER": "1",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING_V2": "false",
}

# The rows that a turn reads, its number, and how often it is timed.
CASES = (20, 1, 30), (200, 1, 10), (20, 25, 10)
PROMPT = "You help the accounts team."
CLOSING = "Those are the first ones."
_numbers = count()


def next_call(rows, last):
    """The model: the tool and arguments that follow the last text that it was sent, or None."""
    if last.endswith("?"):
        return "query", {"entity": "contact", "limit": rows}
    if result := re.search(r"result_\w+", last):
        return "show", {"parts": [{"type": "table", "result": result[0], "fields": ["last_name", "email"]}]}
    return None


class Noting:
    """A session that notes each call that has an asynchronous twin, with the tokens in its result."""

    def __init__(self, session):
        self.session, self.calls = session, []

    def __getattr__(self, name):
        def call(*arguments):
            arguments = [list(each) if isinstance(each, Iterator) else each for each in arguments]
            result = member(*arguments)
            self.calls.append((f"a{name}", json.dumps(arguments), tokens_in(result)))
            return result

        member = getattr(self.session, name)
        if name == "instructions":
            self.calls.append(("ainstructions", "[]", []))
        return call if callable(member) and hasattr(self.session, f"a{name}") else member


def tokens_in(result):
    return [token[0] for token in TOKEN.finditer(str(result))]


async def again(calls, session):
    """The seconds that the noted calls take, with this conversation's tokens in place of the first one's."""
    tokens, seconds = {}, 0
    for name, written, before in calls:
        arguments = json.loads(TOKEN.sub(lambda token: tokens.get(token[0], token[0]), written))
        started = time.perf_counter()
        result = await getattr(session, name)(*arguments)
        seconds += time.perf_counter() - started
        tokens.update(zip(before, tokens_in(result), strict=True))
    started = time.perf_counter()
    assert session.tools and list(session.stream([CLOSING])) and "@example." in session.shown[0].text
    return seconds + time.perf_counter() - started


def pydantic_ai(rows, tools, canned, **options):
    from pydantic_ai import Agent, ModelResponse, TextPart, Tool, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    from underprompt.integrations.pydantic_ai import Underprompt

    async def answer(messages, _):
        call = next_call(rows, messages[-1].parts[-1].content)
        return ModelResponse([ToolCallPart(*call) if call else TextPart(CLOSING)])

    agent = partial(Agent, FunctionModel(answer), instructions=PROMPT, name="timed", **options)
    own = [
        Tool.from_schema(canned(each), each["name"], each["description"], each["parameters"])
        for each in tools
    ]
    bare = agent(tools=own)
    return Underprompt(agent()).run, lambda words, history: bare.run(words, message_history=history)


def pydantic_ai_with_a_capability(rows, tools, canned):
    from pydantic_ai.capabilities import ProcessHistory

    async def unchanged(messages):
        return messages

    return pydantic_ai(rows, tools, canned, capabilities=[ProcessHistory(unchanged)])


def langchain(rows, tools, canned):
    from langchain.agents import create_agent
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult
    from langchain_core.tools import StructuredTool

    from underprompt.integrations.langchain import Underprompt

    class Scripted(BaseChatModel):
        _llm_type = "scripted"

        def bind_tools(self, tools, **_):
            return self

        def _generate(self, messages, *_, **__):
            call = next_call(rows, messages[-1].content)
            calls = [{"name": call[0], "args": call[1], "id": f"call_{len(messages)}"}] if call else []
            return ChatResult(
                generations=[ChatGeneration(message=AIMessage("" if call else CLOSING, tool_calls=calls))]
            )

    own = [
        StructuredTool(
            name=each["name"],
            description=each["description"],
            args_schema=each["parameters"],
            coroutine=canned(each),
        )
        for each in tools
    ]
    bare = create_agent(Scripted(), own, system_prompt=PROMPT)
    private = Underprompt(Scripted(), system_prompt=PROMPT)
    return private.ainvoke, lambda words, history: bare.ainvoke({"messages": [*history, words]})


def openai_agents(rows, tools, canned):
    from agents import Agent, FunctionTool, Model, ModelResponse, Runner, Usage
    from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage

    from underprompt.integrations.openai_agents import Underprompt

    class Scripted(Model):
        stream_response = None

        async def get_response(self, system_instructions, input, *_, **__):
            if call := next_call(rows, input[-1].get("output") or input[-1]["content"]):
                item = ResponseFunctionToolCall(
                    type="function_call",
                    call_id=f"call_{len(input)}",
                    name=call[0],
                    arguments=json.dumps(call[1]),
                )
            else:
                text = {"type": "output_text", "text": CLOSING, "annotations": []}
                item = ResponseOutputMessage(
                    type="message",
                    id=f"msg_{len(input):020}a",
                    role="assistant",
                    status="completed",
                    content=[text],
                )
            return ModelResponse([item], Usage(), None)

    agent = partial(Agent, "timed", instructions=PROMPT, model=Scripted())
    own = [
        FunctionTool(each["name"], each["description"], each["parameters"], canned(each), False)
        for each in tools
    ]
    bare = partial(Runner.run, agent(tools=own))
    return Underprompt(agent()).run, lambda words, history: bare(
        [*history, {"role": "user", "content": words}]
    )


def time_turn(project, loop, framework, rows, number, rounds):
    [(name,)] = project.sql("SELECT first_name || ' ' || last_name FROM contact WHERE id = 1")
    words, history, taken = f"Is {name} among our first contacts?", [], []
    with project.gate.session(ANA) as opened:
        tools, found = opened.tools, str(opened.call(*next_call(rows, words)))

    def canned(tool):
        async def result(*_, **__):
            return found if tool["name"] == "query" else '{"shown":true}'

        return result

    def session():
        return project.gate.session(
            ANA, conversation=f"c{next(_numbers)}" if number == 1 else framework.__name__
        )

    def turn(wrap=lambda session: session):
        with session() as opened:
            reply = loop.run(private(wrap(opened), words, history))
        assert "@example." in reply.text
        return reply

    def direct():
        with session() as opened:
            taken.append(loop.run(again(calls, opened)))

    private, bare = framework(rows, tools, canned)
    for _ in range(number - 1):
        history = turn().history
    calls = turn(Noting).session.calls
    whole, theirs, _ = medians(turn, lambda: loop.run(bare(words, history)), direct, rounds=rounds, warm_up=3)
    work = f"Turn {number}, of {rows} rows, through {framework.__name__}, {whole * 1000:.1f} ms end to end"
    beneath = f"its {len(calls)} Session calls", statistics.median(taken[-rounds:])
    report(f"{work}, less the framework's", whole - theirs, *beneath, at_most=1.2)


def main(chosen):
    frameworks = pydantic_ai, pydantic_ai_with_a_capability, langchain, openai_agents
    with contacts() as project, asyncio.Runner() as loop:
        for framework in (each for each in frameworks if not chosen or each.__name__ in chosen):
            for case in CASES:
                time_turn(project, loop, framework, *case)


if __name__ == "__main__":
    main(sys.argv[1:])
