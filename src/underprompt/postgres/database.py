"""A worker's way into the database: a pool for each role, checked against the install."""

import os

from underprompt.core.errors import Unavailable
from underprompt.policy.catalog import Catalog
from underprompt.postgres.credentials import Credentials, password_name
from underprompt.postgres.installed import read_install
from underprompt.postgres.names import Login, Viewer
from underprompt.postgres.pool import Pool, Rows
from underprompt.postgres.scope import Signer
from underprompt.postgres.statement import Statement


class Database:
    def __init__(self, catalog: Catalog, credentials: Credentials) -> None:
        self.catalog = catalog
        settings = catalog.database
        primary = os.environ.get("UNDERPROMPT_DSN") or settings.dsn
        replica = os.environ.get("UNDERPROMPT_REPLICA_DSN") or settings.replica_dsn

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
            keyring, self.not_null = read_install(connection, catalog, self.root_key)
        self.signer = Signer(keyring)

    def read(self, viewer: Viewer, tenant: str, statement: Statement, *, primary: bool = False) -> Rows:
        """Runs a statement over the views, scoped to one tenant. The reader uses the replica unless told not to."""
        if viewer not in self._viewers:
            raise Unavailable(
                "unavailable", "This process can't reveal: it has no password for the revealer."
            )
        replica = self._replica if viewer == "reader" and not primary else None
        return (replica or self._viewers[viewer]).run(*self.signer.scoped(statement, tenant))

    def close(self) -> None:
        for pool in filter(None, (self.keeper, self._replica, *self._viewers.values())):
            pool.close()
