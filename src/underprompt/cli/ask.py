"""`underprompt ask`."""

from typing import Annotated

from typer import Argument

from underprompt.cli._groups import with_groups
from underprompt.cli._person import Asker, argument_or_stdin


@with_groups
def ask(
    text: Annotated[str, Argument(help="The person's words, or - for standard input.")],
    *,
    asker: Asker,
) -> None:
    """Print the person's words as the model would get them."""
    with asker.session() as session:
        print(session.mask(argument_or_stdin(text)))
