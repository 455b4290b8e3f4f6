"""Commands. Each is a module here, with a function of its name or a Typer `app` of subcommands."""

import gc
import pkgutil
import sys
from importlib import import_module
from io import TextIOWrapper
from types import ModuleType
from typing import cast

import typer

from underprompt.core.errors import Refusal, UnderpromptError
from underprompt.core.results import to_json


def _overview() -> None:
    """A privacy layer between an AI agent and your PostgreSQL records."""


def _loaded(command: str) -> ModuleType:
    """What imports make lives as long as the process, so the collector needn't walk it, now or later."""
    gc.disable()
    try:
        return import_module(f"{__name__}.{command}")
    finally:
        gc.freeze()
        gc.enable()


def _app(wanted: str) -> typer.Typer:
    # A pretty traceback would print local variables, and they hold values.
    app = typer.Typer(
        callback=_overview, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    names = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
    # Loading only the command that was asked for keeps start-up short.
    for name in [wanted] if wanted in names else names:
        module = _loaded(name)
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(getattr(module, name))
    return app


def main() -> None:
    # JSON and TOML are UTF-8, whatever the locale.
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
    try:
        _app(sys.argv[1] if sys.argv[1:] else "")(prog_name="underprompt")
    except Refusal as refusal:
        print(to_json(refusal.as_result()))
        sys.exit(1)
    except UnderpromptError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
