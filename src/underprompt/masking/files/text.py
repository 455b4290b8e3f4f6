"""Plain text of any length, masked through a sliding window."""

from collections.abc import Iterable, Iterator

from underprompt.core.kinds import Span
from underprompt.masking.files.source import MAX_RECORD, too_long
from underprompt.masking.masker import Masker

# Text is released only once this much has been seen after it: more than the longest private key.
_AHEAD = 16 * 1024
# Released text that is scanned again, since a label may stand in it.
_BEHIND = 1024


def mask_text(chunks: Iterable[str], masker: Masker) -> Iterator[str]:
    behind = pending = ""
    for chunk in chunks:
        # A window waits for the next chunk, so a file of one chunk is scanned once and whole.
        if len(pending) > 2 * _AHEAD:
            spans = _spans_after(behind, pending, masker)
            cut = _cut(pending, spans)
            yield masker.replace(pending[:cut], [span for span in spans if span.start < cut])
            behind, pending = pending[max(cut - _BEHIND, 0) : cut], pending[cut:]
        pending += chunk
    yield masker.replace(pending, _spans_after(behind, pending, masker))


def _spans_after(behind: str, text: str, masker: Masker) -> list[Span]:
    shift = len(behind)
    spans = masker.find(behind + text)
    return [Span(max(start - shift, 0), end - shift, kind) for start, end, kind in spans if end > shift]


def _cut(text: str, spans: list[Span]) -> int:
    """Where to stop releasing: never inside a value."""
    cut = len(text) - _AHEAD
    for start, end, _ in spans:
        if start < cut < end:
            # One that runs to the window's edge may go on, so it waits for the next window.
            if end < len(text):
                return end
            if len(text) - start > MAX_RECORD:
                raise too_long("A value")
            return start
    return cut
