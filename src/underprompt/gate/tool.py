"""What a tool is."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, NamedTuple, TypedDict

from underprompt.answer import Answer
from underprompt.core.audit import AuditEvent
from underprompt.gate.request import Request

_TENANT = {"type": "string", "description": "Which of the person's tenants this is for."}

# Runs once, after its call is logged and outside the session's lock, which it is given. The model gets what it returns.
Effect = Callable[[AbstractContextManager[Any]], dict[str, Any]]


class ToolDefinition(TypedDict):
    name: str
    description: str
    parameters: dict[str, Any]


class Call(NamedTuple):
    request: Request
    event: AuditEvent
    # Hands an answer to the host, once the call is logged.
    show: Callable[[Answer], None]
    afterwards: Callable[[Effect], None]


@dataclass(frozen=True)
class Tool:
    """`run` gets the model's arguments unchecked, inside a step. What it returns goes to the model."""

    name: str
    description: str
    schema: Callable[[], dict[str, Any]]
    run: Callable[[Call, dict[str, Any]], dict[str, Any]]
    is_per_tenant: bool = True

    def definition(self, *, names_tenant: bool) -> ToolDefinition:
        schema = self.schema()
        if names_tenant and self.is_per_tenant:
            schema["properties"] = {"tenant": dict(_TENANT), **schema["properties"]}
            schema["required"] = ["tenant", *schema.get("required", ())]
        return {"name": self.name, "description": self.description, "parameters": schema}
