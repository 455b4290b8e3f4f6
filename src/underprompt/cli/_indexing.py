"""Building the indexes after `apply`, for as long as a person would wait."""

import sys
import time

from rich.console import Console
from rich.progress import track

from underprompt.core.errors import UnderpromptError
from underprompt.gate import known
from underprompt.gate.gate import Gate
from underprompt.gate.search import upkeep as search_upkeep
from underprompt.postgres.setup.host_tenants import host_tenants

PATIENCE_SECONDS = 60
_SECONDS_TO_JUDGE = 3
_TENANTS_TO_JUDGE = 5
_THE_REST = "Nothing is lost: `underprompt worker` and each tenant's first request do the rest."


def build_indexes(dsn: str) -> None:
    """The install is committed by now, so whatever goes wrong here is a warning."""
    try:
        with Gate.from_config() as gate:
            _warn_of_missing_extensions(gate)
            if not _build(gate, host_tenants(dsn, gate.catalog)):
                _warn(f"The indexes need over {PATIENCE_SECONDS} s. {_THE_REST}")
            for entity in known.slow_to_check(gate.services.database):
                _warn(
                    f"A tenant has so many rows of {entity} that checks are slow. Set count_writes = true on it."
                )
    except UnderpromptError as error:
        _warn(f"The indexes aren't complete. {error} {_THE_REST}")
    except KeyboardInterrupt:
        _warn(f"The indexes aren't complete. {_THE_REST}")
        raise


def _build(gate: Gate, tenants: list[str | None]) -> bool:
    deadline, console = time.monotonic() + PATIENCE_SECONDS, Console(stderr=True)
    for name, job in (
        ("Known values", known.catch_up),
        ("Search", search_upkeep.catch_up),
        ("Meaning", search_upkeep.embed),
    ):
        began = time.monotonic()
        shown = track(tenants, name, console=console, transient=True, disable=not console.is_terminal)
        for done, tenant in enumerate(shown):
            if wont_finish(time.monotonic() - began, done, len(tenants), deadline - began):
                return False
            try:
                pieces = job(gate.operator(tenant))
                if time.monotonic() > deadline or any(time.monotonic() > deadline for _ in pieces):
                    return False
            except UnderpromptError as error:
                # An id that no principal can have, or a tenant that was closed, must not hold up the others.
                if error.code not in ("invalid_principal", "keys_destroyed"):
                    raise
    return True


def wont_finish(spent: float, done: int, tenants: int, allowed: float) -> bool:
    """Nobody should wait out the whole minute for work that is plainly going to need more."""
    return spent > _SECONDS_TO_JUDGE and done >= _TENANTS_TO_JUDGE and spent / done * tenants > allowed


def _warn_of_missing_extensions(gate: Gate) -> None:
    services = gate.services
    if not services.extensions.trigrams:
        _warn(
            "Search won't find near spellings. Have a superuser run CREATE EXTENSION pg_trgm, and apply again."
        )
    if services.embedder and not services.extensions.vectors:
        _warn("Search won't match by meaning. Have a superuser run CREATE EXTENSION vector, and apply again.")


def _warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)
