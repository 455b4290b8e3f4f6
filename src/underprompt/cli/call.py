"""`underprompt call`."""

from typing import Annotated

from typer import Argument, Exit

from underprompt.cli._groups import with_groups
from underprompt.cli._person import Asker, argument_or_stdin


@with_groups
def call(
    tool: Annotated[str, Argument(help="describe, query, read…")],
    arguments: Annotated[
        str, Argument(metavar="[JSON]", help="The tool's arguments, or - for standard input.")
    ] = "{}",
    *,
    asker: Asker,
) -> None:
    """Make one tool call, and print what the model would get."""
    with asker.session() as session:
        result = session.call(tool, argument_or_stdin(arguments))
    print(result)
    if "error" in result:
        raise Exit(1)
