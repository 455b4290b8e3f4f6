"""Signing in to the console without a host: the operator's one-time link becomes a browser's secret."""

import secrets
from collections.abc import Callable
from dataclasses import asdict, replace
from hashlib import sha256
from typing import Literal

import orjson

from underprompt.core.errors import SetupError
from underprompt.core.principal import Principal
from underprompt.gate.gate import Gate
from underprompt.postgres.database import Database
from underprompt.postgres.stores import sign_ins
from underprompt.vault.keys import Unopenable

LINK_MINUTES = 15
BROWSER_HOURS = 8

# Part of the hash, so that neither kind of secret works as the other.
_Use = Literal["link", "browser"]
_Read = Callable[[Database, str, bytes], bytes | None]


def new_link(gate: Gate, principal: Principal) -> str:
    """The secret of a link that signs this person in once."""
    if not set(principal.roles) <= set(gate.catalog.roles):
        raise SetupError("invalid_principal", f"Unknown role. Use one of: {', '.join(gate.catalog.roles)}.")
    return _issue(gate, principal, "link", LINK_MINUTES * 60)


def link_holder(gate: Gate, link: str) -> Principal | None:
    """Whom the link would sign in. It stays unspent."""
    return _principal(gate, link, "link", sign_ins.find)


def spend_link(gate: Gate, link: str) -> str | None:
    """The browser's secret, or None if the link is unknown, spent or too old."""
    if not (principal := _principal(gate, link, "link", sign_ins.take)):
        return None
    gate.session(principal, channel="console").request().step("sign_in", lambda _: None)
    return _issue(gate, replace(principal, session=secrets.token_hex(16)), "browser", BROWSER_HOURS * 3600)


def signed_in(gate: Gate, secret: str) -> Principal | None:
    return _principal(gate, secret, "browser", sign_ins.find)


def sign_out(gate: Gate, secret: str) -> None:
    _principal(gate, secret, "browser", sign_ins.take)


def _digest(secret: str, use: _Use) -> bytes:
    return sha256(orjson.dumps([use, secret])).digest()


def _issue(gate: Gate, principal: Principal, use: _Use, seconds: float) -> str:
    request = gate.session(principal, channel="console").request()
    request.refresh()
    secret = f"{request.tenant.encode().hex()}-{secrets.token_hex(20)}"
    digest = _digest(secret, use)
    sealed = request.state.keyring.seal(orjson.dumps(asdict(principal)), digest)
    sign_ins.add(gate.services.database, request.tenant, digest, principal.user, sealed, seconds)
    return secret


def _principal(gate: Gate, secret: str, use: _Use, read: _Read) -> Principal | None:
    try:
        tenant = bytes.fromhex(secret.partition("-")[0]).decode()
    except ValueError:
        return None
    if not (secret and (tenant + secret).isprintable()):
        return None
    digest = _digest(secret, use)
    if not (sealed := read(gate.services.database, tenant, digest)):
        return None
    # The second try is for a worker that hasn't yet seen a rotation.
    for load in (gate.services.tenant, gate.services.reload_tenant):
        try:
            return Principal(**orjson.loads(load(tenant).keyring.open(sealed, digest)))
        except Unopenable:
            continue
    return None
