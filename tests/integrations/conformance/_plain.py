"""What a host on a plain SDK writes for itself. It masks nothing: that is left to the transport."""

import json
from contextlib import contextmanager

from pydantic import TypeAdapter

from tests.integrations.conformance import HOST_TOOLS

_TOOLS = {tool.__name__: tool for tool in HOST_TOOLS}
_NUMBER = {"type": "object", "properties": {"number": {"type": "integer"}}}


def host_tools(schema_key):
    return [{"name": name, "description": tool.__doc__, schema_key: _NUMBER} for name, tool in _TOOLS.items()]


def defined(tool, schema_key):
    return {"name": tool.__name__, "description": tool.__doc__, schema_key: TypeAdapter(tool).json_schema()}


def run_tool(session, name, arguments):
    if name not in _TOOLS:
        return str(session.call(name, arguments))
    try:
        return json.dumps(_TOOLS[name](**json.loads(arguments)))
    except Exception as error:
        return repr(error)


@contextmanager
def hosted(scene, client, turn):
    """`turn(client, session, history, stream)` yields the model's prose, and runs its tools."""
    history = []

    def say(words, stream):
        history.append({"role": "user", "content": words})
        with scene.session() as session:
            return "".join(piece.text for piece in session.stream(turn(client, session, history, stream)))

    with client:
        yield say
