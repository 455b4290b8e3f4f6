"""`underprompt demo`."""

from importlib.util import find_spec

from underprompt.core.errors import SetupError


def demo() -> None:
    """Run the whole round trip on a sample business, with an embedded PostgreSQL."""
    if not all(map(find_spec, ("rattler", "pypdfium2", "PIL"))):
        raise SetupError("missing_extra", "The demo needs its extra. Install underprompt[demo].")
    from rich.console import Console

    from underprompt.demo.project import demo_gate
    from underprompt.demo.tour import tour

    console = Console(highlight=False)
    console.print("Starting PostgreSQL. The first run downloads it, and Tesseract, from conda-forge.")
    with demo_gate() as gate:
        tour(gate, console)
