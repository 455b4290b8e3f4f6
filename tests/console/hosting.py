"""A host with its own sign-in, which mounts the console under a prefix, and clients that use its forms."""

import re
import socket
import threading
from contextlib import contextmanager

import httpx2
import uvicorn
from starlette.applications import Starlette

from tests.fixtures import ANA, OLIVER, OWNER
from underprompt import Principal
from underprompt.console import Model, console_app
from underprompt.demo import project, scripted

PREFIX = "/admin/privacy"
TOKEN = re.compile(r"_[a-z2-7]{16}(?![a-z0-9])")
PEOPLE = {
    "ana": ANA,
    "luis": OWNER,
    "oliver": OLIVER,
    "marta": Principal("marta", tenant="1", roles=["owner"]),
    "priya": Principal("priya", tenant="2", roles=["owner"]),
    "nadia": Principal("nadia", tenant="1"),
    "both": Principal("both", tenants={"1": ["owner"], "2": ["member"]}),
    "clerk": Principal("clerk", tenant="1", roles=["clerk"]),
}


async def identify(request):
    return PEOPLE.get(request.cookies.get("who"))


@contextmanager
def hosted(gate, **options):
    """Gives the console's URL."""
    if "send_reminder" not in gate.tools:
        gate.action(project.send_reminder)
    model = Model("scripted", scripted.take_turn, scripted.QUESTIONS, is_scripted=True)
    host = Starlette()
    host.mount(PREFIX, console_app(gate, identify, **{"model": model} | options))
    server = uvicorn.Server(uvicorn.Config(host, log_config=None, access_log=False))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}{PREFIX}"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


class Client(httpx2.Client):
    def __init__(self, url, who=None):
        super().__init__(base_url=url, cookies={"who": who} if who else {}, trust_env=False, timeout=60)

    def csrf(self):
        return re.search(r'name="csrf" value="(\w+)"', self.get("/no-such-page").text)[1]

    def submit(self, path, **fields):
        return self.post(path, data={"csrf": self.csrf(), **fields})


def ask(gate, principal, question):
    with gate.session(principal, conversation=question) as session:
        return scripted.take_turn(session, question)
