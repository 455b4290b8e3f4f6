"""`underprompt demo`."""

import os
import shlex
import shutil
import signal
import socket
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.console import Console
from typer import Option

from underprompt.cli import _web as web
from underprompt.core.errors import SetupError
from underprompt.gate.gate import Gate

if TYPE_CHECKING:
    from underprompt.console import Model


def demo(
    serve: Annotated[
        bool, Option("--serve", help="Open the console on the sample business instead.")
    ] = False,
    model: web.ModelName = None,
    base_url: web.BaseUrl = None,
) -> None:
    """Run the whole round trip on a sample business, with an embedded PostgreSQL."""
    serve = serve or bool(model)
    if not all(map(find_spec, ("rattler", "fastapi") if serve else ("rattler", "pypdfium2", "PIL"))):
        raise SetupError("missing_extra", "The demo needs its extra. Install underprompt[demo].")
    from underprompt.demo.project import demo_gate

    real = web.playground_model(model, base_url)
    console = Console(highlight=False)
    console.print("Starting PostgreSQL. The first run downloads it, and Tesseract, from conda-forge.")
    with demo_gate() as (gate, folder):
        if serve:
            print(f"Python and the other commands reach the sample business from this folder: {folder}")
            return _serve(gate, real)
        from underprompt.demo.tour import tour

        tour(gate, console)
    print(
        f"\nTo try it in your browser, with the privacy settings and the log:\n\n  {_program()} demo --serve"
    )


def _program() -> str:
    """This program, as a shell in this folder would find it."""
    started = Path(sys.argv[0])
    is_module = started.name == "__main__.py"
    path = Path(os.path.normpath(Path(sys.executable if is_module else started).absolute()))
    if path.is_relative_to(Path.cwd()):
        spelt = f"./{path.relative_to(Path.cwd())}"
    else:
        spelt = path.name if shutil.which(path.name) == str(path) else str(path)
    return shlex.quote(spelt) + " -m underprompt" * is_module


def _serve(gate: Gate, real: "Model | None") -> None:
    import uvicorn

    from underprompt.console import Model, console_app
    from underprompt.demo import project, scripted

    project.start_the_day(gate)
    model = Model("scripted", scripted.take_turn, scripted.QUESTIONS, is_scripted=True)
    app = console_app(
        gate, links=True, model=real._replace(suggestions=scripted.QUESTIONS) if real else model
    )
    # Uvicorn raises the signal again once it has stopped, and PostgreSQL must still be stopped after that.
    signal.signal(signal.SIGTERM, lambda _number, _frame: sys.exit())
    with socket.create_server((web.DEFAULT_HOST, 0)) as listener:
        web.print_link(gate, project.OWNER, f"http://{web.DEFAULT_HOST}:{listener.getsockname()[1]}")
        print("Press Ctrl+C to stop. Nothing is kept.", flush=True)
        uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning")).run([listener])
