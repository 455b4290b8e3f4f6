"""Text under a policy: three nets, replaced in one pass."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import repeat

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind, Span
from underprompt.core.messages import placeholder
from underprompt.detect import Scanner, plain_value
from underprompt.masking.echoes import Echoes
from underprompt.masking.hits import Found, Hit, How, merge
from underprompt.masking.nets.passage import Net, Passage
from underprompt.masking.nets.seen import SeenValues
from underprompt.masking.nets.worded_dates import known_dates
from underprompt.masking.replace import partly_shown, spliced, with_placeholders
from underprompt.policy.rulebook import Rulebook
from underprompt.policy.treatment import Strategy, Treatment
from underprompt.vault.vault import Origin, Vault


class TextMasker:
    """One request's masker for one tenant. `known` finds the tenant's own hidden values."""

    def __init__(
        self,
        rulebook: Rulebook,
        scanner: Scanner,
        vault: Vault,
        locale: str,
        seen: SeenValues,
        known: Net | None,
    ) -> None:
        self.rulebook = rulebook
        self.vault = vault
        self.locale = locale
        self.seen = seen
        self._scanner = scanner
        self.nets: list[Net] = [seen, known] if known else [seen]
        self.masked = 0
        # Set while a host's tool result is masked.
        self.echoes: Echoes | None = None

    def find_many(self, texts: Sequence[str], *, remember: bool = True) -> list[list[Hit]]:
        """Everything to hide in text from outside. Never pass it the model's own words: see `mask_own`."""
        if not texts:
            return []
        passage, for_kind = Passage(texts), self.rulebook.for_kind
        detected = [
            (start + offset, end + offset, kind, treatment)
            for spans, offset in zip(self._scanner.find_many(texts), passage.offsets, strict=False)
            for start, end, kind in spans
            if (treatment := for_kind(kind))
        ]
        for how, values in _by_hiding([passage.text], [detected]).items() if remember else ():
            self.seen.add(values, *how)
        found = set(detected)
        for net in self.nets:
            net.catch(passage, found)
        found.update(known_dates(passage, self.nets))
        hits = passage.parted(merge(passage.text, found))
        return list(map(self.echoes.sifted, texts, hits, passage.parted(detected))) if self.echoes else hits

    def replace(self, text: str, hits: list[Hit], origin: Origin | None = None) -> str:
        return self.replace_many([text], [hits], origin)[0]

    def replace_many(
        self,
        texts: Sequence[str],
        found: Sequence[list[Hit]],
        origin: Origin | None = None,
        keys: Sequence[Key | None] | None = None,
    ) -> list[str]:
        """Issues the pseudonyms. Where `keys` has the record whose whole field a text is, the vault keeps only places."""
        self.masked += sum(map(len, found))
        if self.echoes and self.echoes.has_guesses:
            return list(map(self.echoes.replaced, texts, found, repeat(self.vault), repeat(self.locale)))
        entity, field, key = origin or (None, None, None)
        stand_ins = self._stand_ins(texts, found)
        issued = [
            (stand_in, owner or key, hit[:2] if owner else plain_value(text[hit.start : hit.end]))
            for text, hits, each, owner in zip(texts, found, stand_ins, keys or repeat(None), strict=False)
            for hit, (_, _, stand_in) in zip(hits, each, strict=True)
            if hit.treatment.strategy is Strategy.PSEUDONYMIZE
        ]
        if issued:
            tokens, owners, held = zip(*issued, strict=True)
            self.vault.issue_column(tokens, entity, field, owners, held)
        return list(map(spliced, texts, stand_ins))

    def mask_many(self, texts: Sequence[str]) -> list[str]:
        return self.replace_many(texts, self.find_many(texts))

    def preview(self, texts: Sequence[str], *, pseudonym: str | None = None) -> list[str]:
        """The texts as the model would see them, with no token issued and no trace left in the request."""
        found = self.find_many(texts, remember=False)
        return list(map(spliced, texts, self._stand_ins(texts, found, pseudonym)))

    def mask_own(self, text: str) -> str:
        """The model's own words meet only detectors and get no pseudonyms, so a guess tells it nothing."""
        return with_placeholders(text, self._hidden(self._scanner.find(text)), self.locale)

    def _hidden(self, spans: list[Span]) -> list[Hit]:
        for_kind = self.rulebook.for_kind
        return [Hit(*span, treatment) for span in spans if (treatment := for_kind(span.kind))]

    def _stand_ins(
        self, texts: Sequence[str], found: Sequence[list[Hit]], pseudonym: str | None = None
    ) -> list[list[tuple[int, int, str]]]:
        """Each text's replacements. Those of one kind are made together, which is several times quicker."""
        made: dict[How, Iterator[str]] = {}
        for (kind, treatment), values in _by_hiding(texts, found).items():
            if treatment.strategy is Strategy.PSEUDONYMIZE and pseudonym:
                made[kind, treatment] = repeat(pseudonym)
            else:
                made[kind, treatment] = iter(self._hide(list(map(plain_value, values)), kind, treatment))
        return [[(hit.start, hit.end, next(made[hit[2:]])) for hit in hits] for hits in found]

    def _hide(self, values: Sequence[str], kind: Kind, treatment: Treatment) -> list[str]:
        """What the model gets in each value's place. A pseudonym has yet to be issued."""
        match treatment.strategy:
            case Strategy.PSEUDONYMIZE:
                return self.vault.pseudonyms_of(kind, values)
            case Strategy.MASK_PARTIAL:
                return partly_shown(values, treatment.keep)
            case Strategy.REDACT | Strategy.DROP:
                return [placeholder(kind, self.locale)] * len(values)


def _by_hiding(texts: Sequence[str], found: Sequence[Sequence[Found]]) -> dict[How, list[str]]:
    """The hits' values, in order, by how they are hidden."""
    values: defaultdict[How, list[str]] = defaultdict(list)
    for text, hits in zip(texts, found, strict=True):
        for start, end, kind, treatment in hits:
            values[kind, treatment].append(text[start:end])
    return values
