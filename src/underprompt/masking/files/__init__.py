"""Masking a file as it streams. Parsed values are masked, and everything around them stays as it was."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import chain
from pathlib import PurePath
from typing import TextIO

from underprompt.masking.files.annotated import annotate_lines
from underprompt.masking.files.delimited import mask_csv
from underprompt.masking.files.layout import looks_like_csv
from underprompt.masking.files.nested import looks_like_json, mask_json
from underprompt.masking.files.source import BOM, chunks_of
from underprompt.masking.files.text import mask_text
from underprompt.masking.masker import Masker


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"


_MASKERS = {Format.TEXT: mask_text, Format.JSON: mask_json, Format.JSONL: mask_json, Format.CSV: mask_csv}
_SUFFIXES = {
    ".json": Format.JSON,
    ".jsonl": Format.JSONL,
    ".ndjson": Format.JSONL,
    ".csv": Format.CSV,
    ".tsv": Format.CSV,
}


def format_of(path: PurePath) -> Format | None:
    """None when the name doesn't tell: a .txt or a .log may hold any format."""
    return _SUFFIXES.get(path.suffix.lower())


def mask_file(file: TextIO, masker: Masker, file_format: Format | None = None) -> Iterator[str]:
    """The masked file, piece by piece. Open it with `newline=""`. With no format, its start decides."""
    chunks = chunks_of(file)
    first = next(chunks, "")
    head = first.removeprefix(BOM)
    if file_format is None:
        file_format = (
            Format.JSON if looks_like_json(head) else Format.CSV if looks_like_csv(head) else Format.TEXT
        )
    yield first[: len(first) - len(head)]
    yield from _MASKERS[file_format](chain([head], chunks), masker)


__all__ = ["Format", "annotate_lines", "format_of", "mask_file"]
