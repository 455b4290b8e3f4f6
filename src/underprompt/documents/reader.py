"""Reading a file in a worker process, so that a hostile one can't hang, fill or crash the host's.

Workers are kept for the next file, and end when the host does.
"""

import atexit
import contextlib
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import BinaryIO

import orjson

from underprompt.core.errors import Refusal, SetupError
from underprompt.core.kinds import Kind
from underprompt.documents import limits
from underprompt.documents.findings import Findings, Mark

Source = bytes | bytearray | memoryview | str | os.PathLike[str] | BinaryIO

# The host's keys and passwords stay out of a process that parses strangers' files.
_INHERITED = ("PATH", "HOME", "SYSTEMROOT", "PYTHONHOME", "LD_LIBRARY_PATH", "TESSDATA_PREFIX")

_turns = threading.BoundedSemaphore(max(os.cpu_count() or 1, 2))
# By the host's process id, since a forked child must not share its parent's pipes.
_idle: dict[int, list[subprocess.Popen[bytes]]] = {}


def read_parts(source: Source) -> list[Findings]:
    data = _bytes_of(source)
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    program = shutil.which(os.environ.get("UNDERPROMPT_TESSERACT") or "tesseract")
    with _turns:
        answer = orjson.loads(_ask(orjson.dumps([len(data), program]) + b"\n" + data))
    if "error" in answer:
        raise (SetupError if answer["is_setup"] else Refusal)(*answer["error"])
    parts = [Findings(*part) for part in answer["parts"]]
    return [part._replace(marks=_marks(part.marks), suspects=_marks(part.suspects)) for part in parts]


def _marks(rows: list[Mark]) -> list[Mark]:
    return [Mark(start, end, kind and Kind(kind), tuple(paths)) for start, end, kind, paths in rows]


def _bytes_of(source: Source) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if not isinstance(source, str | os.PathLike):
        return source.read(limits.MAX_BYTES + 1)
    try:
        with Path(source).open("rb") as file:
            return _bytes_of(file)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "not a path"
    # Raised out here, so that the error that names the file isn't its context.
    raise Refusal("invalid_document", f"The file can't be opened: {reason}. Pass its path or its bytes.")


def _ask(question: bytes) -> bytes:
    worker, answer, started = _worker(), b"", time.monotonic()
    assert worker.stdin and worker.stdout
    alarm = threading.Timer(limits.MAX_SECONDS, _kill, [worker])
    alarm.start()
    try:
        with contextlib.suppress(BrokenPipeError):
            worker.stdin.write(question)
            worker.stdin.flush()
        answer = worker.stdout.readline()
    finally:
        alarm.cancel()
        alarm.join()
        if answer.endswith(b"\n"):
            _idle.setdefault(os.getpid(), []).append(worker)
        else:
            _stop(worker)
    if answer.endswith(b"\n"):
        return answer
    if time.monotonic() - started >= limits.MAX_SECONDS:
        raise limits.too_large(f"takes over {limits.MAX_SECONDS} seconds to read")
    raise limits.too_large("is damaged, or unpacks to more than the memory allowed")


def _worker() -> subprocess.Popen[bytes]:
    with contextlib.suppress(LookupError):
        while (worker := _idle[os.getpid()].pop()).poll() is not None:
            _stop(worker)
        return worker
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "underprompt.documents.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # Tesseract's own threads cost more than they save.
        env=environment | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OMP_THREAD_LIMIT": "1"},
        start_new_session=True,
    )


def _kill(worker: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        worker.kill()
    elif worker.poll() is None:
        # Its own group, which holds any Tesseract that it started.
        os.killpg(worker.pid, signal.SIGKILL)


def _stop(worker: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(BrokenPipeError), worker:
        _kill(worker)


@atexit.register
def stop_workers() -> None:
    for worker in _idle.pop(os.getpid(), ()):
        _stop(worker)
