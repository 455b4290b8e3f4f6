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


def _table(table: Table) -> str:
    classes = [' class="up-number"' * numeric for numeric in table.numeric]
    head = "".join(f'<th scope="col"{style}>{{}}</th>' for style in classes).format(*map(_text, table.labels))
    row = "<tr>" + "".join(f"<td{style}>%s</td>" for style in classes) + "</tr>"
    # No cell holds a NUL, so they are all escaped at once.
    cells = _text("\0".join(map("\0".join, table.rows))).split("\0") if table.rows and classes else ()
    body = row * len(table.rows) % tuple(cells)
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
