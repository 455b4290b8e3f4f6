"""An agent's turn, through an adapter and its framework."""

import asyncio
import os

from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart, ToolFailed
from pydantic_ai.models.function import FunctionModel

from tests.twin.harness import route
from underprompt.integrations.pydantic_ai import Underprompt

os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"


@route()
def agent_turn(turn):
    guess, words, said = (
        str(turn.guess()),
        *(form.format(turn.world.mention(turn.random)) for form in ("Ask {} today.", "No reply from {}.")),
    )

    def look_up(number: int):
        raise ToolFailed(said)

    calls = [("look_up", {"number": 1}), ("look_up", {"number": [guess]}), (f"find {guess}", {})]
    script = iter(
        [[TextPart(f"Is it {guess}?"), *(ToolCallPart(*call) for call in calls)], [TextPart("No.")]]
    )
    model = FunctionModel(lambda *_: ModelResponse(next(script)))
    reply = asyncio.run(Underprompt(Agent(model, tools=[look_up], name="twin")).run(turn.session, words))
    # The first is the instructions, and the day may turn between the two plays.
    return reply.sent[1:]
