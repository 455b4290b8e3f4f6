"""A privacy layer between an AI agent and a business's PostgreSQL records."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from underprompt.access.authorizer import Asking, Authorizer, Resource
    from underprompt.answer import Answer, Plan, StreamedText
    from underprompt.core.errors import Refusal, SetupError, Unavailable, UnderpromptError
    from underprompt.core.kinds import Kind
    from underprompt.core.principal import Principal
    from underprompt.gate.actions.approvals import Approval, Exposure
    from underprompt.gate.actions.markers import Draft, Ref, Token
    from underprompt.gate.actions.running import Outcome
    from underprompt.gate.gate import Gate
    from underprompt.gate.search.model import Embedder
    from underprompt.gate.session import Session
    from underprompt.masking.masker import Masker

__all__ = [
    "Answer",
    "Approval",
    "Asking",
    "Authorizer",
    "Draft",
    "Embedder",
    "Exposure",
    "Gate",
    "Kind",
    "Masker",
    "Outcome",
    "Plan",
    "Principal",
    "Ref",
    "Refusal",
    "Resource",
    "Session",
    "SetupError",
    "StreamedText",
    "Token",
    "Unavailable",
    "UnderpromptError",
]

# Loaded at first use, so that `Masker` alone never loads a database driver.
_HOMES = {
    "Answer": "answer",
    "Plan": "answer",
    "StreamedText": "answer",
    "Outcome": "gate.actions.running",
    **dict.fromkeys(("Approval", "Exposure"), "gate.actions.approvals"),
    **dict.fromkeys(("Draft", "Ref", "Token"), "gate.actions.markers"),
    **dict.fromkeys(("Asking", "Authorizer", "Resource"), "access.authorizer"),
    "Gate": "gate.gate",
    "Embedder": "gate.search.model",
    "Session": "gate.session",
    "Masker": "masking.masker",
    "Principal": "core.principal",
    "Kind": "core.kinds",
    **dict.fromkeys(("Refusal", "SetupError", "Unavailable", "UnderpromptError"), "core.errors"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
