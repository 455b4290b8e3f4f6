"""`apply`: the schema, the roles and the views, in one transaction that can be repeated."""

import re
from collections.abc import Iterator
from importlib.resources import files

import orjson
import psycopg
from psycopg.sql import quote

from underprompt.policy.catalog import Catalog
from underprompt.postgres.connect import Connection, fault_name, owner_connection
from underprompt.postgres.credentials import Credentials, password_name
from underprompt.postgres.host import catalog_fault, check_expressions, check_types, host_columns
from underprompt.postgres.installed import INSTALL_CONTEXT, open_install_keyring, pending_migrations
from underprompt.postgres.names import LOGINS, VIEWERS, quoted, view_schema
from underprompt.postgres.scope import Signer
from underprompt.postgres.views import HostColumns, Views, fingerprint
from underprompt.vault.keys import Keyring

_SCHEMA = files("underprompt.postgres") / "schema"
_LOCK_WAIT = "10s"

_BOOTSTRAP = """
CREATE SCHEMA IF NOT EXISTS underprompt;
CREATE TABLE IF NOT EXISTS underprompt.migrations (name text PRIMARY KEY, applied_at timestamptz DEFAULT now())
"""

# Row-level security keeps our tables closed to a broad grant such as pg_read_all_data.
_CLOSE_OUR_TABLES = """
REVOKE ALL ON ALL FUNCTIONS IN SCHEMA underprompt FROM PUBLIC;
REVOKE ALL ON ALL TABLES IN SCHEMA underprompt FROM PUBLIC;
DO $$ DECLARE name text; BEGIN
  FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'underprompt' LOOP
    EXECUTE format('ALTER TABLE underprompt.%I ENABLE ROW LEVEL SECURITY', name);
    EXECUTE format('DROP POLICY IF EXISTS keeper ON underprompt.%I', name);
    CONTINUE WHEN name = 'signing_key';
    EXECUTE format('CREATE POLICY keeper ON underprompt.%I TO :keeper USING (true)', name);
  END LOOP;
END $$
"""


def apply(dsn: str, catalog: Catalog, credentials: Credentials) -> None:
    with owner_connection(dsn) as connection, connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(hashtext('underprompt'))")
        connection.execute(f"SET LOCAL lock_timeout = '{_LOCK_WAIT}'")
        connection.execute(_BOOTSTRAP)
        columns = host_columns(connection, catalog)
        for name in catalog.entities:
            check_expressions(connection, catalog, name)
        applied = [name for (name,) in connection.execute("SELECT name FROM underprompt.migrations")]
        stored = connection.execute("SELECT keyring FROM underprompt.install").fetchone() if applied else None
        credentials.generate_missing(connection.info.dbname, root_key=not stored)
        root_key = credentials.root_key()
        keyring = open_install_keyring(root_key, stored[0]) if stored else Keyring.generate()
        wrapped = stored[0] if stored else keyring.wrapped(root_key, INSTALL_CONTEXT)
        for statement in (
            *_roles(connection, catalog, credentials),
            *_drop_views(),
            *_schema(applied, credentials),
            *_install_rows(catalog, columns, wrapped, Signer(keyring)),
            _tenant_check(catalog, columns, credentials),
            _with_roles(_CLOSE_OUR_TABLES, credentials),
        ):
            connection.execute(statement.encode())
        _create_views(connection, catalog, columns, credentials)
        # Before the commit: an install whose key was never written could not be opened.
        credentials.save()


def _with_roles(sql: str, credentials: Credentials) -> str:
    """Our SQL files write a role as `:reader`, `:revealer` or `:keeper`."""
    roles: dict[str, str] = {login: quoted(credentials.role(login)) for login in LOGINS}
    return re.sub(rf"(?<![:\w]):({'|'.join(LOGINS)})\b", lambda found: roles[found[1]], sql)


def _roles(connection: Connection, catalog: Catalog, credentials: Credentials) -> Iterator[str]:
    existing = {name for (name,) in connection.execute("SELECT rolname FROM pg_roles")}
    for login in LOGINS:
        name, password = credentials.role(login), credentials.require(password_name(login))
        # Only a verifier is sent, so the server's log can't hold the password.
        verifier = connection.pgconn.encrypt_password(
            password.encode(), name.encode(), b"scram-sha-256"
        ).decode()
        role = quoted(name)
        yield f"{'ALTER' if name in existing else 'CREATE'} ROLE {role} LOGIN NOINHERIT PASSWORD {quote(verifier)}"
        yield f"GRANT CONNECT ON DATABASE {quoted(connection.info.dbname)} TO {role}"
        settings = {
            "statement_timeout": round(catalog.limits.statement_seconds * 1000),
            "idle_in_transaction_session_timeout": "'60s'",
            "default_transaction_read_only": "off" if login == "keeper" else "on",
            "default_transaction_isolation": "'read committed'",
            "search_path": "pg_catalog, public",
            "timezone": "'UTC'",
            "datestyle": "'ISO, YMD'",
            "intervalstyle": "postgres",
            "jit": "off",
        }
        yield from (f"ALTER ROLE {role} SET {setting} = {value}" for setting, value in settings.items())


def _drop_views() -> Iterator[str]:
    yield from (f"DROP SCHEMA IF EXISTS {view_schema(viewer)} CASCADE" for viewer in VIEWERS)


def _schema(applied: list[str], credentials: Credentials) -> Iterator[str]:
    """Files in `tables` run once each, in order. Those in `repeat` hold functions and grants, and run every time."""
    for name in pending_migrations(applied):
        yield (_SCHEMA / "tables" / f"{name}.sql").read_text("utf-8")
        yield f"INSERT INTO underprompt.migrations VALUES ({quote(name)})"
    for file in sorted((_SCHEMA / "repeat").iterdir(), key=lambda file: file.name):
        yield _with_roles(file.read_text("utf-8"), credentials)


def _install_rows(catalog: Catalog, columns: HostColumns, wrapped: bytes, signer: Signer) -> Iterator[str]:
    not_null = {
        name: [column for column, found in each.items() if found.not_null] for name, each in columns.items()
    }
    install = (wrapped, fingerprint(catalog), orjson.dumps(not_null).decode())
    for table, values in (("install", install), ("signing_key", signer.pads())):
        yield f"DELETE FROM underprompt.{table}"
        yield f"INSERT INTO underprompt.{table} VALUES (true, {', '.join(map(quote, values))})"


def _tenant_check(catalog: Catalog, columns: HostColumns, credentials: Credentials) -> str:
    """ "03" would read tenant 3's rows under another tenant's policy, so an id has one spelling."""
    types = {
        columns[name][e.tenant_column].base_type for name, e in catalog.entities.items() if e.tenant_column
    }
    test = " AND ".join(f"$1::{type_}::text = $1" for type_ in sorted(types)) or "true"
    return f"""
CREATE OR REPLACE FUNCTION underprompt.is_tenant_id(text) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $check$
BEGIN RETURN {test}; EXCEPTION WHEN data_exception THEN RETURN false; END $check$;
GRANT EXECUTE ON FUNCTION underprompt.is_tenant_id TO {quoted(credentials.role("keeper"))}"""


def _create_views(
    connection: Connection, catalog: Catalog, columns: HostColumns, credentials: Credentials
) -> None:
    views = Views(catalog, columns)
    for viewer in VIEWERS:
        schema, role = view_schema(viewer), quoted(credentials.role(viewer))
        connection.execute(f"CREATE SCHEMA {schema}".encode())
        for name in catalog.entities:
            try:
                connection.execute(views.create(viewer, name).encode())
            except (
                psycopg.errors.UndefinedFunction,
                psycopg.errors.CannotCoerce,
                psycopg.errors.DatatypeMismatch,
            ) as error:
                raise catalog_fault(
                    name, f"a type or a route doesn't fit its table ({fault_name(error)}); correct it"
                ) from None
        connection.execute(f"GRANT USAGE ON SCHEMA {schema} TO {role}".encode())
        connection.execute(f"GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO {role}".encode())
    for name in catalog.entities:
        check_types(connection, catalog, name)
