"""Reading a tenant's sealed vault entries. `ledger` writes them."""

from collections.abc import Sequence

from underprompt.postgres.pool import Pool

_BATCHES = """
SELECT sealed FROM underprompt.vault
WHERE tenant = $1 AND holder = $2 AND expires_at > now()
  AND ($3::text[] IS NULL OR EXISTS (SELECT FROM unnest($3::text[]) hint WHERE strpos(hints, hint) > 0))
ORDER BY id
"""


class StoredVault:
    def __init__(self, keeper: Pool, tenant: str) -> None:
        self._keeper = keeper
        self._tenant = tenant

    def batches(self, holder: bytes, hints: Sequence[str] | None) -> list[bytes]:
        return [sealed for (sealed,) in self._keeper.run(_BATCHES, [self._tenant, holder, hints])]
