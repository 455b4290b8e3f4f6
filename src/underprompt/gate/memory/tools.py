"""The `remember`, `memories` and `recall` tools."""

from functools import partial
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from underprompt.core.arguments import parse_arguments, schema_of
from underprompt.core.validation import Closed
from underprompt.gate.memory import memories
from underprompt.gate.memory.recall import recall
from underprompt.gate.tool import Call, Tool

Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=memories.MAX_CHARACTERS)
]
Topic = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=memories.MAX_TOPIC_CHARACTERS)
]


class Remember(Closed):
    text: Text = Field(description=f"At most {memories.MAX_CHARACTERS} characters.")
    topic: Topic | None = Field(
        default=None,
        description="For a fact about the person themselves, such as language. It replaces that topic in their profile.",
    )


class Recall(Closed):
    text: Text = Field(description="Key words and pseudonyms.")


def _remember(call: Call, arguments: dict[str, Any]) -> dict[str, Any]:
    given, request = parse_arguments(Remember, arguments), call.request
    request.refresh()
    topic = request.text.mask_own(given.topic) if given.topic else None
    memories.save(request, "assistant", request.text.mask_own(given.text), topic)
    return {"remembered": True}


def _memories(call: Call, arguments: dict[str, Any]) -> dict[str, Any]:
    parse_arguments(Closed, arguments)
    return memories.read(call.request, call.event)


def _recall(call: Call, arguments: dict[str, Any]) -> dict[str, Any]:
    return {"recalled": recall(call.request, call.event, parse_arguments(Recall, arguments).text)}


REMEMBER = Tool(
    "remember",
    "Saves a note for this person's later conversations. Name a record by its ref: that stays linked to it.",
    partial(schema_of, Remember),
    _remember,
)
MEMORIES = Tool(
    "memories",
    "Lists this person's profile and saved notes, with tokens that you can use now.",
    partial(schema_of, Closed),
    _memories,
)
RECALL = Tool(
    "recall", "Searches this person's past messages, and your replies.", partial(schema_of, Recall), _recall
)
