"""What a server may say of an error, and under which HTTP status."""

from underprompt.core.errors import Unavailable, UnderpromptError
from underprompt.gate.host import note_failure

_STATUSES = {
    "unauthenticated": 401,
    **dict.fromkeys(("forbidden", "invalid_principal", "stale_form"), 403),
    **dict.fromkeys(("not_found", "unknown_approval"), 404),
    "changed": 409,
    "too_large": 413,
    "invalid_request": 422,
    "rate_limited": 429,
}


def safe_error(error: Exception, what: str) -> UnderpromptError:
    """A web framework would log or send the text of any exception, and that can hold a value."""
    if isinstance(error, UnderpromptError):
        return error
    note_failure(what, error)
    return Unavailable("unavailable", "The request failed. Try again later.")


def status_of(error: UnderpromptError) -> int:
    return 503 if isinstance(error, Unavailable) else _STATUSES.get(error.code, 400)
