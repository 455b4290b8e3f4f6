"""A private PostgreSQL server with pgvector, for the demo and for tests. It listens on loopback only."""

import os
import secrets
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import psycopg
from psycopg.conninfo import make_conninfo

from underprompt.core.errors import SetupError
from underprompt.postgres.embedded.cache import conda_programs
from underprompt.postgres.embedded.process import (
    Tethered,
    free_port,
    give_to_server,
    scratch_folder,
    server_account,
)

_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
_START_SECONDS = 120


class EmbeddedPostgres:
    """A context manager. Its data goes when it ends.

    `settings` are PostgreSQL's own. UNDERPROMPT_POSTGRES_BIN names other binaries, in place of `version`.
    """

    bin: Path
    port: int
    password: str

    def __init__(self, *, version: int = 18, settings: Mapping[str, str] | None = None) -> None:
        self.version = version
        self._settings = dict(settings or {})

    def dsn(self, dbname: str = "postgres") -> str:
        """The superuser's DSN."""
        return make_conninfo(
            host="127.0.0.1", port=self.port, user="postgres", password=self.password, dbname=dbname
        )

    def restart(self) -> None:
        """Drops every connection and comes back at the same DSN."""
        self._server.stop()
        self._start()

    def __enter__(self) -> Self:
        self.bin = _binaries(self.version)
        with ExitStack() as stack:
            folder, self._hold = stack.enter_context(scratch_folder())
            self._log, self._data = folder / "postgres.log", folder / "cluster"
            self._data.mkdir(0o700)
            give_to_server(self._data)
            self.password, self.port = self._create(self._data), free_port()
            self._start()
            stack.callback(lambda: self._server.stop())
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _create(self, data: Path) -> str:
        """Makes a cluster in `data` and returns its superuser's password."""
        password = secrets.token_hex(24)
        options = ["--username=postgres", "--auth=scram-sha-256", "--encoding=UTF8", f"--locale={_LOCALE}"]
        if self._settings.get("fsync") == "off":
            options.append("--no-sync")
        with tempfile.TemporaryFile("w+") as file:
            file.write(password)
            file.seek(0)
            give_to_server(file.fileno())
            self._run("initdb", data, *options, f"--pwfile=/dev/fd/{file.fileno()}", passing=(file.fileno(),))
        return password

    def _run(self, program: str, data: Path, *options: str, passing: tuple[int, ...] = ()) -> None:
        child = self._spawn(program, data, *options, passing=passing)
        try:
            if child.process.wait():
                raise self._failure(program)
        finally:
            child.stop()

    def _start(self) -> None:
        settings = {
            **self._settings,
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        self._server = self._spawn("postgres", self._data, *options)
        deadline = time.monotonic() + _START_SECONDS
        try:
            while not self._is_ready():
                if self._server.process.poll() is not None or time.monotonic() > deadline:
                    raise self._failure("postgres")
                time.sleep(0.01)
        except BaseException:
            self._server.stop()
            raise

    def _is_ready(self) -> bool:
        try:
            lines = (self._data / "postmaster.pid").read_text().split()
        except FileNotFoundError:
            return False
        return lines[:1] == [str(self._server.process.pid)] and lines[-1] == "ready"

    def _spawn(self, program: str, data: Path, *options: str, passing: tuple[int, ...] = ()) -> Tethered:
        descriptor = os.open(data, os.O_RDONLY | os.O_DIRECTORY)
        try:
            # As root, the folders above the data may be closed to the server's user, and they stay so:
            # it is handed its own folder, already open.
            path = f"/proc/self/fd/{descriptor}" if server_account() and sys.platform == "linux" else data
            command = [self.bin / program, "-D", path, *options]
            return Tethered(command, self._log, signal.SIGINT, (descriptor, self._hold, *passing))
        finally:
            os.close(descriptor)

    def _failure(self, program: str) -> SetupError:
        lines = self._log.read_text(errors="replace").strip().splitlines() or ["no output"]
        causes = [line for line in lines if "FATAL:" in line or "error:" in line] or lines[-1:]
        cause = " ".join(causes[0].split("FATAL:")[-1].split())
        user = "the user nobody" if server_account() else "you"
        return SetupError(
            "server_failed",
            f"{program} failed ({cause}). Check that {user} can run the programs in {self.bin}.",
        )


def run_script(dsn: str, sql: str) -> None:
    """Runs trusted SQL: one statement, or several as one transaction."""
    with psycopg.connect(dsn, autocommit=True, client_encoding="utf8") as connection:
        connection.execute(sql.encode())


def _binaries(version: int) -> Path:
    setting = os.environ.get("UNDERPROMPT_POSTGRES_BIN")
    if not setting:
        try:
            return conda_programs(f"postgresql-{version}", f"postgresql={version}", "pgvector")
        except SetupError as error:
            other_way = "Or set UNDERPROMPT_POSTGRES_BIN to a folder that holds initdb and postgres."
            raise SetupError(error.code, f"{error.message} {other_way}") from None
    if not all(shutil.which(program, path=setting) for program in ("initdb", "postgres")):
        raise SetupError(
            "bad_setting",
            f"UNDERPROMPT_POSTGRES_BIN is {setting}, which holds no initdb and postgres. "
            "Set it to what `pg_config --bindir` prints, or unset it.",
        )
    return Path(setting).absolute()
