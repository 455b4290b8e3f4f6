"""A worker's way into the database: a pool for each role, checked against the install."""

import math
import os
import time

import orjson
from pydantic import ValidationError

from underprompt.core.errors import SetupError, Unavailable
from underprompt.policy.catalog import Catalog
from underprompt.policy.succession import still_holds
from underprompt.postgres.compiler.statement import Statement
from underprompt.postgres.connections.pool import Pool, Rows
from underprompt.postgres.credentials import Credentials, password_name
from underprompt.postgres.installed import read_install
from underprompt.postgres.names import Login, Viewer, view_name
from underprompt.postgres.scope import Signer

_APPLIED_SINCE = (
    "SELECT xmin::text, catalog::text, not_null::text FROM underprompt.install WHERE xmin::text <> $1"
)
_SIZES_SECONDS = 300


def _is_upheld(ours: Catalog, applied: str) -> bool:
    try:
        return still_holds(ours, Catalog.model_validate_json(applied))
    except ValidationError:  # A newer release wrote it.
        return False


class Database:
    def __init__(self, catalog: Catalog, credentials: Credentials) -> None:
        self.catalog = catalog
        settings = catalog.database
        primary = os.environ.get("UNDERPROMPT_DSN") or settings.dsn
        replica = os.environ.get("UNDERPROMPT_REPLICA_DSN") or settings.replica_dsn
        if not primary.strip():
            # libpq would send the roles' passwords to whichever server is its default.
            raise SetupError(
                "invalid_dsn", "No database is named. Set dsn under [database], or UNDERPROMPT_DSN."
            )

        def pool(login: Login, dsn: str) -> Pool:
            return Pool(
                dsn, credentials.role(login), credentials.require(password_name(login)), settings.pool_size
            )

        self.root_key = credentials.root_key()
        self.keeper = pool("keeper", primary)
        self._viewers: dict[Viewer, Pool] = {"reader": pool("reader", primary)}
        self._replica = pool("reader", replica) if replica else None
        # A process that only talks to the model can go without, and then can't reveal.
        if credentials.get(password_name("revealer")):
            self._viewers["revealer"] = pool("revealer", primary)
        with self.keeper.connect() as connection:
            record, keyring = read_install(connection, catalog, self.root_key)
        self.not_null, self._applied, self._version = record.not_null, record.catalog, ""
        self.signer = Signer(keyring)
        self._unusual_tenants: set[str | None] = set()
        self._sized_at = -math.inf

    def follow_install(self) -> None:
        """Raises if a catalog has been applied that this worker's own no longer follows. `apply` has every tenant
        loaded again, so that is when to call it.
        """
        for version, applied, not_null in self.keeper.run(_APPLIED_SINCE, [self._version]):
            if applied != self._applied and not _is_upheld(self.catalog, applied):
                raise Unavailable(
                    "unavailable",
                    "A different underprompt.toml has been applied. Restart this worker with it.",
                )
            self.not_null, self._version = orjson.loads(not_null), version
        if time.monotonic() - self._sized_at > _SIZES_SECONDS:
            self._unusual_tenants = {
                each for (each,) in self.keeper.run("SELECT underprompt.unusual_tenants()")
            }
            self._sized_at = time.monotonic()

    def read(self, viewer: Viewer, tenant: str, statement: Statement, *, primary: bool = False) -> Rows:
        """Runs a statement over the views, scoped to one tenant. The reader uses the replica unless told not to."""
        if viewer not in self._viewers:
            raise Unavailable(
                "unavailable", "This process can't reveal: it has no password for the revealer."
            )
        replica = self._replica if viewer == "reader" and not primary else None
        own_plan = tenant in self._unusual_tenants or None in self._unusual_tenants
        return (replica or self._viewers[viewer]).run(
            *self.signer.scoped(statement, tenant, own_plan=own_plan)
        )

    def has_rows(self, tenant: str) -> bool:
        """Whether the host knows this tenant. A single-tenant database always does."""
        statement = Statement()
        statement.entities = {name for name, entity in self.catalog.entities.items() if entity.tenant_column}
        tests = (f"EXISTS (SELECT FROM {view_name('reader', name)})" for name in sorted(statement.entities))
        statement.text = f"SELECT {' OR '.join(tests) or 'true'}"
        return self.read("reader", tenant, statement, primary=True)[0][0]

    def close(self) -> None:
        for pool in filter(None, (self.keeper, self._replica, *self._viewers.values())):
            pool.close()
