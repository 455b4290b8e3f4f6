"""What the person gets. Each medium is rendered when it is first asked for."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from underprompt.answer.layout import Block, lay_out
from underprompt.answer.render import html, markdown, parts, text
from underprompt.answer.shown import Shown
from underprompt.answer.values import Wording


class Answer:
    """Holds real values. Only `for_model` may go back to the model or into its history."""

    def __init__(
        self, parts: Sequence[Shown], for_model: str, locale: str = "en", timezone: str = "UTC"
    ) -> None:
        self._shown = parts
        self._wording = Wording(locale, timezone)
        self.for_model = for_model

    def __repr__(self) -> str:
        return f"<Answer of {len(self._shown)} parts>"

    @cached_property
    def _blocks(self) -> list[Block]:
        return lay_out(self._shown, self._wording)

    @cached_property
    def text(self) -> str:
        return text.render(self._blocks)

    @cached_property
    def html(self) -> str:
        return html.render(self._blocks)

    @cached_property
    def markdown(self) -> str:
        return markdown.render(self._blocks)

    @cached_property
    def parts(self) -> list[dict[str, Any]]:
        return parts.render(self._blocks)
