"""The masking transport's own time against the session's beneath it, and a late turn against an early one.

The provider is in memory. The transport's time is a masked request's, less the same request sent bare and less
the session's calls. Each request is a new session's, with a new question. A stream has about 55 events.
"""

import asyncio
import inspect
import json
import statistics
import time
from itertools import count

import httpx2

from benchmarks.harness import contacts, report
from tests.fixtures import ANA
from tests.parts.provider_formats import MODEL_CALLS, Reply
from underprompt.integrations.sdks import (
    AsyncMaskingTransport,
    MaskingTransport,
    anthropic_tools,
    chat_tools,
    responses_tools,
)

ROUNDS, WARM_UP = 60, 5
# Each API's key for its history, its tools, and one past turn as its messages.
APIS = {
    "/chat/completions": (
        "messages",
        chat_tools,
        lambda reply, result: [
            reply["choices"][0]["message"],
            {"role": "tool", "tool_call_id": "call_1_0", "content": result},
        ],
    ),
    "/responses": (
        "input",
        responses_tools,
        lambda reply, result: [
            *reply["output"],
            {"type": "function_call_output", "call_id": "call_1_0", "output": result},
        ],
    ),
    "/messages": (
        "messages",
        anthropic_tools,
        lambda reply, result: [
            {"role": "assistant", "content": reply["content"]},
            {
                "role": "user",
                "content": [{"type": "tool_result", "tool_use_id": "call_1_0", "content": result}],
            },
        ],
    ),
}


class Timed:
    """A session that adds up the time of its calls."""

    def __init__(self, session):
        self.session, self.seconds = session, 0

    def __getattr__(self, name):
        def call(*arguments):
            started = time.perf_counter()
            result = getattr(self.session, name)(*arguments)
            return awaited(result, started) if inspect.isawaitable(result) else ended(result, started)

        async def awaited(result, started):
            return ended(await result, started)

        def ended(result, started):
            self.seconds += time.perf_counter() - started
            return result

        return call


async def seconds_to_send(client, request):
    started = time.perf_counter()
    if inspect.isawaitable(response := client.send(request)):
        await response
    return time.perf_counter() - started


async def one_by_one(chunks):
    for chunk in chunks:
        yield chunk


class Conversation:
    def __init__(self, project, path, turns, *, stream=False, is_async=False):
        self.gate, self.path, self.stream, self.id = (
            project.gate,
            path,
            stream,
            f"{path} {turns} {stream} {is_async}",
        )
        self.key, tools, as_messages = APIS[path]
        self.names = [name for (name,) in project.sql("SELECT first_name || ' ' || last_name FROM contact")]
        self.numbers, self.history, self.samples = count(), [], []
        self.client, self.masking, self.chunked = (
            (httpx2.AsyncClient, AsyncMaskingTransport, one_by_one)
            if is_async
            else (httpx2.Client, MaskingTransport, iter)
        )
        self.shared = self.client(transport=httpx2.MockTransport(self._answer))
        for turn in range(turns - 1):
            with self.gate.session(ANA, conversation=self.id) as session:
                self.tools = tools(session)
                arguments = {"entity": "contact", "select": ["email", "balance"], "limit": 3, "offset": turn}
                called = MODEL_CALLS[path](Reply(calls=[("query", arguments)]), 1)[0]
                said = f"The balance of account {turn} is up to date, and nothing is overdue."
                session.record_model_turn(said)
                self.history += [
                    self._question(),
                    *as_messages(called, str(session.call("query", arguments))),
                    {"role": "assistant", "content": said},
                ]

    def _question(self):
        number = next(self.numbers)
        return {"role": "user", "content": f"What does {self.names[number]} owe on order {number}?"}

    def _answer(self, _):
        headers = {"content-type": "text/event-stream" if self.stream else "application/json"}
        return httpx2.Response(200, headers=headers, content=self.chunked(self.chunks))

    async def sample(self):
        said = Reply(f"Nothing is owed on order {next(self.numbers)}, and the account is up to date. " * 6)
        whole, events = MODEL_CALLS[self.path](said, 1)
        texts = [f"data: {json.dumps(event)}\n\n" for event in events] if self.stream else [json.dumps(whole)]
        self.chunks = [text.encode() for text in texts]
        body = {"model": "gpt-5", "tools": self.tools, self.key: [*self.history, self._question()]}
        request = httpx2.Request("POST", f"http://127.0.0.1/v1{self.path}", json=body)
        with self.gate.session(ANA, conversation=self.id) as session:
            timed = Timed(session)
            whole = await seconds_to_send(self.client(transport=self.masking(timed, self.shared)), request)
            added = whole - await seconds_to_send(self.shared, request)
        self.samples.append((added, timed.seconds, added - timed.seconds, whole))

    def medians(self):
        return [statistics.median(column) for column in zip(*self.samples[WARM_UP:], strict=True)]


async def main():
    with contacts(tenants=1) as project:
        for path in APIS:
            early, late = (Conversation(project, path, turns) for turns in (2, 50))
            named = {"2": early, "50": late, "2, streamed": Conversation(project, path, 2, stream=True)}
            named["2, streamed and async"] = Conversation(project, path, 2, stream=True, is_async=True)
            for _ in range(WARM_UP + ROUNDS):
                for conversation in named.values():
                    await conversation.sample()
            for turn, conversation in named.items():
                _, beneath, own, whole = conversation.medians()
                work = (
                    f"A request to {path} at turn {turn}, {whole * 1000:.1f} ms end to end, less the client's"
                )
                report(work, beneath + own, "its Session calls", beneath, at_most=1.2)
            report(f"masking turn 50, {path}", late.medians()[0], "turn 2", early.medians()[0], at_most=2)


if __name__ == "__main__":
    asyncio.run(main())
