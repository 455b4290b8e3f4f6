"""`underprompt worker`."""

import signal
import sys
from threading import Event, Thread
from typing import Annotated

from typer import Exit, Option

from underprompt.core.errors import Unavailable
from underprompt.gate.gate import Gate
from underprompt.gate.worker import jobs, run, run_once

_RETRY_SECONDS = 2


def worker(once: Annotated[bool, Option("--once", help="Do what is due, then exit.")] = False) -> None:
    """Delete what has expired, prune the log and keep the indexes fresh. Several may run at once."""
    stop, errors = _stop_on_signal(), dict[str, str | None]()
    if not (gate := Gate.from_config() if once else _wait_for_database(stop)):
        return
    with gate:
        if not once:
            print("Working. Stop it with Ctrl-C.", flush=True)
        for job, done, error, has_more in (run_once if once else run)(jobs(gate), stop):
            if done or (once and not error):
                print(f"{job}: {done:,}{' so far' if has_more else ''}", flush=True)
            # A job is tried again every few seconds, but the same fault is told once.
            if error and errors.get(job) != error.message:
                print(f"error: {job}: {error}", file=sys.stderr, flush=True)
            if not has_more:
                errors[job] = error and error.message
    if once and any(errors.values()):
        raise Exit(1)


def _stop_on_signal() -> Event:
    """The first signal lets the step in hand end. A second one ends the process at once."""
    stop = Event()

    def handle(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        # The interrupted code may hold the event's lock.
        Thread(target=stop.set).start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)
    return stop


def _wait_for_database(stop: Event) -> Gate | None:
    while not stop.is_set():
        try:
            return Gate.from_config()
        except Unavailable as error:
            print(f"error: {error}", file=sys.stderr, flush=True)
            stop.wait(_RETRY_SECONDS)
    return None
