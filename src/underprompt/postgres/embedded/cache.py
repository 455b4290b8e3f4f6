"""Programs that are fetched once, into a cache that only this user can change."""

import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from underprompt.core.errors import SetupError


def conda_programs(name: str, *specs: str) -> Path:
    """The `bin` folder of conda-forge's `specs`, kept in the cache as `name`."""

    def fetch(prefix: Path) -> None:
        if find_spec("rattler") is None:
            raise SetupError(
                "missing_extra", f"Fetching {name} needs the demo extra: install underprompt[demo]."
            )
        # A process of its own has its own umask, so the server's user can read what root fetches.
        script = Path(__file__).with_name("fetch.py")
        command = [sys.executable, "-P", script, prefix, *specs]
        done = subprocess.run(command, umask=0o022, close_fds=False, capture_output=True, text=True)
        if done.returncode:
            cause = done.stdout.strip() or "the download stopped"
            raise SetupError(
                "fetch_failed",
                f"Could not fetch {name} from conda-forge ({cause}). Check the network and try again.",
            )

    return cached(name, fetch) / "bin"


def conda_tesseract() -> Path:
    """conda-forge's build, which carries the data of every language."""
    return conda_programs("tesseract", "tesseract=5") / "tesseract"


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """A folder that `fill` has filled to the end, once, however many processes ask at a time."""
    folder = cache_folder() / name
    complete = folder / ".complete"
    if not complete.exists():
        with (folder.parent / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            # If this process is killed, a download that goes on still holds the lock.
            os.set_inheritable(lock.fileno(), True)
            if not complete.exists():
                shutil.rmtree(folder, ignore_errors=True)
                _make_readable_folder(folder)
                fill(folder)
                complete.touch()
    return folder


def cache_folder() -> Path:
    folder = Path(os.environ.get("UNDERPROMPT_CACHE") or _default_cache()).absolute()
    fix = "Set UNDERPROMPT_CACHE to a folder of your own."
    try:
        _make_readable_folder(folder)
        link, target = folder.lstat(), folder.stat()
    except OSError as error:
        raise SetupError("bad_cache", f"The cache {folder} can't be made: {error.strerror}. {fix}") from None
    if {link.st_uid, target.st_uid} != {os.geteuid()} or target.st_mode & 0o022:
        raise SetupError("bad_cache", f"Another user can change the programs in the cache {folder}. {fix}")
    return folder


def _default_cache() -> Path:
    if os.geteuid() == 0:
        # Root's home is closed to the user that the server runs as.
        return Path("/var/cache/underprompt")
    base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    if os.access(base, os.W_OK) or os.access(base.parent, os.W_OK):
        return base / "underprompt"
    return Path(tempfile.gettempdir(), f"underprompt-cache-{os.geteuid()}")


def _make_readable_folder(folder: Path) -> None:
    """Makes `folder` whatever the umask. One that exists keeps its mode."""
    try:
        folder.mkdir(0o755, parents=True)
    except FileExistsError:
        return
    folder.chmod(0o755)
