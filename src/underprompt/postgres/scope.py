"""Signing a statement's scope. `schema/repeat/core.sql` checks it."""

import hmac
import time
from collections.abc import Iterable
from hashlib import sha256

from underprompt.postgres.compiler.statement import Statement
from underprompt.postgres.names import TURNSTILE
from underprompt.vault.keys import Keyring

# Long enough for clocks that differ a little.
SCOPE_SECONDS = 300
_HMAC_BLOCK = 64
# The signed tenant as text, or null.
TENANT = "underprompt.tenant(current_setting('underprompt.scope', true))"


class Signer:
    def __init__(self, install_keyring: Keyring) -> None:
        self._key = install_keyring.derive("scope")
        self._keyed = hmac.new(self._key, digestmod="sha256")

    def pads(self) -> tuple[bytes, bytes]:
        """The key as HMAC's inner and outer pads, so that PostgreSQL needs no extension to check it."""
        block = self._key.ljust(_HMAC_BLOCK, b"\0")
        return bytes(byte ^ 0x36 for byte in block), bytes(byte ^ 0x5C for byte in block)

    def scope(self, text: str, tenant: str, entities: Iterable[str], expires: int) -> str:
        claims = "\x1e".join(("", str(expires), "\x1f".join(entities), tenant))
        signature = self._keyed.copy()
        signature.update(f"{claims}\x1e{text}".encode())
        return signature.hexdigest() + claims

    def scoped(
        self, statement: Statement, tenant: str, *, own_plan: bool = False
    ) -> tuple[str, list[object]]:
        """One statement that enters its scope and reads. Binding the last value enters it, and `entered` is planned away.

        With `own_plan` it is planned for this tenant's size, so its text must be this tenant's alone.
        """
        entered = f"(SELECT ${len(statement.values) + 1}::underprompt.scope FROM {TURNSTILE}) entered"
        text = f"SELECT asked.* FROM {entered}, ({statement.text}) asked"
        if own_plan:
            text = f"/* {sha256(tenant.encode()).hexdigest()[:32]} */ {text}"
        scope = self.scope(text, tenant, statement.entities, int(time.time()) + SCOPE_SECONDS)
        return text, [*statement.values, scope]
