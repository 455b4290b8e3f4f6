"""Each command that a person waits for, from a cold start, small and large: python -m benchmarks.commands

A small run is held to three times `python -c "import psycopg, pydantic"`, and a large one to twelve times the small
one, for ten times the input. All have compiled bytecode after their first run, as an installed package does.
"""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial

from benchmarks.harness import contacts, medians, report
from benchmarks.text import generated

IMPORTS = "import psycopg, pydantic"
PERSON = "--user", "ana", "--tenant", "1", "--conversation", "c"


def commands(project, run, times):
    """Each with its arguments. `times` multiplies the size of its input."""
    rows, text = 20 * times, generated(2_000 * times)
    query = "call", "query", json.dumps({"entity": "contact", "limit": rows}), *PERSON
    table = {"type": "table", "result": json.loads(run(*query))["result"]}
    (file := project.folder / f"{times}.txt").write_text(generated(20_000 * times), "utf-8")
    return {
        "call": query,
        "call search": ("call", "search", json.dumps({"text": "voicemail", "limit": 5 * times}), *PERSON),
        "reveal": ("reveal", json.dumps({"parts": [table]}), *PERSON),
        "ask": ("ask", text, *PERSON),
        "mask": ("mask", str(file)),
    }


def main():
    with contacts() as project, tempfile.TemporaryDirectory() as folder:
        # Search is timed without its optional model.
        settings = {
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": folder,
            "UNDERPROMPT_SEARCH_MODEL": "none",
        }

        def run(*arguments):
            (done := project.run(*arguments, **settings)).check_returncode()
            return done.stdout

        importing = partial(
            subprocess.run, [sys.executable, "-c", IMPORTS], check=True, env=os.environ | settings
        )
        small, large, met = commands(project, run, 1), commands(project, run, 10), []
        for name in small:
            jobs = partial(run, *small[name]), partial(run, *large[name]), importing
            usual, tenfold, theirs = medians(*jobs, rounds=9, warm_up=1)
            met += [
                report(f"`underprompt {name}`, cold", usual, f'`python -c "{IMPORTS}"`', theirs, at_most=3),
                report(
                    f"`underprompt {name}` on ten times the input", tenfold, "the first", usual, at_most=12
                ),
            ]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
