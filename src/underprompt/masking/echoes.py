"""The model's own arguments, where a host's tool gives them back. Masked as outside text, they would test a guess.

Nothing tells an echo from a right guess at what the tool returns anyway. So once the model has written what may be a
personal value, its guesses and all that the nets find read alike: each gets a one-off token, which equals no other and
matches nothing. The two are told apart only where the model hears nothing: in an answer, and in an approved action.
"""

import json
import re
import secrets
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from itertools import groupby, pairwise
from typing import Any, cast

from underprompt.core.kinds import Kind
from underprompt.core.messages import placeholder
from underprompt.core.tokens import TOKEN
from underprompt.core.words import Words
from underprompt.detect import kind_of_label, plain_value
from underprompt.detect.people import lexicon
from underprompt.detect.people.words import CALENDAR_WORDS, is_common_word
from underprompt.masking.hits import Hit, merged
from underprompt.masking.nets.seen import SeenValues
from underprompt.masking.replace import spliced
from underprompt.policy.treatment import PSEUDONYMIZE, REDACT
from underprompt.vault.vault import Vault

# Calls with more strings could be a list, sent to match whatever a tool returns.
MAX_STRINGS = 32
# A one-off token's entry has no entity. Its field lists the kinds that it holds, and this if the model wrote any of it.
OWN_WORDS = "own"
# Its further entries are the whole values in it that the model had no part in. Each one's field is its kind, and this.
FOR_ACTIONS = "whole"

_LETTERS = re.compile(r"[^\W\d]{3,}")
# Shorter words that no list holds are mostly abbreviations, such as "desc" or "json".
_SHORTEST_RARE = 5
_HEX = frozenset("abcdef")
_SHORTEST_PART = 4
_WELL_KNOWN = lexicon.CITY | lexicon.COUNTRY


class Exchange:
    """What one request knows of the words that have passed between the model and the host."""

    def __init__(self) -> None:
        # Each string of the model's calls to the host's tools, with those of its words that may be a personal value.
        self.arguments: dict[str, list[str]] = {}
        self.guesses: set[str] = set()
        # Turns, with what they have been masked to so far, and how many of those `given` has the words of.
        self.histories: list[tuple[Sequence[tuple[str, str]], Sequence[str], int]] = []
        self.given: set[str] = set()
        # The values in results that may hold a guess. Other text must not be masked by them.
        self.seen: SeenValues | None = None
        self._words, self._unread = {""}, list[str]()
        # The letters of the strings that hold a guess, and the same less each guess.
        self._letters = self._other_letters = ""

    def learn(self, arguments: Mapping[str, list[str]]) -> None:
        if arguments.items() <= self.arguments.items():
            return
        new = {text: guesses for text, guesses in arguments.items() if self.arguments.get(text) != guesses}
        self.arguments |= new
        self.guesses.update(*new.values())
        self._unread += new
        guessing = [(Words(text).letters, guesses) for text, guesses in new.items() if guesses]
        self._letters += "".join(f" {letters}" for letters, _ in guessing)
        self._other_letters += "".join(f" {reduce(_blanked, each, letters)}" for letters, each in guessing)

    @property
    def words(self) -> set[str]:
        """All that the model has written. Most results hold nothing that needs them."""
        self._words.update(*(each.words for each in _spellings(self._unread)))
        self._unread.clear()
        return self._words

    def is_guessed(self, word: str) -> bool:
        """A tool may cut a string short, or close up its spaces."""
        if word in self.guesses or len(word) < _SHORTEST_PART:
            return word in self.guesses
        is_part = word in self._letters and self._letters.count(word) > self._other_letters.count(word)
        return is_part and not (word in self.words and is_common_word(word))


def _blanked(letters: str, guess: str) -> str:
    return letters.replace(guess, " ") if guess else letters


def strings_of(calls: Iterable[object]) -> dict[str, bool]:
    """Each with whether it is only ever a key. `calls` are arguments, as data or as the model wrote them."""
    waiting, keys, values = list(calls), set[str](), set[str]()
    for item in waiting:
        if isinstance(item, Mapping):
            members = cast(Mapping[Any, Any], item)
            keys.update(map(str, members))
            waiting += members.values()
        elif isinstance(item, list):
            waiting += cast(list[object], item)
        elif item is not None and not isinstance(item, bool):
            values.add(str(item))
    return {text: text not in values for text in sorted(keys | values) if not TOKEN.fullmatch(text)}


def guesses_in(
    text: str, undetected: str, is_of_schema: Callable[[str], bool], was_given: Callable[[str], bool]
) -> list[str]:
    """The words of one string that may be a personal value. `undetected` is the string, less what detectors find."""
    words = Words(TOKEN.sub(" ", text)).words
    detected = set(words).difference(Words(undetected).words, [""]) if undetected != text else set[str]()
    letters: list[str] = _LETTERS.findall(" ".join(words))
    cities = (pair for pair in pairwise(letters) if lexicon.flags_of("".join(pair)) & _WELL_KNOWN)
    others = Counter(letters) - Counter(word for pair in cities for word in pair)
    named = {word for word in others if _may_be_name(word, is_of_schema(word))}
    return sorted(detected.union(word for word in named if not was_given(word)))


def _may_be_name(word: str, is_of_schema: bool) -> bool:
    flags = lexicon.flags_of(word)
    if flags & (lexicon.EVERYDAY | _WELL_KNOWN) or word in CALENDAR_WORDS or kind_of_label(word):
        return False
    if flags & (lexicon.USUAL_GIVEN | lexicon.USUAL_SURNAME):
        return True
    # A schema's own keys and choices are often in no dictionary, and come with every call.
    if is_of_schema or len(word) < _SHORTEST_RARE or is_common_word(word) or _HEX.issuperset(word):
        return False
    is_other_name = flags & (lexicon.PLACE | lexicon.CAPITALISED)
    return bool(flags & (lexicon.GIVEN | lexicon.SURNAME)) or not is_other_name


def _spellings(strings: Iterable[str]) -> list[Words]:
    """An error message may quote a string with its escapes."""
    return [Words(each) for text in strings for each in {text, json.dumps(text), repr(text)}]


class Echoes:
    """Masks the results of some calls. `answered` are their strings, which `exchange` has learnt."""

    def __init__(self, answered: Collection[str], exchange: Exchange) -> None:
        self._answered = answered
        self._exchange = exchange
        self._hits: dict[str, list[Hit]] = {}
        self.has_guesses = bool(exchange.guesses)

    @cached_property
    def _wholes(self) -> set[str]:
        strings = self._answered if len(self._answered) <= MAX_STRINGS else ()
        return {each.letters for each in _spellings(strings)} - {""}

    def may_be(self, value: str) -> bool:
        """Whether the model wrote every word of it, so that it must get no pseudonym."""
        return self._exchange.words.issuperset(Words(value).words)

    def sifted(self, text: str, hits: list[Hit], detected: list[Hit]) -> list[Hit]:
        """A whole argument meets only the detectors. A value that reaches beyond one is hidden as ever."""
        if not (hits or self.has_guesses):
            return hits
        words = Words(text)
        echoed = self._echoed(words)

        def is_echo(hit: Hit) -> bool:
            return all(echoed[at] or not text[at].isalnum() for at in range(hit.start, hit.end))

        kept = [hit._replace(treatment=REDACT) for hit in detected if is_echo(hit)]
        for hit in hits:
            if not is_echo(hit):
                kept.append(hit._replace(treatment=REDACT) if self.may_be(text[hit.start : hit.end]) else hit)
        if self.has_guesses:
            self._hits.setdefault(text, []).extend(hits)
            spans = [*((hit.start, hit.end) for hit in kept), *self._alike(words, kept)]
            kept = [Hit(*span, Kind.VALUE, REDACT) for span in spans]
        return merged(text, kept)

    def replaced(self, text: str, sifted: Sequence[Hit], vault: Vault, locale: str) -> str:
        """Once there are guesses. The person may be shown each span, unless it holds what never gets a pseudonym."""
        hits, tokens = sorted(self._hits.get(text, ()), reverse=True), list[tuple[int, int, str]]()
        for start, end, *_ in sifted:
            inside: list[Hit] = []
            while hits and hits[-1].start < end:
                if (hit := hits.pop()).end > start:
                    inside.append(hit)
            is_shown = all(hit.treatment == PSEUDONYMIZE for hit in inside)
            shown = plain_value(text[start:end]) if is_shown else placeholder(Kind.VALUE, locale)
            values = [
                (hit.kind, plain_value(text[hit.start : hit.end]))
                for hit in inside
                if hit.treatment == PSEUDONYMIZE
            ]
            tokens.append((start, end, self._issued(shown, {hit.kind for hit in inside}, values, vault)))
        return spliced(text, tokens)

    def one_off(self, value: str, kinds: Collection[Kind], vault: Vault) -> str:
        """For a whole value, which its key names."""
        return self._issued(value, kinds, [(kind, value) for kind in kinds], vault)

    def _issued(self, shown: str, kinds: Iterable[Kind], values: list[tuple[Kind, str]], vault: Vault) -> str:
        """`values` are those in it that would have had pseudonyms."""
        is_own = all(value != shown for _, value in values) or self.may_be(shown)
        entries = [(" ".join([*kinds, *[OWN_WORDS] * is_own]), shown)]
        entries += ((f"{kind} {FOR_ACTIONS}", value) for kind, value in values if not self._overlaps(value))
        tokens = vault.pseudonyms_of(Kind.VALUE, [secrets.token_hex()])
        for field, value in entries:
            vault.issue_column(tokens, None, field, [None], [value])
        return tokens[0]

    def _overlaps(self, value: str) -> bool:
        """Whether the model may have had a part in it. A blank guess is one that was erased, and so may be anything."""
        return self.may_be(value) or any(map(self._exchange.is_guessed, ["", *Words(value).words]))

    def _echoed(self, words: Words) -> bytearray:
        echoed = bytearray(len(words.text))
        for letters in self._wholes:
            at = words.letters.find(letters)
            while at >= 0:
                first, after = words.word_after(at), words.word_after(at + len(letters))
                if first is not None and after is not None:
                    start, end = words.span(first, after)
                    echoed[start:end] = b"\1" * (end - start)
                at = words.letters.find(letters, at + (1 if first is None or after is None else len(letters)))
        return echoed

    def _alike(self, words: Words, hits: list[Hit]) -> Iterator[tuple[int, int]]:
        """Each hit and each guess, with the model's words beside it: a known value could reach over those."""
        hidden = bytearray(len(words.text))
        for hit in hits:
            hidden[hit.start : hit.end] = b"\1" * (hit.end - hit.start)
        guessed, written = set(filter(self._exchange.is_guessed, set(words.words))), self._exchange.words
        placed = [(word, *words.span(at, at + 1)) for at, word in enumerate(words.words) if word]
        marked = [
            (word, start, end, word in guessed or any(hidden[start:end])) for word, start, end in placed
        ]
        for _, group in groupby(marked, lambda each: each[3] or each[0] in written):
            run = list(group)
            if any(each[3] for each in run):
                yield run[0][1], run[-1][2]
