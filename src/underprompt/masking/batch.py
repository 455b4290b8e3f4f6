"""Masking many fields at once: hidden values first, then all the text in one scan that knows them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import tzinfo
from itertools import compress, count
from typing import Any

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.core.messages import placeholder
from underprompt.masking.hits import Hit
from underprompt.masking.replace import STARS
from underprompt.masking.text import TextMasker
from underprompt.policy.treatment import Strategy, Treatment
from underprompt.vault.vault import Origin

# How some values are hidden, and their entity and field.
_Alike = tuple[Kind, Treatment, tuple[str, str] | None]


def present(values: Sequence[Any], change: Callable[[Sequence[Any]], list[Any]]) -> list[Any]:
    """`change` applied to the values that aren't null or empty, which stay as they are."""
    if all(values):
        return change(values)
    changed = iter(change([value for value in values if value]) if any(values) else ())
    return [next(changed) if value else value for value in values]


class Unhidden:
    """A hidden value that waits for its batch's scan, which gives it a `stand_in`."""

    __slots__ = ("key", "stand_in", "value")
    stand_in: str | None

    def __init__(self, value: str | None, key: Key | None) -> None:
        self.value = value
        self.key = key


class Batch:
    def __init__(self, text: TextMasker, zone: tzinfo) -> None:
        self.text = text
        self.zone = zone
        self._hits: dict[str, list[Hit]] = {}
        self._unhidden: dict[_Alike, list[Unhidden]] = defaultdict(list)

    def hide(
        self,
        values: Sequence[str | None],
        kind: Kind,
        treatment: Treatment,
        origin: Origin | None,
        keys: Sequence[Key | None] | None = None,
        *,
        is_cut: bool = False,
        is_copy: bool = False,
    ) -> list[Any]:
        """Stand-ins for one field's values. With `keys`, the vault holds where they are, and what only for a copy."""
        text, echoes = self.text, self.text.echoes

        text.masked += len(values)
        if not is_cut:
            text.seen.add(filter(None, values), kind, treatment)
        match treatment.strategy:
            case Strategy.PSEUDONYMIZE if echoes and echoes.has_guesses:
                return [value and echoes.one_off(value, [kind], text.vault) for value in values]
            case Strategy.PSEUDONYMIZE if echoes:
                # What the model may have written gets no pseudonym.
                others = [None if value and echoes.may_be(value) else value for value in values]
                tokens = self._pseudonyms(others, kind, origin, keys, is_copy)
                return [
                    token or (value and placeholder(kind, text.locale))
                    for token, value in zip(tokens, values, strict=True)
                ]
            case Strategy.PSEUDONYMIZE:
                return self._pseudonyms(values, kind, origin, keys, is_copy)
            case Strategy.MASK_PARTIAL if is_cut:
                return [value and STARS + value[max(len(value) - treatment.keep, 0) :] for value in values]
            case Strategy.MASK_PARTIAL:
                return present(values, lambda found: text.stand_ins(found, kind, treatment))
            case Strategy.REDACT | Strategy.DROP:
                # Empty values too, so that the model can't tell which they are.
                return text.stand_ins([""] * len(values), kind, treatment)

    def _pseudonyms(
        self,
        values: Sequence[str | None],
        kind: Kind,
        origin: Origin | None,
        keys: Sequence[Key | None] | None,
        is_copy: bool,
    ) -> list[Any]:
        vault, (entity, field, key) = self.text.vault, origin or (None, None, None)

        def issued(found: Sequence[str]) -> list[str]:
            owners = [key] * len(found) if keys is None else list(compress(keys, values))
            can_be_read_again = keys is not None and not is_copy and None not in owners
            tokens = vault.pseudonyms_of(kind, found)
            vault.issue_column(tokens, entity, field, owners, None if can_be_read_again else found)
            return tokens

        return present(values, issued)

    def will_hide(self, value: str | None, kind: Kind, treatment: Treatment, origin: Origin | None) -> object:
        """What `finish` makes a stand-in of. The values of one field are hidden together, which is far quicker."""
        unhidden = Unhidden(value, origin.key if origin else None)
        self._unhidden[kind, treatment, origin[:2] if origin else None].append(unhidden)
        return unhidden

    def will_scan(self, texts: Sequence[str | None]) -> None:
        for text in filter(None, texts):
            self._hits[text] = _NO_HITS

    @property
    def unscanned_length(self) -> int:
        return sum(map(len, self._hits))

    def scan(self) -> None:
        for (kind, treatment, place), waiting in self._unhidden.items():
            values, keys = [each.value for each in waiting], [each.key for each in waiting]
            stand_ins = self.hide(values, kind, treatment, place and Origin(*place), keys, is_copy=True)
            for each, stand_in in zip(waiting, stand_ins, strict=True):
                each.stand_in = stand_in
        self._unhidden.clear()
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
