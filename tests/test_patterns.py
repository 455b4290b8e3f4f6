"""Before 3.11.5, which Debian 12 predates, Python mismatches a possessive group unless the group is atomic too."""

import ast
import re
from pathlib import Path

import underprompt

# An escape, a class, an opening, or a closing with any possessive quantifier.
PIECE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(\((?:\?>)?)|(\)(?:(?:[*+?]|\{[\d,x]*\})\+)?)")


def unsafe_groups(pattern):
    opened = []
    for piece in PIECE.finditer(pattern):
        if piece[1]:
            opened.append(piece[1])
        elif piece[2] and (opened.pop() if opened else "") != "(?>" and piece[2] != ")":
            yield pattern[: piece.end()][-40:]


def strings(node):
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
        yield node.value if isinstance(node.value, str) else node.value.decode("latin-1")
    else:
        for child in ast.iter_child_nodes(node):
            yield from strings(child)


def test_the_check_tells_the_two_apart():
    assert list(unsafe_groups(r"a(?:[)]|b){0,2}+(?>\(c)*+d++")) == ["a(?:[)]|b){0,2}+"]


def test_every_possessive_group_is_atomic():
    sources = Path(underprompt.__file__).parent.rglob("*.py")
    patterns = [text for path in sources for text in strings(ast.parse(path.read_text("utf-8")))]
    assert [group for pattern in patterns for group in unsafe_groups(pattern)] == []
