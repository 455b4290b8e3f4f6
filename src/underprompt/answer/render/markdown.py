"""CommonMark with GitHub's tables, in which nothing is a link even when bare addresses are linked."""

import re

from underprompt.answer.defuse import could_link, linked_words
from underprompt.answer.layout import Block, Card, Choice, Prose, Table
from underprompt.answer.prose import as_lines
from underprompt.answer.render.text import one_line

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&#$]")
_ESCAPES = {code: f"\\{chr(code)}" for code in range(128) if _SPECIAL.match(chr(code))}
# What would begin a list, a rule or an underline at the start of a line.
_BLOCK_START = re.compile(r"^[^\S\n]*(?:(?=[-+=:])|(\d+)(?=[.)](?:\s|$)))", re.MULTILINE)
_BACKTICKS = re.compile("`+")


def render(blocks: list[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES) if _SPECIAL.search(text) else text


def _code(word: str) -> str:
    if "`" not in word:
        return f"`{word}`"
    fence = "`" * (max(map(len, _BACKTICKS.findall(word))) + 1)
    return f"{fence} {word} {fence}"


def _value(text: str, in_table: bool = False) -> str:
    """An address goes in a code span: clients link it through any escape, but never there."""
    text = one_line(text)
    pieces: list[str] = []
    done = 0
    for start, end in linked_words(text):
        word = text[start:end]
        pieces += _escaped(text[done:start]), _code(word.replace("|", "\\|") if in_table else word)
        done = end
    return "".join(pieces) + _escaped(text[done:])


def _paragraph(text: str) -> str:
    return _BLOCK_START.sub(r"\1\\", text).replace("\n", "  \n")


def _block(block: Block) -> str:
    match block:
        case Prose():
            return as_lines(block, escape=_escaped, value=_value, paragraph=_paragraph, emphasis=True)
        case Card():
            entries = (
                f"- **{_value(entry.label)}:** {_value(entry.text)}"
                + (f" *({entry.note})*" if entry.note else "")
                for entry in block.entries
            )
            return "\n".join([f"**{_value(block.title)}**", "", *entries])
        case Table():
            return _table(block)
        case Choice():
            options = (
                f"{number}. {_paragraph(_value(text))}" for number, text in enumerate(block.options, 1)
            )
            return "\n".join([block.question, "", *options])


def _column(texts: list[str]) -> list[str]:
    """Most columns hold nothing to escape."""
    whole = " ".join(texts)
    is_plain = whole.isprintable() and not _SPECIAL.search(whole) and not could_link(whole)
    return texts if is_plain else [_value(text, in_table=True) for text in texts]


def _table(table: Table) -> str:
    head, body = _column(table.labels), zip(*map(_column, table.columns), strict=True)
    rule = ["---:" if numeric else "---" for numeric in table.numeric]
    lines = [f"| {' | '.join(row)} |" for row in (head, rule, *body)]
    return "\n".join([*lines, "", table.note] if table.note else lines)
