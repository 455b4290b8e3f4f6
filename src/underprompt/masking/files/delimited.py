"""CSV and its relatives. Only the cells that hold a value are written again."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, repeat, zip_longest

from underprompt.core.spreadsheet import inert
from underprompt.detect.labels import VALUE_KEYS, telling, with_people_named
from underprompt.masking.files.layout import Layout, is_headings, layout_of
from underprompt.masking.files.source import BATCH, MAX_RECORD, lines_of, too_long, unreadable
from underprompt.masking.files.values import Labelled, mask_values
from underprompt.masking.masker import Masker


def _rows(chunks: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str], str]]:
    """Each row's first line, its cells, and the text that they were read from."""
    read: list[str] = []
    line_number = 0

    def lines() -> Iterator[str]:
        size = 0
        for line in lines_of(chunks):
            size = len(line) + (size if read else 0)
            if size > MAX_RECORD:
                raise too_long(f"The row at line {line_number + 1}")
            read.append(line)
            yield line

    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    try:
        for cells in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True):
            yield line_number + 1, cells, "".join(read)
            line_number += len(read)
            read.clear()
    except csv.Error:
        raise unreadable(
            f"The row at line {line_number + 1} has a quote that is not closed or not doubled. "
            "Correct it, or pass --format text."
        ) from None


def _rewritten(text: str, cells: list[str], masked: list[str]) -> str:
    """Placeholders hold no delimiter or quote, so each cell keeps the quoting that it had."""
    pieces: list[str] = []
    position = copied = 0
    for cell, replacement in zip(cells, masked, strict=True):
        while text.startswith(" ", position):
            position += 1
        quoted = text.startswith('"', position)
        end = position + len(cell) + (cell.count('"') + 2 if quoted else 0)
        if replacement != cell:
            replacement = inert(replacement)
            if quoted:
                replacement = '"{}"'.format(replacement.replace('"', '""'))
            pieces += text[copied:position], replacement
            copied = end
        position = end + 1
    return "".join(pieces) + text[copied:]


def _masked_rows(rows: list[tuple[list[str], str]], masked_cells: list[str]) -> str:
    pieces: list[str] = []
    start = 0
    for cells, text in rows:
        masked = masked_cells[start : (start := start + len(cells))]
        pieces.append(text if masked == cells else _rewritten(text, cells, masked))
    return "".join(pieces)


class _Labels:
    """The label above each cell, row by row."""

    def __init__(self, layout: Layout) -> None:
        self._header = header = layout.header
        # In a list of settings or a form, each row has its own label on the left.
        self._pairs = layout.width == 2 and (not header or header[-1].strip().lower() in VALUE_KEYS)
        self._columns: list[str | None] = []
        # A gap is the start or an empty row, with any titles below it.
        self._after_gap, self._under_header = True, False

    def of(self, cells: list[str], line: int) -> list[str | None]:
        columns, is_header = self._columns, cells == self._header
        if is_header or self._is_further_header(cells):
            # A column keeps an earlier label too, in case this row is no header after all.
            named = map(telling, with_people_named(cells))
            self._columns = [new or old for new, old in zip_longest(named, columns)]
        elif any(cells[len(columns) :]) and any(columns):
            # Its values would stand under the wrong labels, and some would pass.
            raise unreadable(
                f"The row at line {line} has more cells than the header. Quote cells that hold the delimiter."
            )
        self._after_gap = not any(cells) or (self._after_gap and not any(cells[1:]))
        self._under_header = is_header
        if is_header:
            return []
        return [None, *map(telling, cells[:1])] if self._pairs else columns

    def _is_further_header(self, cells: list[str]) -> bool:
        """Another table may open below a gap, and a header that names no kind may have a second row."""
        if self._pairs or not self._columns:
            return False
        if self._after_gap:
            # A row of data may well hold one word such as "card" or "mobile".
            return is_headings(cells, labels=1 if all(cells) else 2)
        return self._under_header and not any(self._columns) and is_headings(cells, labels=2)


def mask_csv(chunks: Iterable[str], masker: Masker) -> Iterator[str]:
    chunks = iter(chunks)
    head = next(chunks, "")
    layout = layout_of(head)
    labels = _Labels(layout)
    rows: list[tuple[list[str], str]] = []
    values: list[Labelled] = []
    size = 0
    for line, cells, text in _rows(chain([head], chunks), layout.delimiter):
        rows.append((cells, text))
        values += zip(cells, chain(labels.of(cells, line), repeat(None)), strict=False)
        if (size := size + len(text)) > BATCH:
            yield _masked_rows(rows, mask_values(values, masker))
            rows, values, size = [], [], 0
    yield _masked_rows(rows, mask_values(values, masker))
