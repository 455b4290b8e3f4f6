"""The statements of `apply` and `detach`. Working them out changes nothing."""

import re
from collections.abc import Iterator, Sequence

import orjson
from psycopg.sql import quote

from underprompt.policy.catalog import Catalog
from underprompt.postgres.connections.connect import Connection
from underprompt.postgres.credentials import Credentials
from underprompt.postgres.feeds.views import change_view_statements
from underprompt.postgres.installed import INSTALL_CONTEXT, SCHEMA_FILES, pending_migrations, read_record
from underprompt.postgres.names import LOGINS, TURNSTILE, VIEWERS, quoted, view_schema
from underprompt.postgres.scope import Signer
from underprompt.postgres.setup import row_security
from underprompt.postgres.setup.grants import PROTECT_OUR_TABLES, revoke_from_all_but
from underprompt.postgres.setup.host import check_host, host_columns, not_null_columns
from underprompt.postgres.setup.logins import Logins
from underprompt.postgres.setup.step import Step
from underprompt.postgres.setup.views import Views, fingerprint
from underprompt.vault.keys import Keyring

_BOOTSTRAP = """
CREATE SCHEMA underprompt;
CREATE TABLE underprompt.migrations (name text PRIMARY KEY, applied_at timestamptz DEFAULT now())
"""


def detaching(connection: Connection) -> Iterator[Step]:
    # Every read locks this view first. Holding it, we can lock the others in any order with no deadlock.
    yield Step(f"CREATE OR REPLACE VIEW {TURNSTILE} AS SELECT")
    yield from (Step(f"DROP SCHEMA IF EXISTS {view_schema(viewer)} CASCADE") for viewer in VIEWERS)
    yield from row_security.removing(connection)


def _upsert(table: str, values: Sequence[object], updated: str) -> Step:
    changes = ", ".join(f"{column} = excluded.{column}" for column in updated.split())
    return Step(
        f"INSERT INTO underprompt.{table} VALUES (true, {', '.join(map(quote, values))})\n"
        f"ON CONFLICT (only_row) DO UPDATE SET {changes}",
        secrets=[quote(value) for value in values if isinstance(value, bytes)],
    )


class Script:
    """Raises `SetupError` where the catalog, the secrets or the host's tables don't allow an install."""

    def __init__(
        self,
        connection: Connection,
        catalog: Catalog,
        credentials: Credentials,
        *,
        rls: bool | None,
        set_passwords: bool,
    ) -> None:
        self._connection, self._catalog = connection, catalog
        self._record = record = read_record(connection)
        self._rls = bool(record and record.row_security) if rls is None else rls
        self._columns = host_columns(connection, catalog)
        self._tables = check_host(connection, catalog)
        row_security.check_no_rows_are_hidden(connection, self._tables, rls=self._rls)
        if record:
            self._keyring, self._wrapped = record.open(credentials.root_key()), record.keyring
        else:
            credentials.generate_root_key()
            self._keyring = Keyring.generate()
            self._wrapped = self._keyring.wrapped(credentials.root_key(), INSTALL_CONTEXT)
        self._logins = Logins(connection, credentials, record, self._keyring, set_passwords=set_passwords)

    def steps(self) -> Iterator[Step]:
        if not self._record:
            yield Step(_BOOTSTRAP)
        yield from self._logins.steps(self._catalog.limits, rls=self._rls)
        yield from detaching(self._connection)
        yield Step(revoke_from_all_but([]))
        yield from self._schema()
        yield from self._install_rows()
        yield self._tenant_check()
        yield Step(self._with_roles(PROTECT_OUR_TABLES))
        yield from self._views()
        # The host's default privileges have just been granted on all that is new.
        yield Step(revoke_from_all_but([self._logins.role(login) for login in LOGINS]))
        if self._rls:
            owner = self._logins.role("views")
            yield from row_security.adding(
                self._connection, self._catalog, self._columns, self._tables, owner
            )

    def _with_roles(self, sql: str) -> str:
        """Our SQL files write a role as `:reader`, `:revealer` or `:keeper`."""
        placeholder = rf"(?<![:\w]):({'|'.join(LOGINS)})\b"
        return re.sub(placeholder, lambda found: quoted(self._logins.role(found[1])), sql)

    def _schema(self) -> Iterator[Step]:
        """Files in `tables` run once each, in order. Those in `repeat` hold functions and grants."""
        for name in pending_migrations(self._record.migrations if self._record else ()):
            yield Step((SCHEMA_FILES / "tables" / f"{name}.sql").read_text("utf-8"))
            yield Step(f"INSERT INTO underprompt.migrations VALUES ({quote(name)})")
        for file in sorted((SCHEMA_FILES / "repeat").glob("*.sql")):
            yield Step(self._with_roles(file.read_text("utf-8")))

    def _install_rows(self) -> Iterator[Step]:
        not_null = orjson.dumps(not_null_columns(self._columns)).decode()
        applied = self._catalog.model_dump_json(by_alias=True, exclude={"database"}, exclude_defaults=True)
        install = self._wrapped, fingerprint(self._catalog), not_null, self._logins.prefix, self._rls, applied
        # The keyring stays as it is, since a rotation of the root key may be wrapping it anew.
        yield _upsert("install", install, "catalog_fingerprint not_null role_prefix row_security catalog")
        # No worker can release a result until it has loaded its tenant again, and with that this catalog.
        yield Step("UPDATE underprompt.tenants SET revision = DEFAULT")
        yield _upsert("signing_key", Signer(self._keyring).pads(), "inner_pad outer_pad")
        yield _upsert("passwords", self._logins.digests(), " ".join(LOGINS))

    def _tenant_check(self) -> Step:
        """A tenant "03" would read tenant 3's rows under another tenant's policy, so an id has one spelling."""
        types = {
            self._columns[name][entity.tenant_column].base_type
            for name, entity in self._catalog.entities.items()
            if entity.tenant_column
        }
        test = " AND ".join(f"$1::{type_}::text = $1" for type_ in sorted(types)) or "true"
        body = f"BEGIN RETURN {test}; EXCEPTION WHEN data_exception THEN RETURN false; END"
        return Step(f"""
CREATE OR REPLACE FUNCTION underprompt.is_tenant_id(text) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS {quote(body)};
GRANT EXECUTE ON FUNCTION underprompt.is_tenant_id TO {quoted(self._logins.role("keeper"))}""")

    def _views(self) -> Iterator[Step]:
        views = Views(self._catalog, self._columns)
        for viewer in VIEWERS:
            schema, role = view_schema(viewer), quoted(self._logins.role(viewer))
            yield Step(f"CREATE SCHEMA {schema}")
            yield from (Step(views.create(viewer, name), name) for name in self._catalog.entities)
            if viewer == "reader":
                statements = change_view_statements(self._connection, self._catalog, self._columns)
                yield from map(Step, statements, self._catalog.entities)
            yield Step(f"GRANT USAGE ON SCHEMA {schema} TO {role}")
            yield Step(f"GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO {role}")
