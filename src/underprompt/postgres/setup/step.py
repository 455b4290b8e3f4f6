"""One step of `apply`."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Step:
    sql: str = field(repr=False)
    # The entity to blame if it fails.
    entity: str | None = None
    # Literals in `sql` that are key material.
    secrets: Sequence[str] = field(default=(), repr=False)

    def for_review(self) -> str:
        """What stands for a secret is no valid value, so a script that is run as printed fails whole."""
        sql = self.sql.strip().removesuffix(";")
        for secret in self.secrets:
            sql = sql.replace(secret.strip(), "/* withheld */")
        return sql
