"""Showing what a model saw without its tokens: each becomes a number, in the order of first appearance."""

import json
import re

from markupsafe import Markup, escape

from underprompt.answer.defuse import without_tokens
from underprompt.core.tokens import TOKEN
from underprompt.gate.history.texts import each_string

_CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
_STAND_IN = re.compile(rf"(?<![a-z0-9_])[a-z][a-z0-9_]{{0,62}}_(?:[{_CIRCLED}]|\(\d+\))")


class StandIns:
    """For one page. The numbers owe nothing to the tokens or their values."""

    def __init__(self, locale: str) -> None:
        self._locale = locale
        self._numbers: dict[str, dict[str, int]] = {}

    def html(self, data: object) -> Markup:
        """A text as it is, and anything else as JSON."""
        plain = each_string(data, self._without_tokens)
        text = plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False, default=str)
        return Markup(_STAND_IN.sub(r"<mark>\g<0></mark>", str(escape(text))))

    def _without_tokens(self, text: str) -> str:
        # What is left after the numbers is a token that the model disguised.
        return without_tokens(TOKEN.sub(self._stand_in, text), self._locale)

    def _stand_in(self, token: re.Match[str]) -> str:
        numbers = self._numbers.setdefault(token[1], {})
        number = numbers.setdefault(token[0], len(numbers) + 1)
        return f"{token[1]}_{_CIRCLED[number - 1 : number] or f'({number})'}"
