"""Text under a policy: three nets, replaced in one pass."""

from collections.abc import Sequence

from underprompt.core.kinds import Span
from underprompt.core.messages import placeholder
from underprompt.detect import Scanner, plain_value
from underprompt.masking.echoes import Echoes
from underprompt.masking.hits import Hit, Net, merged
from underprompt.masking.replace import partly_shown, spliced
from underprompt.masking.seen import SeenValues
from underprompt.masking.worded_dates import known_dates
from underprompt.policy.rulebook import Rulebook
from underprompt.policy.treatment import Strategy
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
        found = [self._hidden(spans) for spans in self._scanner.find_many(texts)]
        if remember:
            for text, hits in zip(texts, found, strict=True):
                for hit in hits:
                    self.seen.add([text[hit.start : hit.end]], hit.kind, hit.treatment)
        detected = [list(hits) for hits in found] if self.echoes else []
        for net in self.nets:
            for hits, more in zip(found, net.find_many(texts), strict=True):
                hits += more
        for place, hit in known_dates(texts, self.nets):
            found[place].append(hit)
        found = list(map(merged, texts, found))
        return list(map(self.echoes.sifted, texts, found, detected)) if self.echoes else found

    def replace(
        self, text: str, hits: list[Hit], origin: Origin | None = None, *, is_field: bool = False
    ) -> str:
        """Issues the pseudonyms. Where the text is a record's whole field, the vault keeps places and not values."""
        replacements: list[tuple[int, int, str]] = []
        for hit in hits:
            stand_in = self._stand_in(text, hit)
            if hit.treatment.strategy is Strategy.PSEUDONYMIZE:
                place = (hit.start, hit.end)
                self.vault.issue(
                    stand_in, origin, place if is_field else plain_value(text[hit.start : hit.end])
                )
            replacements.append((hit.start, hit.end, stand_in))
        self.masked += len(hits)
        return spliced(text, replacements)

    def mask_many(self, texts: Sequence[str]) -> list[str]:
        return list(map(self.replace, texts, self.find_many(texts)))

    def preview(self, texts: Sequence[str], *, pseudonym: str | None = None) -> list[str]:
        """The texts as the model would see them, with no token issued and no trace left in the request."""
        return [
            spliced(text, [(hit.start, hit.end, self._stand_in(text, hit, pseudonym)) for hit in hits])
            for text, hits in zip(texts, self.find_many(texts, remember=False), strict=True)
        ]

    def mask_own(self, text: str) -> str:
        """The model's own words meet only detectors and get no pseudonyms, so a guess tells it nothing."""
        hits = self._hidden(self._scanner.find(text))
        return spliced(text, [(hit.start, hit.end, placeholder(hit.kind, self.locale)) for hit in hits])

    def _hidden(self, spans: list[Span]) -> list[Hit]:
        for_kind = self.rulebook.for_kind
        return [Hit(*span, treatment) for span in spans if (treatment := for_kind(span.kind))]

    def _stand_in(self, text: str, hit: Hit, pseudonym: str | None = None) -> str:
        value = plain_value(text[hit.start : hit.end])
        match hit.treatment.strategy:
            case Strategy.PSEUDONYMIZE:
                return pseudonym or self.vault.pseudonyms_of(hit.kind, [value])[0]
            case Strategy.MASK_PARTIAL:
                return partly_shown([value], hit.treatment.keep)[0]
            case Strategy.REDACT | Strategy.DROP:
                return placeholder(hit.kind, self.locale)
