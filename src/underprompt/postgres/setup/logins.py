"""The login roles. They belong to the whole cluster, and running workers depend on their passwords."""

import re
from collections.abc import Iterator
from hashlib import sha256
from itertools import count

from psycopg.sql import quote

from underprompt.core.errors import SetupError
from underprompt.policy.catalog import Limits
from underprompt.postgres.connections.connect import Connection
from underprompt.postgres.credentials import ROLE_PREFIX, Credentials, password_name
from underprompt.postgres.installed import Record
from underprompt.postgres.names import LOGINS, Login, quoted
from underprompt.postgres.setup.step import Step
from underprompt.vault.keys import Keyring

# Leaves room for a suffix in PostgreSQL's 63 bytes.
_PREFIX = re.compile(r"(?!pg_)[A-Za-z0-9_-]{1,54}")

_ROLES = """
SELECT rolname, oid IN (
  SELECT refobjid FROM pg_shdepend JOIN pg_database ON pg_database.oid = dbid WHERE datname <> current_database()
) FROM pg_roles
"""


class Logins:
    """Decides which passwords to set. One that workers may be using changes only with `set_passwords`."""

    def __init__(
        self,
        connection: Connection,
        credentials: Credentials,
        record: Record | None,
        keyring: Keyring,
        *,
        set_passwords: bool,
    ) -> None:
        self._connection, self._credentials, self._keyring = connection, credentials, keyring
        # Each role in the cluster, and whether another database uses it.
        self._existing: dict[str, bool] = dict(connection.execute(_ROLES).fetchall())
        credentials.set_if_missing(ROLE_PREFIX, record.role_prefix if record else self._free_prefix())
        self.prefix = credentials.require(ROLE_PREFIX)
        if not _PREFIX.fullmatch(self.prefix):
            raise SetupError("no_secrets", f"{ROLE_PREFIX} must be at most 54 letters, digits, _ and -.")
        self._digests: dict[Login, bytes | None] = dict.fromkeys(LOGINS)
        if record and record.role_prefix == self.prefix:
            stored = connection.execute("SELECT reader, revealer, keeper FROM underprompt.passwords")
            self._digests = dict(zip(LOGINS, stored.fetchall()[0], strict=True))
        elif record and not set_passwords:
            raise _would_lock_out(ROLE_PREFIX)
        self._to_set: list[Login] = [each for each in LOGINS if set_passwords or self._needs_password(each)]
        for login in self._to_set:
            self._digests[login] = self._digest(credentials.password_or_new(login))

    def role(self, suffix: str) -> str:
        return f"{self.prefix}_{suffix}"

    def digests(self) -> tuple[bytes | None, ...]:
        return tuple(self._digests.values())

    def steps(self, limits: Limits, *, rls: bool) -> Iterator[Step]:
        database = quoted(self._connection.info.dbname)
        for login in LOGINS:
            role = quoted(self.role(login))
            if self.role(login) not in self._existing:
                yield Step(f"CREATE ROLE {role} LOGIN NOINHERIT")
            if login in self._to_set:
                verifier = self._verifier(login)
                yield Step(f"ALTER ROLE {role} PASSWORD {verifier}", secrets=[verifier])
            yield Step(f"GRANT CONNECT ON DATABASE {database} TO {role}")
            for setting, value in _settings(login, limits, rls).items():
                yield Step(f"ALTER ROLE {role} IN DATABASE {database} SET {setting} = {value}")
        if rls and self.role("views") not in self._existing:
            yield Step(f"CREATE ROLE {quoted(self.role('views'))} NOLOGIN")

    def _free_prefix(self) -> str:
        """The same for a database each time, unless a database that had its name still has those roles."""
        database = self._connection.info.dbname
        readable = re.sub(r"[^a-z0-9]+", "_", database.lower())[:24]
        tried = (
            f"underprompt_{readable}_{sha256(f'{database}{n}'.encode()).hexdigest()[:6]}" for n in count()
        )
        return next(prefix for prefix in tried if f"{prefix}_keeper" not in self._existing)

    def _needs_password(self, login: Login) -> bool:
        role, stored = self.role(login), self._digests[login]
        if role not in self._existing:
            return True
        given = self._credentials.get(password_name(login))
        if stored and given and stored != self._digest(given):
            raise _would_lock_out(password_name(login))
        return not stored and not self._existing[role]

    def _digest(self, password: str) -> bytes:
        return self._keyring.derive("password", password)

    def _verifier(self, login: Login) -> str:
        """Only a verifier is sent, so the server's log can't hold the password."""
        password, role = self._credentials.require(password_name(login)), self.role(login)
        verifier = self._connection.pgconn.encrypt_password(
            password.encode(), role.encode(), b"scram-sha-256"
        )
        return quote(verifier.decode())


def _would_lock_out(name: str) -> SetupError:
    return SetupError(
        "wrong_password",
        f"{name} isn't the one that was last applied, and changing it would lock running workers out. "
        "Correct or remove it, or pass --set-passwords to change it.",
    )


def _settings(login: Login, limits: Limits, rls: bool) -> dict[str, object]:
    return {
        "statement_timeout": max(1, round(limits.statement_seconds * 1000)),
        "idle_in_transaction_session_timeout": "'60s'",
        "default_transaction_read_only": "off" if login == "keeper" else "on",
        "default_transaction_isolation": "'read committed'",
        "search_path": "pg_catalog, public",
        "timezone": "'UTC'",
        "datestyle": "'ISO, YMD'",
        "intervalstyle": "postgres",
        "jit": "off",
        # A view's tenant is unknown until it runs, so plans are made for an average one. These keep them from
        # comparing every pair of a large tenant's rows, and from reading a whole table for a small tenant.
        **({} if login == "keeper" else {"enable_material": "off", "random_page_cost": 1.1}),
        # With it off, a policy that the host adds later makes a read fail, instead of hiding its rows.
        "row_security": "on" if rls or login == "keeper" else "off",
    }
