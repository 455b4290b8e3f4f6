"""The real server commands, on loopback, in front of a host with one action."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx2

from underprompt.postgres.embedded.process import free_port

HOST = '''
from pathlib import Path
from typing import Annotated
from underprompt import Gate, Token

gate = Gate.from_config()

@gate.action
def remind(to: Annotated[str, Token("email")]):
    """Sends a payment reminder."""
    with Path("sent.txt").open("a") as sent:
        sent.write(to + "\\n")
'''


def with_host(project):
    (project.folder / "host.py").write_text(HOST)
    return "--gate", "host:gate"


def serving(project, *arguments):
    return listening(project, "underprompt", *arguments, *with_host(project))


@contextmanager
def listening(project, *arguments):
    """Gives the server's URL. What it prints goes to server.log."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", *arguments, "--port", str(port)]
    log = project.folder / "server.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=project.folder, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + 120
            while not _answers(url):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield url
        finally:
            server.terminate()


def _answers(url):
    with suppress(httpx2.TransportError):
        return httpx2.get(f"{url}/healthz", trust_env=False) is not None
    return False
