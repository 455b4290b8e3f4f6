"""Checking large tenants' indexes just before they go stale, so that a request doesn't wait for the scan."""

import threading
import time
from typing import Protocol

from underprompt.core.errors import UnderpromptError

# Covers a model's turn, or a person's next question. Each second of it costs the database a scan or two.
LINGER_SECONDS = 15.0
_TICK_SECONDS = 0.02


class Checked(Protocol):
    @property
    def due(self) -> float: ...

    def check_early(self) -> None: ...


class Ahead:
    """One thread for all tenants, so it takes one connection at most. If it is late, a request checks for itself."""

    def __init__(self) -> None:
        self._wanted_until: dict[Checked, float] = {}
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None

    def keep(self, index: Checked) -> None:
        with self._lock:
            if not (self._stopped.is_set() or (self._thread and self._thread.is_alive())):
                self._thread = threading.Thread(target=self._run, name="underprompt-known", daemon=True)
                self._thread.start()
            self._wanted_until[index] = time.monotonic() + LINGER_SECONDS

    def stop(self) -> None:
        self._stopped.set()
        if thread := self._thread:
            thread.join()

    def _run(self) -> None:
        while not self._stopped.wait(_TICK_SECONDS) and (wanted := self._wanted()):
            for index in wanted:
                try:
                    if index.due <= time.monotonic() and not self._stopped.is_set():
                        index.check_early()
                except UnderpromptError:
                    # The next request meets the fault itself.
                    with self._lock:
                        del self._wanted_until[index]

    def _wanted(self) -> list[Checked]:
        with self._lock:
            now = time.monotonic()
            self._wanted_until = {index: until for index, until in self._wanted_until.items() if until > now}
            if not self._wanted_until:
                self._thread = None
            return list(self._wanted_until)
