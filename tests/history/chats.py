"""Messages and policies for the history tests."""

import json

from tests.fixtures import ANA
from underprompt.gate.policy.saving import save_policy
from underprompt.policy.rules import Policy

MARIA = {"entity": "contact", "limit": 1}


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def tool(result):
    return {"role": "tool", "tool_call_id": "c1", "content": str(result)}


def called(session, name, arguments):
    """The assistant's message with one tool call, and the tool's with its result."""
    call = {"id": "c1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return [{"role": "assistant", "content": None, "tool_calls": [call]}, tool(session.call(name, arguments))]


def contents(session, *messages):
    return [message["content"] for message in session.mask_history(messages)]


def value_of(token, *fields):
    return {"parts": [{"type": "value", "refs": [token], "fields": list(fields)}]}


def first_ref(session):
    return session.call("query", MARIA)["rows"][0]["ref"]


def set_policy(project, **policy):
    save_policy(project.gate.operator(ANA.tenant), Policy.model_validate(policy))
