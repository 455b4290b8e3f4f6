"""`underprompt mask`: a file or a pipe in, the same with its personal values replaced out."""

import io
import os
import sys
from collections.abc import Generator, Iterable
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO, TextIO

import typer

from underprompt.core.errors import SetupError
from underprompt.masking.files import Format, annotate_lines, format_of, mask_file
from underprompt.masking.masker import Masker

_LARGE_FILE_BYTES = 2_000_000


def mask(
    file: Annotated[Path | None, typer.Argument(help="Standard input when left out or -.")] = None,
    jsonl: Annotated[
        bool, typer.Option("--jsonl", help='Read {"id", "text"} lines, and write them with their spans.')
    ] = False,
    region: Annotated[str | None, typer.Option(help="The country of national phone numbers: ES.")] = None,
    ner: Annotated[bool, typer.Option("--ner", help="Also use the local model of the ner extra.")] = False,
    file_format: Annotated[
        Format | None, typer.Option("--format", help="By default, the file's name or its start tells.")
    ] = None,
    encoding: Annotated[str, typer.Option(help="Of the input and the output.")] = "utf-8",
) -> None:
    """Mask text, JSON, JSON Lines or CSV. It needs no database, and can't be undone."""
    if jsonl and file_format:
        raise typer.BadParameter("--jsonl has a format of its own. Leave out one of the two.")
    if file is None and sys.stdin.isatty():
        raise typer.BadParameter("Name a file, or pipe text in.")
    masker = Masker(region=region, ner=ner)
    with _opened(file, encoding) as source:
        if jsonl:
            pieces = annotate_lines(source, masker)
        else:
            pieces = mask_file(source, masker, file_format or (file and format_of(file)))
        _write(pieces, encoding)


def _write(pieces: Iterable[str], encoding: str) -> None:
    try:
        # The handler writes a lone surrogate, which only a JSON escape can have made, as that escape.
        with open(sys.stdout.fileno(), "w", -1, encoding, "backslashreplace", "", closefd=False) as output:
            output.writelines(pieces)
    except BrokenPipeError:
        raise  # The reader has all that it wanted, and Typer ends quietly.
    except OSError as error:
        raise SetupError(
            "cannot_write", f"The output stops short: {error.strerror}. Check the disk."
        ) from None


@contextmanager
def _opened(path: Path | None, encoding: str) -> Generator[TextIO]:
    with ExitStack() as stack:
        try:
            raw = sys.stdin.buffer if path in (None, Path("-")) else stack.enter_context(path.open("rb"))
            size = os.fstat(raw.fileno()).st_size
            if size > _LARGE_FILE_BYTES and sys.stderr.isatty() and not sys.stdout.isatty():
                raw = stack.enter_context(_with_progress(raw, size))
            text = io.TextIOWrapper(raw, encoding, newline="")
        except OSError as error:
            raise SetupError(
                "unreadable_input", f"Can't read {path}: {error.strerror}. Check the path."
            ) from None
        except LookupError:
            raise typer.BadParameter("Unknown encoding. Try utf-8, cp1252 or utf-16.") from None
        yield text


@contextmanager
def _with_progress(file: BinaryIO, size: int) -> Generator[BinaryIO]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield progress.wrap_file(file, size, description="Masking")
