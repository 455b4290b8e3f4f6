"""`underprompt doctor`."""

from pathlib import Path
from typing import Annotated

import typer

from underprompt.answer.defuse import printable
from underprompt.cli._owner import OwnerDsn
from underprompt.policy.config import CONFIG_NAME, load_catalog
from underprompt.postgres.credentials import Credentials
from underprompt.postgres.doctor import examine


def doctor(
    dsn: OwnerDsn,
    ignore: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CHECK[:SUBJECT]", help="A finding that you accept, or a whole check. Repeat it."
        ),
    ] = None,
) -> None:
    """Report drift, unlisted columns, personal data on show, loose grants and missing indexes."""
    findings = examine(dsn, load_catalog(Path(CONFIG_NAME)), Credentials(Path()))
    accepted = set(ignore or ())
    lines = [
        f"{check}:{subject}  {message}"
        for check, subject, message in findings
        if accepted.isdisjoint((check, f"{check}:{subject}"))
    ]
    for line in lines:
        print(printable(line).replace("\n", " "))
    print(f"{len(lines)} to put right." if lines else "Nothing to put right.")
    raise typer.Exit(1 if lines else 0)
