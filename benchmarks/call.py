"""A tool call with everything on, beside a bare fetch plus one committed insert: python -m benchmarks.call"""

import itertools
import subprocess
import sys

import anyio.from_thread
import anyio.lowlevel

from benchmarks.harness import contacts, floor, medians, report
from underprompt import Principal

ANA = Principal("ana", tenant="1", roles=["member"])
FLOOR = "a bare fetch and one insert"
CONVERSATIONS = map(str, itertools.count())


def call(gate, rows, conversation=None):
    """A whole request: open a session, make the call, write its result as JSON, and close."""
    with gate.session(ANA, conversation=conversation) as session:
        result = session.call("query", {"entity": "contact", "limit": rows})
    assert len(result["rows"]) == rows
    return str(result)


async def acall(gate, rows):
    async with gate.session(ANA, conversation=next(CONVERSATIONS)) as session:
        return str(await session.acall("query", {"entity": "contact", "limit": rows}))


def warm(project, fetch, rows, at_most):
    gate = project.gate
    with anyio.from_thread.start_blocking_portal() as portal:
        bare, alone, stored, waited, idle = medians(
            lambda: fetch(rows),
            lambda: call(gate, rows),
            lambda: call(gate, rows, next(CONVERSATIONS)),
            lambda: portal.call(acall, gate, rows),
            lambda: portal.call(anyio.lowlevel.checkpoint),
        )
    report(f"{rows}-row call", alone, FLOOR, bare, at_most=at_most)
    report(f"{rows}-row call in a conversation", stored, FLOOR, bare, at_most=at_most)
    report(f"{rows}-row call in a conversation, async", waited - idle, FLOOR, bare, at_most=at_most)


def cold(project):
    arguments = "call", "query", '{"entity": "contact", "limit": 20}', "--user", "ana", "--tenant", "1"
    imports = "import psycopg, pydantic"
    ours, theirs = medians(
        lambda: project.run(*arguments).check_returncode(),
        lambda: subprocess.run([sys.executable, "-c", imports], check=True),
        rounds=11,
        warm_up=1,
    )
    report("`underprompt call`, cold", ours, f'`python -c "{imports}"`', theirs, at_most=3)


def main():
    with contacts() as project, floor(project.dsn) as fetch:
        warm(project, fetch, 20, at_most=3)
        warm(project, fetch, 200, at_most=6)
        cold(project)


if __name__ == "__main__":
    main()
