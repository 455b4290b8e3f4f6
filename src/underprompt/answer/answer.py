"""What the person gets. Each medium is loaded and rendered when it is first asked for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from underprompt.answer.shown import Shown, ShownTable, ShownText
from underprompt.answer.values import Wording

if TYPE_CHECKING:
    from underprompt.answer.layout import Block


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
    def blocks(self) -> list[Block]:
        from underprompt.answer.layout import lay_out

        return lay_out(self._shown, self._wording)

    def hidden_texts(self) -> list[str]:
        """Each value that is hidden from the model, as the person reads it."""
        from underprompt.answer.layout import Table

        tables = (block for block in self.blocks if isinstance(block, Table))
        texts: list[str] = []
        for part in self._shown:
            if isinstance(part, ShownTable):
                for cells, column in zip(part.columns, next(tables).columns, strict=True):
                    if cells.hidden_from_model and cells.denied:
                        texts += (text for row, text in enumerate(column) if row not in cells.denied)
                    elif cells.hidden_from_model:
                        texts += column
            elif not isinstance(part, ShownText):
                cells = (cell for record in part.records for cell in record)
                texts += (
                    self._wording.cell(cell) for cell in cells if cell.hidden_from_model and cell.available
                )
        return texts

    def _rendered(self, medium: str) -> Any:
        return import_module(f"underprompt.answer.render.{medium}").render(self.blocks)

    @cached_property
    def text(self) -> str:
        return self._rendered("text")

    @cached_property
    def html(self) -> str:
        return self._rendered("html")

    @cached_property
    def markdown(self) -> str:
        return self._rendered("markdown")

    @cached_property
    def parts(self) -> list[dict[str, Any]]:
        return self._rendered("parts")
