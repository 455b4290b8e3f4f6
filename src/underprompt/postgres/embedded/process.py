"""Server processes that never run as root and never outlive the process that started them."""

import os
import pwd
import signal
import socket
import subprocess
import tempfile
from collections.abc import Generator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

# However the parent ends, its end of the pipe closes, and the watcher signals its own process group.
# The pipe travels as descriptor 1, because a shell gives a background job no standard input.
_TETHER = 'exec 1<&0; (read _ <&1; kill -s "$0" 0) & exec "$@" </dev/null >&2'


def server_account() -> tuple[int, int] | None:
    """The user and group that a server runs as, when this process is root."""
    if os.geteuid() != 0:
        return None
    nobody = pwd.getpwnam("nobody")
    return nobody.pw_uid, nobody.pw_gid


def give_to_server(file: Path | int) -> None:
    if account := server_account():
        os.chown(file, *account)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Tethered:
    """A program that gets `stop_signal` when this process ends, even by SIGKILL."""

    def __init__(
        self,
        command: Sequence[str | Path],
        log: Path,
        stop_signal: signal.Signals,
        descriptors: Sequence[int] = (),
    ) -> None:
        self._stop_signal = stop_signal
        user, group = server_account() or (None, None)
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                ["/bin/sh", "-c", _TETHER, stop_signal.name.removeprefix("SIG"), *command],
                stdin=subprocess.PIPE,
                stderr=output,
                pass_fds=descriptors,
                cwd="/",
                # The caller's PG* variables and secrets are no business of the server's.
                env={"PATH": os.defpath, "TZ": "UTC"},
                user=user,
                group=group,
                extra_groups=None if user is None else [],
                start_new_session=True,
            )

    def stop(self) -> None:
        self.process.send_signal(self._stop_signal)
        self.process.wait()
        _release(self.process)


@contextmanager
def scratch_folder() -> Generator[tuple[Path, int]]:
    """A temporary folder and a descriptor. After a kill, the folder goes when its last holder has ended."""
    folder = tempfile.mkdtemp(prefix="underprompt-")
    janitor = subprocess.Popen(
        ["/bin/sh", "-c", 'read _; rm -rf "$0"', folder], stdin=subprocess.PIPE, start_new_session=True
    )
    assert janitor.stdin
    try:
        yield Path(folder), janitor.stdin.fileno()
    finally:
        _release(janitor)


def _release(process: subprocess.Popen[bytes]) -> None:
    """Ends the shell's `read` with a line, since a forked child may hold the pipe open too."""
    assert process.stdin
    with suppress(BrokenPipeError), process.stdin as pipe:
        pipe.write(b"\n")
    process.wait()
