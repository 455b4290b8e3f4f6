"""Where a person stands now: their roles as the host last tells them, and any glass they have broken."""

from datetime import datetime

from underprompt.access.roles import Access
from underprompt.core.audit import AuditEvent
from underprompt.core.errors import Refusal, Unavailable
from underprompt.gate.history.texts import valid
from underprompt.gate.request import Request
from underprompt.masking.replace import with_placeholders
from underprompt.postgres.connections.pool import Run
from underprompt.postgres.stores.approvals import PersonStore
from underprompt.postgres.tenants import keyring_context
from underprompt.query.sight import Sight
from underprompt.vault.keys import Unopenable

MAX_GLASS_MINUTES = 60
MAX_REASON = 1_000


def store_of(request: Request, run: Run | None = None, user: str | None = None) -> PersonStore:
    owner = request.state.keyring.derive("approvals", user or request.principal.user)[:16]
    return PersonStore(run or request.services.database.keeper.run, request.tenant, owner)


def reauthorise(request: Request, event: AuditEvent) -> None:
    """Call it first in any step that moves a value. The rest of the request keeps the roles that it finds."""
    services, (purpose, _, _, context) = request.services, request.occasion
    _confirm_key(request)
    access = Access(services.catalog, services.host.current(request.principal), purpose, context)
    # What is worked out from a sight is cached on it, so an unchanged one stays.
    if (access.principal, access.roles) != (request.access.principal, request.access.roles):
        request.access, request.sight = access, Sight(request.sight.rulebook, access)
    request.access.is_glass_broken = access.can("break_glass") and store_of(request).is_glass_broken()
    if request.access.is_glass_broken:
        event.arguments["break_glass"] = True


def _confirm_key(request: Request) -> None:
    """So that a key service that is down, or a key that was withdrawn, stops values at once."""
    services = request.services
    try:
        services.database.root_key.unwrap(request.state.wrapped, keyring_context(request.tenant))
    except (Unopenable, Unavailable):
        # The root key may only have been replaced. If not, this raises, and the worker forgets the tenant's keys.
        services.reload_tenant(request.tenant)


def log_in(request: Request, event: AuditEvent, run: Run) -> None:
    """Logs inside a transaction, which rolls back if the policy or the keys have just changed."""
    if not request.log(event, run):
        raise Unavailable("unavailable", "The privacy settings have just changed. Try again.")


def break_glass(request: Request, reason: str, minutes: float) -> datetime:
    def check(event: AuditEvent) -> str:
        reauthorise(request, event)
        request.require("break_glass")
        if type(reason) is not str or not reason.strip() or len(reason) > MAX_REASON:
            raise Refusal("invalid_arguments", f"Give a reason, of at most {MAX_REASON:,} characters.")
        if type(minutes) not in (int, float) or not 0 < minutes <= MAX_GLASS_MINUTES:
            raise Refusal(
                "invalid_arguments", f"The glass stays broken for at most {MAX_GLASS_MINUTES} minutes."
            )
        return without_values(request, valid(reason))

    masked = request.step("check_break_glass", check)
    event = request.event("break_glass")
    event.arguments, event.reason = {"minutes": minutes}, masked
    with request.services.database.keeper.transaction() as run:
        log_in(request, event, run)
        return store_of(request, run).break_glass(minutes * 60)


def without_values(request: Request, text: str) -> str:
    """With a placeholder for each personal value, and so no token either."""
    hits = request.text.find_many([text], remember=False)[0]
    return with_placeholders(text, hits, request.principal.locale)
