"""What waits for the person: listing it with its real text, approving it and declining it."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple, NoReturn

from underprompt.answer import Answer, ShownCard
from underprompt.answer.shown import DENIED
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal, SetupError, Unavailable
from underprompt.core.results import ToolResult
from underprompt.gate.actions import exposure
from underprompt.gate.actions.markers import packed, unpacked
from underprompt.gate.actions.proposals import ID_BYTES, Proposal
from underprompt.gate.actions.running import Outcome, may_run, run
from underprompt.gate.actions.swapping import Swapped, swap
from underprompt.gate.history.masker import History
from underprompt.gate.request import Request
from underprompt.gate.reveal.clearance import Clearance
from underprompt.gate.reveal.standing import log_in, store_of


@dataclass(frozen=True, repr=False)
class Approval:
    """Holds real values. Its `id` stands for this very text: if a record changes, so does the id."""

    id: str
    action: str
    tenant: str | None
    conversation: str | None
    expires_at: datetime
    # A card of the arguments, in any medium.
    shown: Answer
    # False when a value is denied, missing or empty, or isn't the recipient's own.
    can_run: bool

    @property
    def arguments(self) -> dict[str, str]:
        """Each argument as the person reads it."""
        return {field["field"]: field["text"] for field in self.shown.parts[0]["fields"]}

    def __repr__(self) -> str:
        return f"<Approval of {self.action}>"


class _Waiting(NamedTuple):
    # The request that proposed it, resumed.
    request: Request
    id: bytes
    expires_at: datetime
    proposal: Proposal


def _waiting(request: Request, id_: bytes | None = None) -> Iterator[_Waiting]:
    request.refresh()
    store = store_of(request)
    for pending in store.pending(id_):
        if proposal := Proposal.opened(request, store.owner, pending.sealed):
            yield _Waiting(proposal.resumed(request), pending.id, pending.expires_at, proposal)


def _read(waiting: _Waiting, event: AuditEvent) -> tuple[Approval, Swapped]:
    """Authorises again and reads fresh, whether it is to be shown or run."""
    request, proposal = waiting.request, waiting.proposal
    event.arguments = {"action": proposal.action}
    held = request.vault.look_up({token for group in proposal.tokens[1] for token in group[3]})
    swapped = Swapped(dict.fromkeys(proposal.arguments, DENIED), None)
    # A refusal here means that the catalog or the policy has changed since it was proposed.
    with suppress(Refusal):
        if proposal.action == exposure.NAME:
            swapped = exposure.read(request, event, proposal.arguments, held)
        else:
            clearance = Clearance(request, event, "act", proposal.action)
            markers = {name: unpacked(stored) for name, stored in proposal.markers.items()}
            if may_run(request, proposal.roles):
                swapped = swap(clearance, markers, proposal.arguments, held)
    principal = request.principal
    card = ShownCard(proposal.action, list(swapped.shown), [list(swapped.shown.values())])
    covered = repr([[cell.value for cell in swapped.shown.values()], proposal.arguments])
    id_ = waiting.id + request.state.keyring.derive("approved", covered)[:ID_BYTES]
    shown, can_run = Answer([card], "", principal.locale, principal.timezone), swapped.values is not None
    about = proposal.action, principal.tenant, proposal.conversation, waiting.expires_at
    return Approval(id_.hex(), *about, shown, can_run), swapped


def pending(request: Request, id_: bytes | None = None) -> list[Approval]:
    return [each.request.step("approval", partial(_read, each))[0] for each in _waiting(request, id_)]


def _unknown(_: AuditEvent) -> NoReturn:
    raise Refusal("unknown_approval", "That approval is unknown, has expired or was already decided.")


def _find(requests: list[Request], id_: str, tool: str) -> _Waiting:
    with suppress(ValueError, TypeError):
        wanted = bytes.fromhex(id_)[:ID_BYTES]
        for request in requests:
            for waiting in _waiting(request, wanted):
                return waiting
    return requests[0].step(tool, _unknown)


def _take(waiting: _Waiting, event: AuditEvent) -> None:
    """Removes it and logs that in one transaction, so one worker wins and nothing runs unlogged."""
    request = waiting.request
    with request.services.database.keeper.transaction() as transaction:
        if is_taken := store_of(request, transaction).take(waiting.id):
            log_in(request, event, transaction)
    if not is_taken:
        request.step(event.tool, _unknown)


def approve(requests: list[Request], id_: str) -> Outcome:
    waiting = _find(requests, id_, "approve")
    request, proposal = waiting.request, waiting.proposal
    action = request.services.host.actions.get(proposal.action)
    markers = action and {name: packed(marker) for name, marker in action.markers.items()}
    if proposal.action != exposure.NAME and action is None:
        raise SetupError(
            "unknown_action", f"This process has no action {proposal.action}. Register it on every worker."
        )

    def check(event: AuditEvent) -> tuple[Swapped, AuditEvent]:
        approval, swapped = _read(waiting, event)
        if not approval.can_run or (action and not may_run(request, action.roles)):
            raise Refusal(
                "forbidden", "Something that it needs is not available to this account. Decline it."
            )
        if action and (
            markers != proposal.markers or action.checked(proposal.arguments) != proposal.arguments
        ):
            raise Refusal("changed", "The action's arguments have changed. Decline it, and ask for it again.")
        if approval.id != id_:
            raise Refusal("changed", "Its text has changed since it was shown. List the approvals again.")
        return swapped, event

    swapped, checked = request.step("approval", check)
    # A conversation's history spans all of the person's tenants.
    others = (each for each in requests if each.tenant != request.tenant)
    request.siblings = [Request(each.services, each.principal, request.occasion) for each in others]
    for sibling in request.siblings:
        sibling.refresh()
    event = request.event("approve")
    event.arguments, event.records = checked.arguments, checked.records
    _take(waiting, event)
    if not action:
        assert swapped.values is not None
        return Outcome(swapped.values["rows"], None, ToolResult(swapped.values))
    outcome = run(request, action, proposal.arguments, swapped, nullcontext())
    if action.share_result:
        # Masked again in a later history, an argument that it repeats would meet the known values.
        with suppress(Unavailable):
            History([request, *request.siblings], {}).noted_data(request, outcome.for_model, action.name)
    return outcome


def decline(requests: list[Request], id_: str) -> None:
    waiting = _find(requests, id_, "decline")
    waiting.request.refresh()
    event = waiting.request.event("decline")
    event.arguments = {"action": waiting.proposal.action}
    _take(waiting, event)


@dataclass(frozen=True, repr=False)
class Exposure:
    """The real `rows` for the processor or, when the grant asks for review, the `approval` that gives them."""

    rows: list[dict[str, Any]] | None
    approval: Approval | None


def expose(request: Request, refs: list[str], fields: list[str], processor: str) -> Exposure:
    found = request.step("expose", lambda event: exposure.ask(request, event, refs, fields, processor))
    if not isinstance(found, Proposal):
        return Exposure(found, None)
    id_ = found.save(request, request.services.catalog.limits.conversation_minutes)
    if approvals := pending(request, id_):
        return Exposure(None, approvals[0])
    raise Unavailable("unavailable", "The review was decided or erased meanwhile. Ask again.")
