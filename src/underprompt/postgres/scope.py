"""Signing a statement's scope. `schema/repeat/core.sql` checks it."""

import hmac
import time
from collections.abc import Sequence

from underprompt.postgres.names import TURNSTILE
from underprompt.postgres.statement import Statement
from underprompt.vault.keys import Keyring

# Long enough for clocks that differ a little.
SCOPE_SECONDS = 300
_HMAC_BLOCK = 64


class Signer:
    def __init__(self, install_keyring: Keyring) -> None:
        self._key = install_keyring.derive("scope")
        self._keyed = hmac.new(self._key, digestmod="sha256")

    def pads(self) -> tuple[bytes, bytes]:
        """The key as HMAC's inner and outer pads, so that PostgreSQL needs no extension to check it."""
        block = self._key.ljust(_HMAC_BLOCK, b"\0")
        return bytes(byte ^ 0x36 for byte in block), bytes(byte ^ 0x5C for byte in block)

    def scope(self, text: str, tenant: str, entities: Sequence[str], expires: int) -> str:
        claims = "\x1e".join((str(expires), "\x1f".join(("", *entities, "")), tenant))
        signature = self._keyed.copy()
        signature.update(f"{claims}\x1e{text}".encode())
        return f"{signature.hexdigest()}\x1e{claims}"

    def scoped(self, statement: Statement, tenant: str) -> tuple[str, list[object]]:
        """One statement that enters its scope and reads, in one round trip.

        The outer test runs once, before the subquery starts. OFFSET 0 keeps the planner from merging the two,
        which could run the views' own test first and leave them empty.
        """
        entering = f"(SELECT underprompt.enter(${len(statement.values) + 1}))"
        text = f"SELECT * FROM {TURNSTILE}, (SELECT * FROM ({statement.text}) asked OFFSET 0) scoped WHERE {entering}"
        scope = self.scope(text, tenant, list(statement.entities), int(time.time()) + SCOPE_SECONDS)
        return text, [*statement.values, scope]
