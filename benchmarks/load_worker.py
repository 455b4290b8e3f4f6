"""A host's worker process for the load run: one gate, and a thread for each client's connection."""

import multiprocessing
import os
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import NamedTuple

from underprompt import Gate, Principal
from underprompt.core.errors import UnderpromptError

NOT_AVAILABLE = "not available to this account"
START_SECONDS = 120


class Ask(NamedTuple):
    """One request. Its `id` is logged as the channel, which ties a result to its entry."""

    id: str
    tenant: str
    user: str
    conversation: str
    tool: str
    arguments: object


class Reply(NamedTuple):
    # "ok", an error's code, or the class of what was raised.
    outcome: str
    for_model: str = ""
    for_person: str = ""


def answer(gate, ask):
    person = Principal(ask.user, ask.tenant, ["member"])
    try:
        with gate.session(person, conversation=ask.conversation, channel=ask.id) as session:
            if ask.tool == "mask":
                return Reply("ok", session.mask(ask.arguments))
            if ask.tool == "reveal":
                shown = session.reveal(ask.arguments)
                return Reply(
                    "unavailable" if NOT_AVAILABLE in shown.text else "ok", shown.for_model, shown.text
                )
            result = session.call(ask.tool, ask.arguments)
            return Reply(result["error"]["code"] if "error" in result else "ok", str(result))
    except UnderpromptError as error:
        return Reply(error.code, error.message)
    except Exception as error:
        traceback.print_exc()
        return Reply(type(error).__name__, str(error))


def _serve(config, dsn, address, parent, prepare):
    os.environ["UNDERPROMPT_DSN"] = dsn
    if prepare:
        prepare()
    gate = Gate.from_config(config)
    Path(address).unlink(missing_ok=True)
    listener = Listener(address, backlog=256)

    def attend(connection):
        with connection, suppress(EOFError, OSError):
            while True:
                connection.send(answer(gate, connection.recv()))

    def accept():
        while True:
            threading.Thread(target=attend, args=(listener.accept(),), daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    parent.send("ready")
    # It ends with the run, however that ends.
    with suppress(EOFError):
        parent.recv()
    os._exit(0)


class Worker:
    """It listens on a socket in the project's private folder. `prepare` runs in the process, before its gate opens."""

    def __init__(self, project, name, dsn, prepare=None):
        self._address = str(project.folder / f"{name}.socket")
        self._setup = project.config, dsn, self._address
        self._prepare = prepare

    def start(self):
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(*self._setup, theirs, self._prepare), daemon=True
        )
        self._process.start()
        theirs.close()
        assert self._pipe.poll(START_SECONDS) and self._pipe.recv() == "ready"

    def kill(self):
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def connect(self):
        return Client(self._address)

    def megabytes(self):
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
