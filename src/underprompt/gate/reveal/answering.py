"""From a plan to an answer. `fill` is a reveal's whole path."""

from collections.abc import Mapping
from functools import partial

from underprompt.answer import Answer, Part, Plan, Shown, TextPart, parse_plan
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal, Unavailable, unknown_token
from underprompt.core.results import to_json
from underprompt.gate.history.masker import History
from underprompt.gate.request import Request
from underprompt.gate.reveal.clearance import Clearance
from underprompt.gate.reveal.filling import Filling, Held, tokens_of, unfilled
from underprompt.gate.reveal.part_ids import with_id
from underprompt.gate.reveal.show import RawPlan


def reveal(request: Request, raw: RawPlan, history: History) -> Answer:
    try:
        return history.answer_step(lambda event: fill(request, event, raw))
    except Unavailable:
        # With no log entry no value moves, but the model's words still stand.
        return history.noted_words(_answer(request, parse_plan(raw), {}))


def fill(request: Request, event: AuditEvent, raw: RawPlan) -> Answer:
    """Validate, look up, authorise and read fresh. The step around it logs before the answer is released and rendered."""

    def read(tenant: Request, parts: dict[int, Part], held: Held, event: AuditEvent) -> dict[int, Shown]:
        clearance = Clearance(tenant, event, "reveal")  # The key, and the person's roles as they are now.
        filling = Filling(clearance, parts.values(), held)  # Each field is checked, and put to those roles.
        filled = filling.read()  # As the revealer. The host's authorizer then has its say on each record.
        return {at: with_id(tenant, parts[at], each) for at, each in zip(parts, filled, strict=True)}

    plan = _parsed(event, raw)
    shown: dict[int, Shown] = {}
    try:
        for tenant, parts, held in _by_tenant(request, plan):  # Every token must be this person's.
            work = partial(read, tenant, parts, held)
            # Each tenant's log records its own values.
            shown |= work(event) if tenant is request else tenant.step(event.tool, work)
    except Unavailable:
        event.denied += sum(not isinstance(part, TextPart) for part in plan.parts) - len(shown)
    return _answer(request, plan, shown)


def check_plan(request: Request, event: AuditEvent, raw: RawPlan) -> str:
    """The plan as JSON, for a later `fill`. It refuses what that would, and reads no record."""
    plan = _parsed(event, raw)
    for sibling in request.siblings:
        sibling.refresh()
    for tenant, parts, held in _by_tenant(request, plan):
        # No value moves, so no log hears of a broken glass.
        Filling(Clearance(tenant, tenant.event(event.tool), "reveal"), parts.values(), held)
    return _answer(request, plan, {}).for_model


def _parsed(event: AuditEvent, raw: RawPlan) -> Plan:
    plan = parse_plan(raw)
    event.arguments = {"parts": [part.type for part in plan.parts]}
    return plan


def _by_tenant(request: Request, plan: Plan) -> list[tuple[Request, dict[int, Part], Held]]:
    """Each tenant's parts and tokens. One token that this person doesn't hold, here and now, discards the plan."""
    left = {at: part for at, part in enumerate(plan.parts) if tokens_of(part)}
    found: list[tuple[Request, dict[int, Part], Held]] = []
    missing = {token for part in left.values() for token in tokens_of(part)}
    for tenant in (request, *request.siblings):
        tenant.start()
        held = tenant.vault.presume(missing) if tenant is request else tenant.vault.look_up(missing)
        missing -= held.keys()
        if parts := {at: left.pop(at) for at in list(left) if held.keys() >= set(tokens_of(left[at]))}:
            found.append((tenant, parts, held))
    if missing:
        raise unknown_token()
    if left:
        raise Refusal("invalid_plan", "Invalid plan: a part takes tokens of one tenant.")
    return found


def _answer(request: Request, plan: Plan, shown: Mapping[int, Shown]) -> Answer:
    filled = [shown.get(at) or unfilled(part) for at, part in enumerate(plan.parts)]
    parts = [{"type": part.type, **part.model_dump(exclude_defaults=True)} for part in plan.parts]
    return Answer(filled, to_json({"parts": parts}), request.principal.locale, request.principal.timezone)
