"""The model's call of an action, and the running of its function."""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from inspect import isawaitable
from typing import Any

from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal, SetupError, Unavailable
from underprompt.core.results import ToolResult
from underprompt.gate.actions.action import Action
from underprompt.gate.actions.proposals import Proposal
from underprompt.gate.actions.swapping import Swapped, check_drafts, held_tokens, swap
from underprompt.gate.history.own_calls import echoing, note_calls
from underprompt.gate.host import note_failure
from underprompt.gate.request import Request
from underprompt.gate.reveal.clearance import Clearance
from underprompt.gate.reveal.standing import without_values
from underprompt.gate.services import Services
from underprompt.gate.threads import wait_for
from underprompt.gate.tool import Call, Tool
from underprompt.masking.echoes import strings_of
from underprompt.masking.protect import Protector

Lock = AbstractContextManager[Any]

_AWAITING = {"status": "awaiting_approval"}
_ACCEPTED = {"status": "accepted"}
_AWAITS = " It runs once the person has approved it, and you won't hear how it went."


@dataclass(frozen=True, repr=False)
class Outcome:
    """How an approved action went. Only `for_model` may go to the model."""

    # What the function returned.
    value: Any
    # Its exception's type and message, with a placeholder for each personal value.
    error: str | None
    for_model: ToolResult

    def __repr__(self) -> str:
        return f"<Outcome: {'failed' if self.error else 'done'}>"


def register(tools: dict[str, Tool], services: Services, function: Callable[..., Any], **options: Any) -> Any:
    action = Action(function, services.catalog, **options)
    if action.name in tools:
        raise SetupError(
            "invalid_action", f"There is already a tool called {action.name}. Rename the function."
        )
    description = action.description + _AWAITS * action.approval
    tools[action.name] = Tool(action.name, description, action.schema, partial(_call, action))
    services.host.actions[action.name] = action
    return function


def may_run(request: Request, roles: Collection[str] | None) -> bool:
    return any(roles is None or name in roles for name in request.access.roles)


def _call(action: Action, call: Call, raw: dict[str, Any]) -> dict[str, Any]:
    """Nothing here has an effect, since a step may be done again. What has one is left for afterwards."""
    request, markers = call.request, action.markers
    clearance = Clearance(request, call.event, "act", action.name)
    if not may_run(request, action.roles):
        raise Refusal("forbidden", "This account may not use that action.")
    arguments = action.checked(raw)
    held = held_tokens(request, action, arguments)
    check_drafts(clearance, markers, arguments, held)
    if action.approval:
        proposal = Proposal.made_in(request, action.name, arguments, held, markers, action.roles)
        call.afterwards(partial(_await_approval, request, proposal, action.minutes))
        return _AWAITING
    swapped = swap(clearance, markers, arguments, held)
    call.afterwards(lambda lock: run(request, action, arguments, swapped, lock).for_model)
    return _ACCEPTED


def _await_approval(request: Request, proposal: Proposal, minutes: float, lock: Lock) -> dict[str, Any]:
    # Noted only when it runs, they would show in later masking whether it ran.
    with lock:
        note_calls(request, strings_of(proposal.arguments.values()))
    proposal.save(request, minutes)
    return _AWAITING


def run(
    request: Request, action: Action, arguments: Mapping[str, Any], swapped: Swapped, lock: Lock
) -> Outcome:
    """Call it once the log has the values' release. The function runs outside the lock, so it may use the session."""
    value, failure = None, None
    if swapped.values is not None:
        try:
            value = action.function(**action.bound(arguments, swapped.values))
            value = wait_for(value) if isawaitable(value) else value
        except Exception as error:
            value, failure = None, error
            note_failure(f"The action {action.name}", error)

    def masked(event: AuditEvent) -> Outcome:
        result = None
        event.arguments = {"action": action.name, "ran": swapped.values is not None, "failed": bool(failure)}
        # Even with no result to mask, the arguments are noted: a later tool may give them back.
        with suppress(Refusal), echoing([request], strings_of(arguments.values())):
            if action.share_result:
                result = Protector(request.batch(), request.sight.sees, event).protect(value, None)
        return outcome(result, failure and without_values(request, f"{type(failure).__name__}: {failure}"))

    def outcome(result: Any, error: str | None) -> Outcome:
        # A denial, an empty field and a failure all look like a function that returned nothing.
        heard = {**_ACCEPTED, "result": result} if action.share_result else _ACCEPTED
        return Outcome(value, error, ToolResult(heard))

    with lock, suppress(Unavailable, Refusal):
        # Values that the function was given are found again in what it says, whatever the detectors make of them.
        for given in swapped.hidden:
            request.text.seen.add(*given)
        return request.step("action_result", masked)
    return outcome(None, failure and type(failure).__name__)
