"""The little Markdown that the model may write: paragraphs, emphasis and lists."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from underprompt.answer.defuse import SLOT
from underprompt.answer.layout import Prose

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_MAX_NESTING = 20
_MAY_HOLD_MARKUP = re.compile(r"[*_\\\n]|^(?:[-+#]|\d+[.)])")
_HEADING = re.compile(r"^#{1,6} +(\S(?:.*\S)?)", re.MULTILINE)


@cache
def _parser(lists: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Every rule starts off, so links, images and HTML are never even recognised.
    parser = MarkdownIt("zero", {"breaks": True, "maxNesting": _MAX_NESTING})
    return parser.enable(["emphasis", "escape", "newline", *(["list"] if lists else [])])


def _tokens(source: str) -> "list[Token]":
    source = _HEADING.sub(lambda heading: f"**{heading[1].strip('*')}**", source)
    tokens = _parser(lists=True).parse(source)
    # The parser drops what lies deeper, which would shift every later value into the wrong slot.
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        return _parser(lists=False).parse(source)
    return tokens


def _filled(text: str, values: Iterator[str]) -> str:
    first, *rest = text.split(SLOT)
    return first + "".join(next(values) + piece for piece in rest)


def as_html(prose: Prose, escape: Callable[[str], str], value: Callable[[str], str]) -> str:
    source = prose.source.strip()
    if _MAY_HOLD_MARKUP.search(source):
        parser = _parser(lists=True)
        html: str = parser.renderer.render(_tokens(source), parser.options, {})
    else:
        html = f"<p>{escape(source)}</p>"
    return _filled(html.strip(), map(value, prose.values))


def as_lines(
    prose: Prose,
    *,
    escape: Callable[[str], str],
    value: Callable[[str], str],
    paragraph: Callable[[str], str],
    emphasis: bool,
) -> str:
    """For plain text and Markdown. `paragraph` has the last word, once the values are in."""
    source, values = prose.source.strip(), map(value, prose.values)
    if not _MAY_HOLD_MARKUP.search(source):
        return paragraph(_filled(escape(source), values))
    lines: list[str] = []
    # For each open list, its next number or None. For each open item, what starts its next line.
    numbers: list[int | None] = []
    margins: list[str] = []

    def write(text: str) -> None:
        for line in text.split("\n"):
            lines.append("".join(margins) + line)
            margins[:] = (" " * len(margin) for margin in margins)

    for token in _tokens(source):
        starts_block = token.nesting == 1 and token.level == 0
        later_paragraph = token.type == "paragraph_open" and margins and margins[-1].isspace()
        if lines and (starts_block or later_paragraph):
            lines.append("")
        if token.type == "inline":
            write(paragraph(_filled(_inline(token, escape, emphasis), values)))
        elif token.type.endswith("_list_open"):
            numbers.append(int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
        elif token.type.endswith("_list_close"):
            numbers.pop()
        elif token.type == "list_item_open":
            number = numbers[-1]
            margins.append("- " if number is None else f"{number}. ")
            numbers[-1] = None if number is None else number + 1
        elif token.type == "list_item_close":
            margins.pop()
    return "\n".join(lines)


def _inline(token: "Token", escape: Callable[[str], str], emphasis: bool) -> str:
    pieces: list[str] = []
    for child in token.children or ():
        if child.type.endswith("break"):
            pieces.append("\n")
        elif child.nesting:
            pieces.append("*" * len(child.markup) * emphasis)
        else:
            pieces.append(escape(child.content))
    return "".join(pieces)
