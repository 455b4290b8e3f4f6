"""The second net: the tenant's own hidden values, found through an index that holds none of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import compress, count, filterfalse
from typing import Protocol

from underprompt.core.kinds import Kind
from underprompt.core.words import HEAD, Words
from underprompt.detect.people.words import FUNCTION_WORDS, word_set
from underprompt.detect.plain import see_through
from underprompt.masking.hits import Hit
from underprompt.masking.nets.known_names import (
    Sign,
    counts_alone,
    name_words,
    neighbours,
    pair,
    pairs,
    sign_needed,
    word_before,
)
from underprompt.masking.nets.spelled import (
    BETWEEN_TEXTS,
    DISTINCTIVE,
    MIN_DIGITS,
    SPLIT,
    Found,
    How,
    Opening,
    is_by_chance,
    joined,
    parted,
    runs,
    terms_of,
)

# A long value is filed under two heads, so that few words of a text get past the first.
LONG_HEAD = 10

# What people type into a field that has no value.
_NO_VALUE = FUNCTION_WORDS | word_set("none null nil unknown true false tbd ninguno ninguna desconocido")
_POSTCODE_LABELS = word_set("postcode postal zip zipcode code cp plz cap")
_YEAR = re.compile(r"(19|20)\d\d")
_TOWN_AFTER = re.compile(r" [A-ZÀ-Ý][a-zß-ÿ]")
_CURRENCY = frozenset("$€£¥")

# A site is a number for the field, or the part of a JSON field, that a value comes from.
Hidden = Mapping[int, How]


class Lookups(Protocol):
    """Each question is about many texts, since it may cost a round trip. An answer has only those that are filed."""

    def expect(self, heads: set[str], longer: Callable[[set[str]], Iterable[str]], terms: set[str]) -> None:
        """Lets one round trip answer what is asked next. `longer` gives the long heads that these heads lead to."""
        ...

    def lengths(self, heads: set[str]) -> Mapping[str, tuple[int, ...]]:
        """A negative length says to ask again with that many letters."""
        ...

    def sites(self, terms: set[str]) -> Mapping[str, tuple[int, ...]]: ...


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
        whole = joined(texts)
        found = parted(texts, _find(self._words_of(whole), index, hidden))
        plain = map(see_through, texts) if see_through(whole)[0] != whole else ()
        if disguised := [(at, *seen) for at, seen in enumerate(plain) if seen[0] != texts[at]]:
            read = [text for _, text, _ in disguised]
            more = parted(read, _find(Words(joined(read)), index, hidden))
            for (at, _, layers), hits in zip(disguised, more, strict=True):
                for layer in layers:
                    hits = [Hit(*layer.back((hit.start, hit.end, hit.kind)), hit.treatment) for hit in hits]
                found[at] += hits
        return found


def _find(words: Words, index: Lookups, hidden: Hidden) -> list[Found]:
    # A name's words are filed under no head, so each word is looked up. A number is no name, and has a head.
    alone, heads = set(filterfalse(str.isdigit, set(words.words))), set(words.heads)
    index.expect(heads, partial(_long_heads, words), alone)
    opened = _openings(words, index, heads)
    spelled = [run for run in runs(words, opened) if run[1] > run[0] + 1 or run[2].isdigit()]
    sites = index.sites(alone.union([term for _, _, term in spelled]))
    hows = {term: {hidden[site] for site in held if site in hidden} for term, held in sites.items()}
    found: list[Found] = []
    named: list[int] = []
    filed_alone = alone.intersection(hows)
    for at in compress(count(), map(filed_alone.__contains__, words.words)) if filed_alone else ():
        for how in hows[words.words[at]]:
            if how[0] is Kind.NAME:
                named.append(at)
                is_value = counts_alone(words, at)
            else:
                is_value = _is_value(words, at, at + 1, words.words[at], how[0])
            if is_value:
                found.append((*words.span(at, at + 1), how))
    for first, after, term in spelled:
        for how in hows.get(term, ()):
            if _is_value(words, first, after, term, how[0]):
                found.append((*words.span(first, after), how))
    if near := {
        (first, last): pair(words.words[first], words.words[last]) for first, last in neighbours(words, named)
    }:
        sites = index.sites(set(near.values()))
        for (first, last), term in near.items():
            for how in {hidden[site] for site in sites.get(term, ()) if site in hidden}:
                found.append((*words.span(first, last + 1), how))
    return found


def _openings(words: Words, index: Lookups, heads: set[str]) -> list[Opening]:
    """The words at which the text starts as some values do, with the lengths of those values."""
    short = index.lengths(heads)
    long = _long_heads(words, [head for head, lengths in short.items() if -LONG_HEAD in lengths])
    opened: list[Opening] = [(long[head], lengths) for head, lengths in index.lengths(set(long)).items()]
    return opened + [
        (words.heads[head], lengths) for head, lengths in short.items() if lengths != (-LONG_HEAD,)
    ]


def _long_heads(words: Words, heads: Iterable[str]) -> dict[str, list[int]]:
    letters, places = words.letters, defaultdict[str, list[int]](list)
    for head in heads:
        for at in words.heads[head]:
            places[letters[at : at + LONG_HEAD]].append(at)
    return places


def _is_value(words: Words, first: int, after: int, term: str, kind: Kind) -> bool:
    """False where the letters of a value are there, and mean something else."""
    text, (start, end) = words.text, words.span(first, after)
    written = text[start:end]
    if BETWEEN_TEXTS in written:
        return False
    if kind is Kind.NAME:
        # "del río" is a river. Two real words of a name count as a pair.
        return not written.islower() or any(sign_needed(word) is Sign.NOTHING for word in name_words(written))
    if kind is Kind.IP:
        return not written.isalnum()
    if len(term) <= MIN_DIGITS + 2 and kind is Kind.ADDRESS and term.removesuffix(SPLIT).isdigit():
        if not _CURRENCY.isdisjoint(text[max(start - 1, 0) : end + 2]) or "." in written or "," in written:
            return False
        if len(term.removesuffix(SPLIT)) == MIN_DIGITS:
            return _is_postcode(words, first, end)
    return not (_YEAR.fullmatch(term) or is_by_chance(text, start, end, term))


def _is_postcode(words: Words, first: int, end: int) -> bool:
    """Four digits are far more often a year or an amount."""
    before = word_before(words, first)
    if before is None:
        is_last = end == len(words.text) or words.text.startswith(BETWEEN_TEXTS, end)
        return is_last or bool(_TOWN_AFTER.match(words.text, end))
    return words.words[before] in _POSTCODE_LABELS or bool(_TOWN_AFTER.match(words.text, end))
