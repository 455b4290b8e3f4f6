"""Masking a turn that isn't the model's own. It may hold stand-ins already, and those are only ever tightened."""

import re
from collections.abc import Sequence
from typing import Any

from underprompt.core.kinds import Kind
from underprompt.core.messages import placeholder
from underprompt.core.results import to_json
from underprompt.core.tokens import TOKEN
from underprompt.gate.history.texts import each_string, valid
from underprompt.gate.request import Request
from underprompt.masking.batch import Batch
from underprompt.masking.hits import Hit, merged
from underprompt.masking.nested import NestedMasker, finish
from underprompt.masking.replace import STARS
from underprompt.policy.treatment import Strategy, Treatment
from underprompt.vault.vault import Origin

_PARTIAL = re.compile(re.escape(STARS) + r"[^\W_]+")
_KINDS = {kind.value: kind for kind in Kind}
_REMOVED = (Strategy.REDACT, Strategy.DROP)


def hits_in(requests: Sequence[Request], texts: Sequence[str]) -> list[list[Hit]]:
    """What any of the person's tenants hides."""
    found = zip(*(request.text.find_many(texts) for request in requests), strict=True)
    return [
        merged(text, [hit for hits in each for hit in hits]) for text, each in zip(texts, found, strict=True)
    ]


def mask_texts(requests: Sequence[Request], texts: Sequence[str]) -> list[str]:
    return list(map(requests[0].text.replace, texts, hits_in(requests, texts)))


def tightened(requests: Sequence[Request], text: str) -> str:
    """Text that was masked under another policy, less its shown digits and the pseudonyms of kinds now redacted."""

    def stand_in(token: re.Match[str]) -> str:
        kind = _KINDS.get(token[1])
        rules = (request.sight.rulebook.for_kind(kind) for request in requests if kind)
        is_removed = any(rule and rule.strategy in _REMOVED for rule in rules)
        return placeholder(kind, requests[0].principal.locale) if kind and is_removed else token[0]

    return _PARTIAL.sub(STARS, TOKEN.sub(stand_in, text))


def mask_data(requests: Sequence[Request], data: object) -> str:
    """Parsed JSON, masked by its keys and its strings, and written again."""
    data = each_string(data, valid)

    def mask(request: Request) -> Any:
        batch = _KeepingBatch(request.text, request.zone)
        begun = NestedMasker(batch, "data", None).walk(data, "", Kind.VALUE, None)
        batch.scan()
        return finish(batch, begun)

    data = mask(requests[0])
    for sibling in requests[1:]:
        data = sibling.step("history", lambda _, sibling=sibling: mask(sibling))
    return to_json(data)


class _KeepingBatch(Batch):
    """A pseudonym of a pseudonym would stand for nothing that the person can be shown."""

    def will_hide(self, value: str | None, kind: Kind, treatment: Treatment, origin: Origin | None) -> object:
        if value and treatment.strategy not in _REMOVED:
            token = TOKEN.fullmatch(value)
            if value == STARS or (token and token[1] in _KINDS):
                return value
            if _PARTIAL.fullmatch(value):
                return STARS + value[max(len(value) - treatment.keep, len(STARS)) :]
        return super().will_hide(value, kind, treatment, origin)
