"""Who is calling: a principal from a bearer token that the host's identity provider signed."""

import threading
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import jwt

from underprompt.core.errors import Refusal, SetupError, Unavailable
from underprompt.core.principal import Principal
from underprompt.gate.gate import DEFAULT_PURPOSE, Gate
from underprompt.gate.session import Session
from underprompt.gate.threads import in_thread

# Public-key signatures only: with a shared-secret one, the public key would sign.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_CLOCK_SKEW_SECONDS = 30
# Between them, a key that the issuer withdraws is trusted for five more minutes at most.
_KEYS_SECONDS, _VERIFIED_SECONDS = 240, 60
_MAX_VERIFIED = 10_000


class Caller(NamedTuple):
    principal: Principal
    # From the token, since a caller who could choose it would choose what is revealed.
    purpose: str

    def session(self, gate: Gate, channel: str, conversation: str | None) -> Session:
        return gate.session(self.principal, purpose=self.purpose, conversation=conversation, channel=channel)


class _Minute:
    """Each person's requests since the minute began."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ends = 0.0
        self._counts = Counter[tuple[str | None, str]]()

    def count(self, principal: Principal) -> int:
        with self._lock:
            if (now := time.monotonic()) >= self._ends:
                self._ends = now + 60
                self._counts.clear()
            self._counts[person := (principal.tenant, principal.user)] += 1
            return self._counts[person]


@dataclass(frozen=True)
class Bearer:
    """Checks signature, issuer, audience and expiry. A claim's name may be a path: `realm_access.roles`."""

    issuer: str
    audience: str
    jwks_url: str
    tenant_claim: str = "tenant"
    roles_claim: str = "roles"
    # For one person, on one worker.
    requests_per_minute: int = 600
    _minute: _Minute = field(default_factory=_Minute, init=False, repr=False, compare=False)
    # By a token's digest: its caller, and the time until which that stands.
    _verified: dict[bytes, tuple[Caller, float]] = field(
        default_factory=dict[bytes, Any], init=False, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        keys = urlsplit(self.jwks_url)
        if not (self.issuer and self.audience):
            raise SetupError("no_authentication", "Bearer tokens need an issuer, an audience and a JWKS URL.")
        if keys.scheme != "https" and not (keys.scheme == "http" and keys.hostname in _LOOPBACK):
            raise SetupError(
                "no_authentication", "The JWKS URL must use https, unless it is on this machine."
            )

    @cached_property
    def _keys(self) -> jwt.PyJWKClient:
        return jwt.PyJWKClient(self.jwks_url, timeout=5, lifespan=_KEYS_SECONDS)

    def known_caller(self, token: str) -> Caller | None:
        """Of a token that was verified lately and hasn't expired since. It never waits."""
        caller, until = self._verified.get(_digest(token), (None, 0))
        return caller if time.time() < until else None

    async def acaller(self, token: str) -> Caller:
        return self.known_caller(token) or await in_thread(self.caller, token)

    def caller(self, token: str) -> Caller:
        """It may fetch the keys, so call it in a thread. Every bad token gets the same refusal."""
        if caller := self.known_caller(token):
            return caller
        try:
            claims = jwt.decode(
                token,
                self._keys.get_signing_key_from_jwt(token).key,
                _ALGORITHMS,
                issuer=self.issuer,
                audience=self.audience,
                leeway=_CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "sub"]},
            )
            caller = Caller(self.principal(claims), str(claims.get("purpose") or DEFAULT_PURPOSE))
        except jwt.PyJWKClientConnectionError:
            raise Unavailable(
                "unavailable", "The identity provider's keys can't be fetched. Try again later."
            ) from None
        except (jwt.PyJWTError, SetupError, TypeError, ValueError, AttributeError):
            raise Refusal("unauthenticated", "Send a valid bearer token for this audience.") from None
        if len(self._verified) >= _MAX_VERIFIED:
            self._verified.clear()
        self._verified[_digest(token)] = caller, min(int(claims["exp"]), time.time() + _VERIFIED_SECONDS)
        return caller

    def principal(self, claims: Mapping[str, Any]) -> Principal:
        tenants: dict[str, list[str]] = claims.get("tenants") or {}
        return Principal(
            claims["sub"],
            None if tenants else _claim(claims, self.tenant_claim),
            () if tenants else _claim(claims, self.roles_claim) or (),
            tenants=tenants,
            session=claims.get("sid"),
            attributes=dict(claims.get("attributes") or {}),
            locale=str(claims.get("locale") or "en"),
            timezone=str(claims.get("zoneinfo") or "UTC"),
        )

    def count_request(self, principal: Principal) -> None:
        if self._minute.count(principal) > (limit := self.requests_per_minute):
            raise Refusal("rate_limited", f"A person may make {limit} requests a minute. Wait, then retry.")


def token_in(headers: Mapping[str, str]) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _digest(token: str) -> bytes:
    return sha256(token.encode(errors="replace")).digest()


def _claim(claims: Any, path: str) -> Any:
    if path in claims:
        return claims[path]
    step, _, rest = path.partition(".")
    return _claim(claims[step], rest) if rest and step in claims else None
