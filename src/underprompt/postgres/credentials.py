"""The root key and the roles' passwords: from the environment, or else from `.underprompt/`."""

import os
import re
import secrets
from hashlib import sha256
from pathlib import Path

from underprompt.core.errors import SetupError
from underprompt.postgres.names import LOGINS, Login
from underprompt.vault.keys import LocalRootKey, RootKey, new_root_key

FOLDER = ".underprompt"
ROOT_KEY = "UNDERPROMPT_ROOT_KEY"
ROLE_PREFIX = "UNDERPROMPT_ROLE_PREFIX"
_FILE = "secrets.env"


def password_name(login: Login) -> str:
    return f"UNDERPROMPT_{login.upper()}_PASSWORD"


class Credentials:
    def __init__(self, project: Path) -> None:
        self._path = project / FOLDER / _FILE
        self._generated: dict[str, str] = {}
        try:
            lines = self._path.read_text("utf-8-sig").splitlines()
        except FileNotFoundError:
            lines = []
        except (OSError, UnicodeError):
            raise SetupError(
                "no_secrets", f"Can't read {self._path}. Run as the user that ran `apply`."
            ) from None
        self._stored = {
            name.strip(): value.strip() for name, _, value in (line.partition("=") for line in lines)
        }

    def get(self, name: str) -> str | None:
        return os.environ.get(name) or self._stored.get(name) or self._generated.get(name)

    def require(self, name: str) -> str:
        if value := self.get(name):
            return value
        raise SetupError(
            "no_secrets",
            f"{name} is neither set nor in {FOLDER}/. Set it, or run `underprompt apply --dsn DSN`.",
        )

    def root_key(self) -> RootKey:
        return LocalRootKey(self.require(ROOT_KEY))

    def role(self, login: Login) -> str:
        return f"{self.require(ROLE_PREFIX)}_{login}"

    def generate_missing(self, database: str, *, root_key: bool) -> None:
        # Roles belong to the whole cluster, so each install has its own.
        readable = re.sub(r"[^a-z0-9]+", "_", database.lower())[:24]
        wanted = {password_name(login): secrets.token_urlsafe(32) for login in LOGINS}
        wanted[ROLE_PREFIX] = f"underprompt_{readable}_{sha256(database.encode()).hexdigest()[:6]}"
        if root_key:
            wanted[ROOT_KEY] = new_root_key()
        self._generated |= {name: value for name, value in wanted.items() if not self.get(name)}

    def save(self) -> None:
        """Writes what was generated. What came from the environment stays there."""
        if not self._generated:
            return
        try:
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            (self._path.parent / ".gitignore").write_text("*\n")
            with open(self._path, "a", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.writelines(f"\n{name}={value}" for name, value in self._generated.items())
                file.write("\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise SetupError(
                "no_secrets", f"Can't write {self._path}: {error.strerror}. Check the folder."
            ) from None
