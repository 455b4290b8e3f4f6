"""What each framework's adapter adds to the `Session` calls beneath it.

A turn is a typed name, a query of 20 rows, a table and a closing sentence, from a model that answers at once. An adapter's
time is that turn's, less the same turn's in the bare framework with the same tools giving canned results. It is held
against exactly the calls that the adapter makes: they are noted once, then made again by their asynchronous names.
"""

import asyncio
import json
import os
import re
import statistics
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

ROUNDS = 40
QUERY = {"entity": "contact", "limit": 20}
PROMPT = "You help the accounts team."
CLOSING = "Those are the first twenty."
_numbers = count()


def next_call(results):
    """The model: the tool and arguments that follow these results, or None."""
    if len(results) != 1:
        return None if results else ("query", QUERY)
    table = {
        "type": "table",
        "result": re.search(r"result_\w+", results[0])[0],
        "fields": ["last_name", "email"],
    }
    return "show", {"parts": [table]}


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
        arguments = json.loads(TOKEN.sub(lambda token: tokens[token[0]], written))
        started = time.perf_counter()
        result = await getattr(session, name)(*arguments)
        seconds += time.perf_counter() - started
        tokens.update(zip(before, tokens_in(result), strict=True))
    started = time.perf_counter()
    assert session.tools and list(session.stream([CLOSING])) and "@example." in session.shown[0].text
    return seconds + time.perf_counter() - started


def pydantic_ai(tools, canned, **options):
    from pydantic_ai import Agent, ModelResponse, TextPart, Tool, ToolCallPart, ToolReturnPart
    from pydantic_ai.models.function import FunctionModel

    from underprompt.integrations.pydantic_ai import Underprompt

    async def answer(messages, _):
        call = next_call(
            [part.content for each in messages for part in each.parts if isinstance(part, ToolReturnPart)]
        )
        return ModelResponse([ToolCallPart(*call) if call else TextPart(CLOSING)])

    agent = partial(Agent, FunctionModel(answer), instructions=PROMPT, name="timed", **options)
    own = [
        Tool.from_schema(canned(each), each["name"], each["description"], each["parameters"])
        for each in tools
    ]
    return Underprompt(agent()).run, agent(tools=own).run


def pydantic_ai_with_a_capability(tools, canned):
    from pydantic_ai.capabilities import ProcessHistory

    async def unchanged(messages):
        return messages

    return pydantic_ai(tools, canned, capabilities=[ProcessHistory(unchanged)])


def langchain(tools, canned):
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
            call = next_call([each.content for each in messages if each.type == "tool"])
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
    return Underprompt(Scripted(), system_prompt=PROMPT).ainvoke, lambda words: bare.ainvoke(
        {"messages": [words]}
    )


def openai_agents(tools, canned):
    from agents import Agent, FunctionTool, Model, ModelResponse, Runner, Usage
    from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage

    from underprompt.integrations.openai_agents import Underprompt

    class Scripted(Model):
        stream_response = None

        async def get_response(self, system_instructions, input, *_, **__):
            if call := next_call([each["output"] for each in input if "output" in each]):
                item = ResponseFunctionToolCall(
                    type="function_call",
                    call_id=f"call_{len(input)}",
                    name=call[0],
                    arguments=json.dumps(call[1]),
                )
            else:
                text = {"type": "output_text", "text": CLOSING, "annotations": []}
                item = ResponseOutputMessage(
                    type="message", id="call_9", role="assistant", status="completed", content=[text]
                )
            return ModelResponse([item], Usage(), None)

    agent = partial(Agent, "timed", instructions=PROMPT, model=Scripted())
    own = [
        FunctionTool(each["name"], each["description"], each["parameters"], canned(each), False)
        for each in tools
    ]
    return Underprompt(agent()).run, partial(Runner.run, agent(tools=own))


def time_adapters(project, loop):
    [(name,)] = project.sql("SELECT first_name || ' ' || last_name FROM contact WHERE id = 1")
    words = f"Is {name} among our first contacts?"
    with project.gate.session(ANA) as session:
        tools, rows = session.tools, str(session.call("query", QUERY))

    def canned(tool):
        async def result(*_, **__):
            return rows if tool["name"] == "query" else '{"shown":true}'

        return result

    def session():
        return project.gate.session(ANA, conversation=f"c{next(_numbers)}")

    def turn(run, wrap=lambda session: session):
        with session() as opened:
            reply = loop.run(run(wrap(opened), words))
        assert "@example." in reply.text
        return reply.session

    def direct(calls, taken):
        with session() as opened:
            taken.append(loop.run(again(calls, opened)))

    for framework in (pydantic_ai, pydantic_ai_with_a_capability, langchain, openai_agents):
        private, bare = framework(tools, canned)
        calls, taken = turn(private, Noting).calls, []
        jobs = partial(turn, private), lambda bare=bare: loop.run(bare(words)), partial(direct, calls, taken)
        whole, theirs, _ = medians(*jobs, rounds=ROUNDS, warm_up=5)
        work = f"A turn through {framework.__name__}, {whole * 1000:.1f} ms end to end, less the framework's"
        beneath = statistics.median(taken[-ROUNDS:])
        report(work, whole - theirs, f"its {len(calls)} Session calls", beneath, at_most=1.2)


def main():
    with contacts() as project, asyncio.Runner() as loop:
        time_adapters(project, loop)


if __name__ == "__main__":
    main()
