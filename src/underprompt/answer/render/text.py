"""Plain text, for a terminal, a mail or a chat with no formatting."""

from underprompt.answer.layout import Block, Card, Choice, Prose, Table
from underprompt.answer.prose import as_lines

# A longer cell overflows its column, so that one note doesn't widen every row.
_MAX_COLUMN_WIDTH = 48


def render(blocks: list[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def one_line(text: str) -> str:
    return " ".join(text.split()) if "\n" in text or "\t" in text else text


def _block(block: Block) -> str:
    match block:
        case Prose():
            return as_lines(block, escape=str, value=str, paragraph=str, emphasis=False)
        case Card():
            return _card(block)
        case Table():
            return _table(block)
        case Choice():
            options = (f"{position}. {one_line(text)}" for position, text in enumerate(block.options, 1))
            return "\n".join([block.question, *options])


def _card(card: Card) -> str:
    lines = [card.title]
    for entry in card.entries:
        # A deeper margin keeps a value's later lines from posing as other fields.
        text = entry.text.replace("\n", "\n" + " " * (len(entry.label) + 4))
        lines.append(f"  {entry.label}: {text}" + (f" ({entry.note})" if entry.note else ""))
    return "\n".join(lines)


def _table(table: Table) -> str:
    columns: list[list[str]] = []
    for name, cells, numeric in zip(table.labels, table.columns, table.numeric, strict=True):
        cells = list(map(one_line, cells))
        width = min(max(map(len, (name, *cells))), _MAX_COLUMN_WIDTH)
        pad = str.rjust if numeric else str.ljust
        columns.append([pad(text, width) for text in (name, "-" * width, *cells)])
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    return "\n".join([*lines, table.note] if table.note else lines)
