"""The second net: the tenant's own hidden values, found through an index that holds none of them."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import compress, count, filterfalse
from typing import Protocol

from underprompt.core.kinds import Kind
from underprompt.core.words import Words
from underprompt.detect.people.words import FUNCTION_WORDS, word_set
from underprompt.detect.plain import see_through
from underprompt.masking.hits import Found, How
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
from underprompt.masking.nets.passage import Net, Opening, Passage
from underprompt.masking.nets.spelled import (
    BETWEEN_TEXTS,
    DISTINCTIVE,
    HEAD,
    MIN_DIGITS,
    SPLIT,
    is_by_chance,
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


class KnownValues(Net):
    """`current` gives the index as it is now and what each site gets under today's rules, or raises."""

    def __init__(self, current: Callable[[], tuple[Lookups, Hidden]]) -> None:
        self._current = current

    def catch(self, passage: Passage, found: set[Found]) -> None:
        index, hidden = self._current()
        _catch(passage, index, hidden, found)
        if see_through(passage.text)[0] == passage.text:
            return
        plain = zip(passage.texts, map(see_through, passage.texts), passage.offsets, strict=False)
        disguised = [(text, layers, offset) for written, (text, layers), offset in plain if text != written]
        _catch(read := Passage([text for text, _, _ in disguised]), index, hidden, more := set[Found]())
        for (_, layers, offset), hits in zip(disguised, read.parted(more), strict=True):
            for start, end, kind, treatment in hits:
                for layer in layers:
                    start, end, _ = layer.back((start, end, kind))
                found.add((start + offset, end + offset, kind, treatment))


def _catch(passage: Passage, index: Lookups, hidden: Hidden, found: set[Found]) -> None:
    words, name = passage.words, Kind.NAME
    # A name's words are filed under no head, so each word is looked up. A number is no name, and has a head.
    alone = set(filterfalse(str.isdigit, set(words)))
    index.expect(passage.distinct_heads, lambda heads: _long_heads(passage, passage.headed(heads)), alone)
    runs = [run for run in passage.runs(_openings(passage, index)) if run[1] > run[0] + 1 or run[2].isdigit()]
    hows = _hows(index.sites(alone.union([term for _, _, term in runs])), hidden)
    named: list[int] = []
    filed_alone = alone.intersection(hows)
    for at in compress(count(), map(filed_alone.__contains__, words)) if filed_alone else ():
        span, word = passage.span(at, at + 1), words[at]
        for how in hows[word]:
            if how[0] is name:
                named.append(at)
            # Judging a word is the slow part, and another net has often caught it.
            if (hit := span + how) not in found and (
                counts_alone(passage, at) if how[0] is name else _is_value(passage, at, at + 1, word, how[0])
            ):
                found.add(hit)
    for first, after, term in runs:
        for how in hows.get(term, ()):
            hit = passage.span(first, after) + how
            if hit not in found and _is_value(passage, first, after, term, how[0]):
                found.add(hit)
    if near := {(first, last): pair(words[first], words[last]) for first, last in neighbours(passage, named)}:
        hows = _hows(index.sites(set(near.values())), hidden)
        for (first, last), term in near.items():
            for how in hows.get(term, ()):
                found.add(passage.span(first, last + 1) + how)


def _hows(sites: Mapping[str, tuple[int, ...]], hidden: Hidden) -> dict[str, set[How]]:
    """A name may be filed under many fields, which mostly hide it alike."""
    alike = {held: set(filter(None, map(hidden.get, held))) for held in set(sites.values())}
    return {term: alike[held] for term, held in sites.items()}


def _openings(passage: Passage, index: Lookups) -> list[Opening]:
    """The words at which the text starts as some values do, with the lengths of those values."""
    heads, short = passage.heads, index.lengths(passage.distinct_heads)
    places = passage.headed(short)
    leading = [at for at in places if -LONG_HEAD in short[heads[at]]]
    long = index.lengths(set(longer := _long_heads(passage, leading)))
    return [(at, long[head]) for at, head in zip(leading, longer, strict=True) if head in long] + [
        (at, lengths) for at in places if (lengths := short[heads[at]]) != (-LONG_HEAD,)
    ]


def _long_heads(passage: Passage, places: list[int]) -> list[str]:
    letters = passage.letters
    return [letters[at : at + LONG_HEAD] for at in map(passage.starts.__getitem__, places)]


def _is_value(words: Words, first: int, after: int, term: str, kind: Kind) -> bool:
    """False where the letters of a value are there, and mean something else."""
    text, (start, end) = words.text, words.span(first, after)
    written = text[start:end]
    # A secret is hashed in the database, whatever it is, and a flag may be one.
    if BETWEEN_TEXTS in written or term in _NO_VALUE:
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
