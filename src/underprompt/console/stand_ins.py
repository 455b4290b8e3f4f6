"""Showing what a model saw without its tokens: each becomes a number, in the order of first appearance."""

import json
import re
from collections.abc import Mapping
from typing import Any, cast

from markupsafe import Markup, escape

from underprompt.answer.defuse import without_tokens
from underprompt.core.tokens import TOKEN

_CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
_STAND_IN = re.compile(rf"(?<![a-z0-9_])[a-z][a-z0-9_]{{0,62}}_(?:[{_CIRCLED}]|\(\d+\))")


class StandIns:
    """For one page. The numbers owe nothing to the tokens or their values."""

    def __init__(self, locale: str) -> None:
        self._locale = locale
        self._numbers: dict[str, dict[str, int]] = {}

    def html(self, data: object) -> Markup:
        """A text as it is, and anything else as JSON."""
        plain = self._without_tokens(data)
        text = plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False, default=str)
        return Markup(_STAND_IN.sub(r"<mark>\g<0></mark>", str(escape(text))))

    def _without_tokens(self, data: object) -> Any:
        if isinstance(data, str):
            # What is left is a token that the model disguised.
            return without_tokens(TOKEN.sub(self._stand_in, data), self._locale)
        if isinstance(data, Mapping):
            items = cast(Mapping[Any, Any], data).items()
            return {self._without_tokens(key): self._without_tokens(value) for key, value in items}
        if isinstance(data, list | tuple):
            return list(map(self._without_tokens, cast(list[Any], data)))
        return data

    def _stand_in(self, token: re.Match[str]) -> str:
        numbers = self._numbers.setdefault(token[1], {})
        number = numbers.setdefault(token[0], len(numbers) + 1)
        return f"{token[1]}_{_CIRCLED[number - 1 : number] or f'({number})'}"
