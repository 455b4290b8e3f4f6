"""`underprompt reveal`."""

from typing import Annotated, Literal

from typer import Argument, Option

from underprompt.cli._groups import with_groups
from underprompt.cli._person import Asker, argument_or_stdin
from underprompt.core.results import to_json


@with_groups
def reveal(
    plan: Annotated[str, Argument(metavar="PLAN_JSON", help="The model's plan, or - for standard input.")],
    *,
    asker: Asker,
    medium: Annotated[Literal["text", "html", "markdown", "json"], Option("--format")] = "text",
) -> None:
    """Fill a plan with real values, and print what the person would get."""
    with asker.session() as session:
        answer = session.reveal(argument_or_stdin(plan))
    print(to_json({"parts": answer.parts}) if medium == "json" else getattr(answer, medium))
