"""`underprompt migrate`: the host's migration, between `detach` and `apply`."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from underprompt.cli._owner import OwnerDsn
from underprompt.core.errors import SetupError, UnderpromptError
from underprompt.policy.config import CONFIG_NAME, load_catalog
from underprompt.postgres.credentials import Credentials
from underprompt.postgres.setup import install

_STOPPING = ("SIGINT", "SIGTERM", "SIGHUP")
# A shell's exit codes.
_CANNOT_RUN = 126
_KILLED = 128


def migrate(
    dsn: OwnerDsn,
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", help="Your migration.")],
) -> None:
    """Detach the views, run your migration, and apply again whatever becomes of it."""
    load_catalog(Path(CONFIG_NAME))
    if not shutil.which(command[0]):
        raise SetupError("invalid_options", "The command after -- wasn't found. Check its name and PATH.")
    install.check_reapplicable(dsn, Credentials(Path()))
    migration = _Migration()
    install.detach(dsn)
    code = migration.run(command)
    try:
        # Read again, since the command may have edited it.
        install.apply(dsn, load_catalog(Path(CONFIG_NAME)), Credentials(Path()))
    except UnderpromptError as error:
        outcome = f"exited with {code}" if code else "succeeded"
        print(
            f"error: The migration {outcome}, but the views are still detached. {error} "
            "Then run `underprompt apply --dsn DSN`. Until then, calls get `unavailable`.",
            file=sys.stderr,
        )
        raise typer.Exit(code or 1) from None
    print("The views are applied again.", file=sys.stderr)
    raise typer.Exit(code)


class _Migration:
    """Once made, it takes the signals that would stop this process, and they stop the command instead."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped_by = 0
        for name in _STOPPING:
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), self._stop)

    def _stop(self, number: int, _frame: object) -> None:
        self._stopped_by = number
        # A terminal sends Ctrl-C to the command too, and a second one could cut its clean-up short.
        if self._process and not (number == signal.SIGINT and sys.stdin.isatty()):
            self._process.send_signal(number)

    def run(self, command: list[str]) -> int:
        if self._stopped_by:
            return _KILLED + self._stopped_by
        try:
            self._process = subprocess.Popen(command)
        except OSError as error:
            print(f"error: Can't run the command: {error.strerror}.", file=sys.stderr)
            return _CANNOT_RUN
        code = self._process.wait()
        return _KILLED - code if code < 0 else code
