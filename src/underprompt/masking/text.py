"""Text under a policy: three nets, replaced in one pass."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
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

# Which text a hit is in, and its start and end.
_Place = tuple[int, int, int]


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
        scanned = self._scanner.find_many(texts)  # First, since it refuses a text that is too long.
        passage, for_kind = Passage(texts), self.rulebook.for_kind
        detected = [
            (start + offset, end + offset, kind, treatment)
            for spans, offset in zip(scanned, passage.offsets, strict=False)
            for start, end, kind in spans
            if (treatment := for_kind(kind))
        ]
        for how, places in _by_hiding([detected]).items() if remember else ():
            self.seen.add([passage.text[start:end] for _, start, end in places], *how)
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
        made: dict[How, Iterator[str]] = {}
        for how, places in _by_hiding(found).items():
            values = _values_at(texts, places)
            made[how] = iter(tokens := self.stand_ins(values, *how))
            if how[1].strategy is Strategy.PSEUDONYMIZE:
                owners = [keys[row] for row, _, _ in places] if keys else [None] * len(places)
                held = [
                    place[1:] if owner else value
                    for place, owner, value in zip(places, owners, values, strict=True)
                ]
                self.vault.issue_column(tokens, entity, field, [owner or key for owner in owners], held)
        return _with_stand_ins(texts, found, made)

    def mask_many(self, texts: Sequence[str]) -> list[str]:
        return self.replace_many(texts, self.find_many(texts))

    def preview(self, texts: Sequence[str], *, pseudonym: str | None = None) -> list[str]:
        """The texts as the model would see them, with no token issued and no trace left in the request."""
        found = self.find_many(texts, remember=False)
        made: dict[How, Iterator[str]] = {}
        for how, places in _by_hiding(found).items():
            if pseudonym and how[1].strategy is Strategy.PSEUDONYMIZE:
                made[how] = repeat(pseudonym)
            else:
                made[how] = iter(self.stand_ins(_values_at(texts, places), *how))
        return _with_stand_ins(texts, found, made)

    def mask_own(self, text: str) -> str:
        """The model's own words meet only detectors and get no pseudonyms, so a guess tells it nothing."""
        hidden = [span for span in self._scanner.find(text) if self.rulebook.for_kind(span.kind)]
        return with_placeholders(text, hidden, self.locale)

    def stand_ins(self, values: Sequence[str], kind: Kind, treatment: Treatment) -> list[str]:
        """What the model gets in each value's place. A pseudonym has yet to be issued."""
        match treatment.strategy:
            case Strategy.PSEUDONYMIZE:
                return self.vault.pseudonyms_of(kind, values)
            case Strategy.MASK_PARTIAL:
                return partly_shown(values, treatment.keep)
            case Strategy.REDACT | Strategy.DROP:
                return [placeholder(kind, self.locale)] * len(values)


def _by_hiding(found: Iterable[Iterable[Found]]) -> dict[How, list[_Place]]:
    """Hits that are hidden alike are replaced together, which is several times quicker."""
    places: dict[How, list[_Place]] = defaultdict(list)
    for row, hits in enumerate(found):
        for start, end, kind, treatment in hits:
            places[kind, treatment].append((row, start, end))
    return places


def _values_at(texts: Sequence[str], places: list[_Place]) -> list[str]:
    return [plain_value(texts[row][start:end]) for row, start, end in places]


def _with_stand_ins(
    texts: Sequence[str], found: Sequence[list[Hit]], made: dict[How, Iterator[str]]
) -> list[str]:
    return [
        spliced(text, [(start, end, next(made[kind, treatment])) for start, end, kind, treatment in hits])
        for text, hits in zip(texts, found, strict=True)
    ]
