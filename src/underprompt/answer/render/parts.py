"""JSON-ready parts, for a host that draws the answer itself. Every string is text, to be escaped there."""

from collections.abc import Iterator
from typing import Any

from underprompt.answer.defuse import SLOT
from underprompt.answer.layout import Block, Card, Choice, Prose, Table


def render(blocks: list[Block]) -> list[dict[str, Any]]:
    return [part for block in blocks for part in _parts(block)]


def _parts(block: Block) -> Iterator[dict[str, Any]]:
    match block:
        case Prose():
            for index, text in enumerate(block.source.split(SLOT)):
                if index:
                    yield {"type": "value", "text": block.values[index - 1]}
                if text:
                    yield {"type": "text", "text": text}
        case Card():
            fields = [
                {
                    "field": entry.field,
                    "label": entry.label,
                    "text": entry.text,
                    "available": entry.available,
                    "hidden_from_model": bool(entry.note),
                }
                for entry in block.entries
            ]
            yield {"type": "card", "entity": block.entity, "title": block.title, "fields": fields}
        case Table():
            columns = [
                {"field": field, "label": label, "numeric": numeric}
                for field, label, numeric in zip(block.fields, block.labels, block.numeric, strict=True)
            ]
            rows = list(map(list, block.rows))
            table = {"type": "table", "columns": columns, "rows": rows, "more": block.more}
            yield {**table, "id": block.id} if block.id else table
        case Choice():
            options = [{"position": position, "text": text} for position, text in enumerate(block.options, 1)]
            yield {
                "type": "choice",
                "entity": block.entity,
                "id": block.id,
                "question": block.question,
                "options": options,
            }
