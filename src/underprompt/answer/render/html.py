"""An HTML fragment with no links, scripts or styles. Its classes start with `up-`."""

from html import escape

from underprompt.answer.layout import Block, Card, Choice, Entry, Prose, Table
from underprompt.answer.prose import as_html


def render(blocks: list[Block]) -> str:
    return "\n".join(map(_block, blocks))


def _text(text: str) -> str:
    return escape(text, quote=False).replace("\n", "<br>")


def _value(text: str) -> str:
    # `bdi` keeps a right-to-left name from reordering the sentence around it.
    return f'<bdi class="up-value">{_text(text)}</bdi>'


def _block(block: Block) -> str:
    match block:
        case Prose():
            return as_html(block, _text, _value)
        case Card():
            title, entries = _text(block.title), "".join(map(_entry, block.entries))
            return f'<figure class="up-card"><figcaption>{title}</figcaption><dl>{entries}</dl></figure>'
        case Table():
            return _table(block)
        case Choice():
            return _choice(block)


def _entry(entry: Entry) -> str:
    note = f' <small class="up-hidden">{entry.note}</small>' if entry.note else ""
    value = _value(entry.text) if entry.available else f'<span class="up-unavailable">{entry.text}</span>'
    return f"<dt>{_text(entry.label)}</dt><dd>{value}{note}</dd>"


def _escaped(column: list[str]) -> list[str]:
    # No cell holds a NUL, so they are all escaped at once.
    whole = "\0".join(column)
    return column if (escaped := _text(whole)) == whole else escaped.split("\0")


def _body(columns: list[list[str]], classes: list[str]) -> str:
    row = [piece for style in classes for piece in (f"</td><td{style}>", "")]
    pieces = [row[0].replace("</td>", "<tr>"), *row[1:], "</td></tr>"] * len(columns[0])
    for at, column in enumerate(columns):
        pieces[2 * at + 1 :: len(row) + 1] = _escaped(column)
    return "".join(pieces)


def _table(table: Table) -> str:
    classes = [' class="up-number"' * numeric for numeric in table.numeric]
    head = "".join(f'<th scope="col"{style}>{{}}</th>' for style in classes).format(*_escaped(table.labels))
    body = _body(table.columns, classes) if table.columns else ""
    note = f'\n<p class="up-note">{table.note}</p>' if table.note else ""
    export = f' data-export="{table.id}"' if table.id else ""
    return (
        f'<table class="up-table"{export}><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{note}'
    )


def _choice(choice: Choice) -> str:
    options = "".join(
        f'<li><button type="button" data-position="{position}">{_text(text)}</button></li>'
        for position, text in enumerate(choice.options, 1)
    )
    return (
        f'<fieldset class="up-choice" data-choice="{choice.id}">'
        f"<legend>{choice.question}</legend><ol>{options}</ol></fieldset>"
    )
