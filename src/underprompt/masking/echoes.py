"""The model's own arguments, where a host's tool gives them back. Masked as outside text, they would test a guess."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, cast

from underprompt.core.tokens import TOKEN
from underprompt.core.words import Words
from underprompt.masking.hits import Hit, merged
from underprompt.policy.treatment import REDACT

# A call with more strings could be a list of names, sent to match whatever a tool returns.
MAX_STRINGS = 32


class Echoes:
    """`calls` are the arguments of the calls being answered, as data or as the model wrote them."""

    def __init__(self, calls: Iterable[object]) -> None:
        self._calls = list(calls)

    @cached_property
    def _strings(self) -> set[str]:
        return {text for text in _strings(self._calls) if not TOKEN.fullmatch(text)}

    @cached_property
    def _spellings(self) -> list[Words]:
        """An error message may quote a string with its escapes."""
        return [Words(each) for text in self._strings for each in {text, json.dumps(text), repr(text)}]

    @cached_property
    def _words(self) -> set[str]:
        return {"", *(word for each in self._spellings for word in each.words)}

    def may_be(self, value: str) -> bool:
        """Whether the model wrote every word of it, so that it must get no pseudonym."""
        return self._words.issuperset(Words(value).words)

    def sifted(self, text: str, hits: list[Hit], detected: list[Hit]) -> list[Hit]:
        """A whole argument meets only the detectors. A value that reaches beyond one is hidden as ever."""
        if not hits:
            return hits
        echoed = self._echoed(text)

        def is_echo(hit: Hit) -> bool:
            return all(echoed[at] or not text[at].isalnum() for at in range(hit.start, hit.end))

        kept = [hit._replace(treatment=REDACT) for hit in detected if is_echo(hit)]
        for hit in hits:
            if not is_echo(hit):
                kept.append(hit._replace(treatment=REDACT) if self.may_be(text[hit.start : hit.end]) else hit)
        return merged(text, kept)

    def _echoed(self, text: str) -> bytearray:
        words, echoed = Words(text), bytearray(len(text))
        wanted = {each.letters for each in self._spellings} if len(self._strings) <= MAX_STRINGS else ()
        for letters in filter(None, wanted):
            at = words.letters.find(letters)
            while at >= 0:
                first, after = words.word_after(at), words.word_after(at + len(letters))
                if first is not None and after is not None:
                    start, end = words.span(first, after)
                    echoed[start:end] = b"\1" * (end - start)
                at = words.letters.find(letters, at + (1 if first is None or after is None else len(letters)))
        return echoed


def _strings(calls: list[object]) -> Iterator[str]:
    waiting = list(calls)
    for item in waiting:
        if isinstance(item, Mapping):
            members = cast(Mapping[str, Any], item)
            waiting += *members, *members.values()
        elif isinstance(item, list):
            waiting += cast(list[object], item)
        elif item is not None and not isinstance(item, bool):
            yield str(item)
