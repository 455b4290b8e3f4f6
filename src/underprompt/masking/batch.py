"""Masking many fields at once: hidden values first, then all the text in one scan that knows them."""

from collections.abc import Callable, Sequence
from datetime import tzinfo
from itertools import compress, count
from typing import Any

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.core.messages import placeholder
from underprompt.masking.hits import Hit
from underprompt.masking.replace import STARS, partly_shown
from underprompt.masking.text import TextMasker
from underprompt.policy.treatment import Strategy, Treatment
from underprompt.vault.vault import Origin


def present(values: Sequence[Any], change: Callable[[Sequence[Any]], list[Any]]) -> list[Any]:
    """`change` applied to the values that aren't null or empty, which stay as they are."""
    if all(values):
        return change(values)
    changed = iter(change([value for value in values if value]))
    return [next(changed) if value else value for value in values]


class Batch:
    def __init__(self, text: TextMasker, zone: tzinfo) -> None:
        self.text = text
        self.zone = zone
        self._hits: dict[str, list[Hit]] = {}

    def hide(
        self,
        values: Sequence[str | None],
        kind: Kind,
        treatment: Treatment,
        origin: Origin | None,
        keys: Sequence[Key | None] | None = None,
        *,
        is_cut: bool = False,
    ) -> list[Any]:
        """Stand-ins for one field's values. With `keys`, the vault holds where they are and not what."""
        text = self.text
        text.masked += len(values)
        if not is_cut:
            text.seen.add(filter(None, values), kind, treatment)
        match treatment.strategy:
            case Strategy.PSEUDONYMIZE if text.echoes and text.echoes.has_guesses:
                return [value and text.echoes.one_off(value, [kind], text.vault) for value in values]
            case Strategy.PSEUDONYMIZE if text.echoes and any(map(text.echoes.may_be, filter(None, values))):
                return [value and placeholder(kind, text.locale) for value in values]
            case Strategy.PSEUDONYMIZE:
                return present(values, lambda found: self._pseudonyms(found, kind, origin, values, keys))
            case Strategy.MASK_PARTIAL if is_cut:
                return [value and STARS + value[max(len(value) - treatment.keep, 0) :] for value in values]
            case Strategy.MASK_PARTIAL:
                return present(values, lambda found: partly_shown(found, treatment.keep))
            case Strategy.REDACT | Strategy.DROP:
                return [placeholder(kind, text.locale)] * len(values)

    def _pseudonyms(
        self,
        found: Sequence[str],
        kind: Kind,
        origin: Origin | None,
        values: Sequence[str | None],
        keys: Sequence[Key | None] | None,
    ) -> list[str]:
        vault = self.text.vault
        tokens = vault.pseudonyms_of(kind, found)
        if origin and keys is not None:
            owners = list(filter(None, compress(keys, values)))
            vault.issue_column(tokens, origin.entity, origin.field, owners)
        else:
            for token, value in zip(tokens, found, strict=True):
                vault.issue(token, origin, value)
        return tokens

    def will_scan(self, texts: Sequence[str | None]) -> None:
        self._hits.update(dict.fromkeys(filter(None, texts), _NO_HITS))

    def scan(self) -> None:
        texts = list(self._hits)
        self._hits = dict(zip(texts, self.text.find_many(texts), strict=True))

    def scanned(self, text: str, origin: Origin | None) -> str:
        """The masked form of a text that was given to `will_scan`, once `scan` has run."""
        hits = text and self._hits[text]
        return self.text.replace(text, hits, origin) if hits else text

    def scanned_column(
        self, texts: Sequence[Any], origin: Origin, keys: Sequence[Key | None] | None
    ) -> dict[int, str]:
        """`scanned` for one field of each record: the texts that change, by their place."""
        found = list(map(self._hits.get, texts))
        if not any(found):
            return {}
        owners = keys and list(compress(keys, found))
        masked = self.text.replace_many(
            list(compress(texts, found)), list(filter(None, found)), origin, owners
        )
        return dict(zip(compress(count(), found), masked, strict=True))


_NO_HITS: list[Hit] = []
