"""The model's prose as it streams, with no token or link in it however the chunks split."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from underprompt.answer.answer import Answer
from underprompt.answer.defuse import plain_prose, without_links, without_tokens

_UNSPACED = "[\u0e01-\u0e30\u3041-\u3096\u30a1-\u30fa\u4e00-\u9fff]"
# Any word may turn out to begin a token or a domain, so it is held until it ends.
# Scripts that have no spaces are cut inside a run of letters, where no rule is looking.
_LAST_CUT = re.compile(rf".*(?:[ \t\n]|{_UNSPACED}{{2}}(?={_UNSPACED}))", re.DOTALL)


@dataclass(frozen=True, slots=True, repr=False)
class StreamedText:
    """A piece of streamed prose, in the same media as an `Answer`."""

    text: str

    @property
    def markdown(self) -> str:
        return self.text

    @property
    def html(self) -> str:
        return escape(self.text, quote=False).replace("\n", "<br>")

    @property
    def parts(self) -> list[dict[str, Any]]:
        return [{"type": "text", "text": self.text}]


class ProseStream:
    """What `feed` and `close` return is safe as plain text and as Markdown. Escape it for HTML."""

    __slots__ = ("_held", "_locale", "_tail")

    def __init__(self, locale: str = "en") -> None:
        self._locale = locale
        self._held: list[str] = []
        # The last two characters, which are searched again with the next chunk.
        self._tail = ""

    def feed(self, chunk: str) -> str:
        text = self._tail + plain_prose(chunk)
        ready = ""
        if cut := _LAST_CUT.match(text):
            ready, text = self._release(cut[0]), text[cut.end() :]
        if len(text) > 2:
            self._held.append(text[:-2])
        self._tail = text[-2:]
        return ready

    def close(self) -> str:
        """The last word. Call it once, at the end: text fed later could complete what was sent."""
        tail, self._tail = self._tail, ""
        return self._release(tail)

    def _release(self, ending: str) -> str:
        prose = "".join(self._held) + ending
        self._held.clear()
        return without_links(without_tokens(prose, self._locale))


class Interleaving:
    """Prose, with each shown answer in its place. A blank line on each side keeps a value out of any address."""

    def __init__(self, shown: list[Answer], locale: str) -> None:
        self._shown = shown
        self._sent = len(shown)
        self._prose = ProseStream(locale)
        self._has_begun = False

    def pieces(self, chunk: str | None, *, is_last: bool = False) -> Iterator[StreamedText | Answer]:
        while self._sent < len(self._shown):
            if (text := self._prose.close()) or self._has_begun:
                yield StreamedText(text + "\n\n")
            yield self._shown[self._sent]
            yield StreamedText("\n\n")
            self._sent, self._has_begun = self._sent + 1, False
        if text := self._prose.close() if is_last else self._prose.feed(chunk or ""):
            self._has_begun = True
            yield StreamedText(text)
