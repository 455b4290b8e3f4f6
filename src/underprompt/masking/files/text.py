"""Plain text of any length, masked through a sliding window."""

import re
from collections.abc import Iterable, Iterator

from underprompt.core.kinds import Span
from underprompt.detect.grids import shortened
from underprompt.detect.tables import open_header
from underprompt.masking.files.source import MAX_RECORD, too_long
from underprompt.masking.masker import Masker

# How much is seen on each side of a cut: more than the longest private key.
_MARGIN = 16 * 1024
_CUT_LINE = re.compile(r"\A.*?[\r\n]+")


def mask_text(chunks: Iterable[str], masker: Masker) -> Iterator[str]:
    behind = pending = ""
    for chunk in chunks:
        # A window waits for the next chunk, so a file of one chunk is scanned once and whole.
        if len(pending) > 2 * _MARGIN:
            spans = _spans_after(behind, pending, masker)
            cut = _cut(pending, spans)
            yield masker.replace(pending[:cut], [span for span in spans if span.start < cut])
            behind, pending = _context(behind + pending[:cut]), pending[cut:]
        pending += chunk
    yield masker.replace(pending, _spans_after(behind, pending, masker))


def _context(released: str) -> str:
    """What is scanned again, since a label may stand in it. A table's header may be any distance back."""
    tail = released[-_MARGIN:]
    if table := shortened(released, _MARGIN):
        return table
    header = open_header(released) if len(released) > _MARGIN else ""
    return header + _CUT_LINE.sub("", tail) if header else tail


def _spans_after(behind: str, text: str, masker: Masker) -> list[Span]:
    shift = len(behind)
    spans = masker.find(behind + text)
    return [Span(max(start - shift, 0), end - shift, kind) for start, end, kind in spans if end > shift]


def _cut(text: str, spans: list[Span]) -> int:
    """Where to stop releasing: never inside a value."""
    cut = len(text) - _MARGIN
    for start, end, _ in spans:
        if start < cut < end:
            # One that runs to the window's edge may go on, so it waits for the next window.
            if end < len(text):
                return end
            if len(text) - start > MAX_RECORD:
                raise too_long("A value")
            return start
    return cut
