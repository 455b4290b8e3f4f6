"""The second net: the tenant's own hidden values, found through an index that holds none of them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import blake2s
from itertools import compress, count
from typing import Protocol

from underprompt.core.kinds import Kind
from underprompt.core.words import Words
from underprompt.detect.people.words import FUNCTION_WORDS, word_set
from underprompt.detect.plain import see_through
from underprompt.masking.hits import Hit
from underprompt.masking.known_names import (
    Sign,
    counts_alone,
    name_words,
    neighbours,
    pair,
    pairs,
    sign_needed,
    word_before,
)
from underprompt.masking.spelled import (
    BETWEEN_TEXTS,
    DISTINCTIVE,
    MIN_DIGITS,
    SPLIT,
    candidates,
    heads_of,
    is_by_chance,
    joined,
    parted,
    terms_of,
)
from underprompt.policy.treatment import Treatment

# A long value is filed under two heads, so that few words of a text get past the first.
HEAD, LONG_HEAD = 4, 10

# What people type into a field that has no value.
_NO_VALUE = FUNCTION_WORDS | word_set("none null nil unknown true false tbd ninguno ninguna desconocido")
_POSTCODE_LABELS = word_set("postcode postal zip zipcode code cp plz cap")
_YEAR = re.compile(r"(19|20)\d\d")
_TOWN_AFTER = re.compile(r" [A-ZÀ-Ý][a-zß-ÿ]")
_CURRENCY = frozenset("$€£¥")

# A site is a number for the field, or the part of a JSON field, that a value comes from.
Hidden = Mapping[int, tuple[Kind, Treatment]]


class Lookups(Protocol):
    """Each question is about many texts, since it may cost a round trip."""

    def lengths(self, heads: list[str]) -> list[tuple[int, ...]]:
        """A negative length says to ask again with that many letters."""
        ...

    def sites(self, terms: list[str]) -> list[tuple[int, ...]]: ...

    @property
    def found(self) -> Mapping[bytes, Sequence[Hit]]:
        """The hits in earlier texts, by a hash of the text."""
        ...

    def remember(self, found: Mapping[bytes, Sequence[Hit]]) -> None: ...


def filed(values: Iterable[tuple[int, Kind, str]]) -> tuple[set[tuple[str, int]], set[tuple[str, int]]]:
    """One record's values as the index files them: each term with its site, and each head with a length."""
    terms: set[tuple[str, int]] = set()
    heads: set[tuple[str, int]] = set()
    names: list[tuple[str, int]] = []
    for site, kind, value in values:
        if kind is Kind.NAME:
            words = name_words(value)
            names += [(word, site) for word in words if (word, site) not in terms]
            terms.update((word, site) for word in words)
            if value.isalpha():
                continue
        for term in terms_of(value, kind):
            if term not in _NO_VALUE:
                terms.add((term, site))
                length = len(term.removesuffix(SPLIT))
                if length >= LONG_HEAD:
                    heads.update([(term[:HEAD], -LONG_HEAD), (term[:LONG_HEAD], length)])
                elif length >= HEAD:
                    heads.add((term[:HEAD], length))
    for first, last in pairs(len(names)):
        (one, site), (other, other_site) = names[first], names[last]
        # A pair is hidden as each of its words is.
        spellings = [pair(one, other)]
        # As in a handle or a file's name: RubenCastano.
        if last == first + 1 and len(one + other) >= DISTINCTIVE:
            spellings += one + other, other + one
        terms.update((spelling, each) for spelling in spellings for each in (site, other_site))
    return terms, heads


class KnownValues:
    """`current` gives the index as it is now and what each site gets under today's rules, or raises."""

    def __init__(
        self, current: Callable[[], tuple[Lookups, Hidden]], words_of: Callable[[str], Words] = Words
    ) -> None:
        self._current = current
        self._words_of = words_of

    def find_many(self, texts: Sequence[str]) -> list[list[Hit]]:
        index, hidden = self._current()
        # Labels, and the notes of a record under discussion, come again and again.
        names = [blake2s(text.encode(errors="surrogatepass")).digest() for text in texts]
        if new := {name: text for name, text in zip(names, texts, strict=True) if name not in index.found}:
            index.remember(dict(zip(new, self._scan(list(new.values()), index, hidden), strict=True)))
        return [list(index.found[name]) for name in names]

    def _scan(self, texts: list[str], index: Lookups, hidden: Hidden) -> list[list[Hit]]:
        whole = joined(texts)
        plain = map(see_through, texts) if see_through(whole)[0] != whole else ()
        disguised = [(at, *seen) for at, seen in enumerate(plain) if seen[0] != texts[at]]
        read = [*texts, *(text for _, text, _ in disguised)]
        found = parted(read, _find(self._words_of(joined(read) if disguised else whole), index, hidden))
        for (at, _, layers), hits in zip(disguised, found[len(texts) :], strict=True):
            for layer in layers:
                hits = [Hit(*layer.back((hit.start, hit.end, hit.kind)), hit.treatment) for hit in hits]
            found[at] += hits
        return found[: len(texts)]


def _find(words: Words, index: Lookups, hidden: Hidden) -> list[Hit]:
    runs = [run for run in candidates(words, _lengths(words, index)) if run[1] > run[0] + 1]
    sites = index.sites(words.words + [term for _, _, term in runs])
    hits: list[Hit] = []
    named: list[int] = []
    for at in compress(range(len(words.words)), sites):
        for how in filter(None, map(hidden.get, sites[at])):
            if how[0] is Kind.NAME:
                named.append(at)
                is_value = counts_alone(words, at)
            else:
                is_value = _is_value(words, at, at + 1, words.words[at], how)
            if is_value:
                hits.append(Hit(*words.span(at, at + 1), *how))
    for (first, after, term), held_at in zip(runs, sites[len(words.words) :], strict=True):
        for site in held_at:
            if (how := hidden.get(site)) and _is_value(words, first, after, term, how):
                hits.append(Hit(*words.span(first, after), *how))
    if near := list(neighbours(words, named)):
        terms = [pair(words.words[first], words.words[last]) for first, last in near]
        for (first, last), held_at in zip(near, index.sites(terms), strict=True):
            hits += [Hit(*words.span(first, last + 1), *hidden[site]) for site in held_at if site in hidden]
    return hits


def _lengths(words: Words, index: Lookups) -> list[tuple[int, ...]]:
    """For each word, the lengths of the values that start as the text does there."""
    lengths = index.lengths(heads_of(words, HEAD))
    long = {at: words.starts[at] for at in compress(count(), lengths) if -LONG_HEAD in lengths[at]}
    heads = [words.letters[start : start + LONG_HEAD] for start in long.values()]
    for at, more in zip(long, index.lengths(heads), strict=True):
        lengths[at] += more
    return lengths


def _is_value(words: Words, first: int, after: int, term: str, how: tuple[Kind, Treatment]) -> bool:
    """False where the letters of a value are there, and mean something else."""
    text, hit = words.text, Hit(*words.span(first, after), *how)
    written = text[hit.start : hit.end]
    if BETWEEN_TEXTS in written:
        return False
    if hit.kind is Kind.NAME:
        # "del río" is a river. Two real words of a name count as a pair.
        return not written.islower() or any(sign_needed(word) is Sign.NOTHING for word in name_words(written))
    if hit.kind is Kind.IP:
        return not written.isalnum()
    if hit.kind is Kind.ADDRESS and len(term) <= MIN_DIGITS + 2 and term.removesuffix(SPLIT).isdigit():
        if (
            not _CURRENCY.isdisjoint(text[max(hit.start - 1, 0) : hit.end + 2])
            or "." in written
            or "," in written
        ):
            return False
        if len(term.removesuffix(SPLIT)) == MIN_DIGITS:
            return _is_postcode(words, first, hit)
    return not (_YEAR.fullmatch(term) or is_by_chance(text, hit, term))


def _is_postcode(words: Words, first: int, hit: Hit) -> bool:
    """Four digits are far more often a year or an amount."""
    before = word_before(words, first)
    if before is None:
        is_last = hit.end == len(words.text) or words.text.startswith(BETWEEN_TEXTS, hit.end)
        return is_last or bool(_TOWN_AFTER.match(words.text, hit.end))
    return words.words[before] in _POSTCODE_LABELS or bool(_TOWN_AFTER.match(words.text, hit.end))
