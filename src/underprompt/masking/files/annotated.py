"""`--jsonl`: {"id", "text"} in, and {"id", "text", "spans"} out."""

import json
from collections.abc import Iterator
from typing import Any, TextIO, cast

from underprompt.masking.files.source import BATCH, BOM, chunks_of, lines_of, unreadable
from underprompt.masking.masker import Masker

_encode = json.JSONEncoder(ensure_ascii=False).encode


def annotate_lines(file: TextIO, masker: Masker) -> Iterator[str]:
    """`text` comes out masked, and `spans` point into the text that went in. Other keys are left out."""
    records: list[tuple[object, str]] = []
    size = 0
    for number, line in enumerate(lines_of(chunks_of(file)), 1):
        if line := line.removeprefix(BOM).strip():
            records.append(_record(line, number))
        if (size := size + len(line)) > BATCH:
            yield from _annotated(records, masker)
            records, size = [], 0
    yield from _annotated(records, masker)


def _annotated(records: list[tuple[object, str]], masker: Masker) -> Iterator[str]:
    each = masker.find_many([text for _, text in records])
    for (identifier, text), spans in zip(records, each, strict=True):
        found = [{"start": start, "end": end, "kind": kind} for start, end, kind in spans]
        yield _encode({"id": identifier, "text": masker.replace(text, spans), "spans": found}) + "\n"


def _record(line: str, number: int) -> tuple[object, str]:
    try:
        parsed = json.loads(line)
    except (ValueError, RecursionError):
        raise unreadable(f"Line {number} is not valid JSON. --jsonl takes one object on each line.") from None
    record = cast(dict[str, Any], parsed) if isinstance(parsed, dict) else {}
    if not isinstance(text := record.get("text"), str):
        raise unreadable(
            f'Line {number} has no "text" string. To mask JSON Lines of any shape, leave out --jsonl.'
        )
    return record.get("id"), text
