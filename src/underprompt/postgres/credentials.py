"""The root key and the roles' passwords: from the environment, or else from `.underprompt/`."""

import os
import secrets
import tempfile
from pathlib import Path

from underprompt.core.errors import SetupError
from underprompt.postgres.names import LOGINS, Login
from underprompt.vault.keys import new_root_key
from underprompt.vault.root_keys import RootKeys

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
        self._lines = lines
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
            f"{name} is neither set nor in {FOLDER}/. The first `underprompt apply --dsn DSN` creates it, "
            "and `underprompt apply --print-env` prints it where that ran.",
        )

    def root_key(self) -> RootKeys:
        return RootKeys(lambda: self.reread().get(ROOT_KEY) or self.require(ROOT_KEY))

    def reread(self) -> "Credentials":
        return Credentials(self._path.parent.parent)

    def replace(self, name: str, value: str) -> None:
        self._write({name: value})

    def _write(self, changes: dict[str, str]) -> None:
        """A crash leaves the old file or the new one, and only its owner can read either."""
        kept = [line for line in self.reread()._lines if line.partition("=")[0].strip() not in changes]
        # The file may be a link to where the host keeps its secrets.
        path, self._stored = self._path.resolve(), self._stored | changes
        try:
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            (self._path.parent / ".gitignore").write_text("*\n")
            with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
                file.writelines(f"{line}\n" for line in (*kept, *map("=".join, changes.items())))
                file.flush()
                os.fsync(file.fileno())
            Path(file.name).replace(path)
            if os.name == "posix":
                os.fsync(folder := os.open(path.parent, os.O_RDONLY))
                os.close(folder)
        except OSError as error:
            raise SetupError(
                "no_secrets", f"Can't write {self._path}: {error.strerror}. Check the folder."
            ) from None

    def role(self, login: Login) -> str:
        return f"{self.require(ROLE_PREFIX)}_{login}"

    def set_if_missing(self, name: str, value: str) -> None:
        if not self.get(name):
            self._generated[name] = value

    def generate_root_key(self) -> None:
        self.set_if_missing(ROOT_KEY, new_root_key())

    def password_or_new(self, login: Login) -> str:
        self.set_if_missing(password_name(login), secrets.token_urlsafe(32))
        return self.require(password_name(login))

    def environment(self) -> dict[str, str]:
        """Every secret that this machine has."""
        self.require(ROLE_PREFIX)
        names = (ROOT_KEY, ROLE_PREFIX, *map(password_name, LOGINS))
        return {name: value for name in names if (value := self.get(name))}

    def save(self) -> None:
        """Writes what was generated. What came from the environment stays there."""
        if self._generated:
            self._write(self._generated)
