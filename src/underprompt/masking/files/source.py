"""A file as chunks or lines of bounded size."""

import io
from collections.abc import Iterable, Iterator
from typing import TextIO

from underprompt.core.errors import UnderpromptError

BOM = "\ufeff"
CHUNK = 256 * 1024
# How much of a file's rows or records is scanned in one pass.
BATCH = CHUNK // 4
# The longest JSON string, CSV row or --jsonl line, in characters.
MAX_RECORD = 8_000_000


def unreadable(cause_and_fix: str) -> UnderpromptError:
    return UnderpromptError("unreadable_input", cause_and_fix)


def too_long(what: str) -> UnderpromptError:
    return UnderpromptError(
        "input_too_large", f"{what} is over {MAX_RECORD:,} characters. Split it, or pass --format text."
    )


def chunks_of(file: TextIO) -> Iterator[str]:
    while True:
        try:
            chunk = file.read(CHUNK)
        except UnicodeError:
            break
        # UTF-16 read as UTF-8 has a NUL between letters. A stray one is only padding.
        if chunk.count("\0") * 3 > len(chunk):
            break
        if not chunk:
            return
        yield chunk
    raise unreadable(
        f"The input is not {file.encoding} text. Save it as UTF-8, or pass --encoding (cp1252, utf-16)."
    )


def lines_of(chunks: Iterable[str]) -> Iterator[str]:
    """Lines with their ends, whether those are LF, CRLF or CR."""
    unfinished, count = "", 0
    for chunk in chunks:
        *lines, unfinished = io.StringIO(unfinished + chunk, newline="").readlines() or [""]
        if len(lines[0] if lines else unfinished) > MAX_RECORD:
            raise too_long(f"Line {count + 1}")
        count += len(lines)
        yield from lines
    if unfinished:
        yield unfinished
