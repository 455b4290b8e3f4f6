"""Words, spellings and meaning, each as a ranked list of records that the person may read, and the three fused."""

import logging
from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal

from underprompt.access.roles import EVERY_ROW
from underprompt.core.audit import Key
from underprompt.core.errors import Unavailable
from underprompt.gate.request import Request
from underprompt.gate.reveal.pseudonyms import by_keys
from underprompt.gate.search.index import USUAL_RECORDS, Indexer, indexes_of, within
from underprompt.gate.search.terms import Terms
from underprompt.postgres.search.match import Among, Match, Matcher, Meaning
from underprompt.postgres.search.records import Index, record_name
from underprompt.postgres.search.words import can_be_misspelt
from underprompt.query.checked import CheckedQuery, Column

Mode = Literal["words", "spelling", "meaning"]
MODES: tuple[Mode, ...] = ("words", "spelling", "meaning")
Record = tuple[str, Key]

# How slowly a place counts for less down a list. The lists are short, so this is below the usual 60.
_DAMPING = 10
# Being near in meaning counts as much as holding this share of the words.
_MEANING_WEIGHT = 0.7
_ATTEMPTS = 4
_EMBEDDING_SECONDS = 2
_log = logging.getLogger("underprompt.search")


def readable_keys(request: Request, entity: str, among: Sequence[Key] | None = None) -> list[Key]:
    root = request.sight.source(entity)
    checked = CheckedQuery(root) if among is None else by_keys(root, among)
    return list(request.reads("reader").fetch(checked, [Column(root)]).columns[Column(root)])


def place_of(request: Request, entity: str, keys: Iterable[Key]) -> list[str]:
    is_hidden = request.sight.source(entity).is_key_hidden
    return [record_name(request.state.keyring, key, is_hidden=is_hidden) for key in keys]


@contextmanager
def _doing_without_meaning() -> Generator[None]:
    try:
        yield
    except Unavailable as error:
        _log.warning("Searching without meaning. %s", error)


class Ranker:
    def __init__(
        self, request: Request, entities: Sequence[str], terms: Terms, modes: Collection[Mode] = MODES
    ) -> None:
        self._request = request
        self._terms = terms
        self._modes = modes
        self._indexes = indexes_of(request, entities) if terms.terms else []
        self._indexer = Indexer(request, self._indexes)
        self._vector: list[float] | None = None
        # Words of the index that stood in for misspelt ones.
        self.spellings: list[str] = []

    def ranked(self, depth: int, first: Mapping[str, Sequence[Key]]) -> list[Record]:
        """The best records, and the best of those in `first`. None owes its place to what its row no longer shows."""
        if not self._indexes:
            return []
        groups = [{index: self._readable(index) for index in self._indexes}]
        if holding := [index for index in self._indexes if index.entity in first]:
            groups.append(
                {each: place_of(self._request, each.entity, first[each.entity]) for each in holding}
            )
        lists: list[list[Match]] = []
        if self._indexer.looks_current():
            # Most searches find no row changed, so the ranking doesn't wait to hear it.
            lists = self._lists(groups, depth, self._indexer.check_rows)
        for attempt in range(0 if self._indexer.is_current else _ATTEMPTS):
            self._catch_up(is_urgent=attempt > 0)
            lists = self._lists(groups, depth)
            if self._indexer.is_current or not (stale := self._stale(lists)):
                break
            # A stale entry took a place in a list, so merely leaving it out would show that it was there.
            lists = [[match for match in each if (match.index, match.key) not in stale] for each in lists]
        return _fused(lists)

    def _catch_up(self, *, is_urgent: bool) -> None:
        indexer = self._indexer
        within(self._request.services.catalog.limits.statement_seconds, indexer.catch_up(is_urgent=is_urgent))
        if not indexer.is_built:
            raise Unavailable(
                "indexing", "Search is still indexing these records. Try again shortly, or use query."
            )

    def _meaning(self) -> Meaning | None:
        indexer, schema = self._indexer, self._request.services.extensions.vectors
        is_wanted = self._terms.prose and "meaning" in self._modes
        if not (is_wanted and schema and indexer.embedder and indexer.model):
            return None
        with _doing_without_meaning():
            within(_EMBEDDING_SECONDS, indexer.embed() if indexer.records <= USUAL_RECORDS else iter(()))
            self._vector = self._vector or indexer.embedder.unit_vectors([self._terms.prose])[0]
            return Meaning(schema, indexer.model, self._vector, indexer.embedder.min_similarity)

    def _readable(self, index: Index) -> list[str] | None:
        if self._request.sight.source(index.entity).rows == (EVERY_ROW,):
            return None
        return place_of(self._request, index.entity, readable_keys(self._request, index.entity))

    def _lists(
        self, groups: Sequence[Among], depth: int, meanwhile: Callable[[], None] | None = None
    ) -> list[list[Match]]:
        request, meaning, lists = self._request, self._meaning(), list[list[Match]]()
        terms = [[term] for term in self._terms.terms]
        for among in groups:
            matcher, found = Matcher(request.services.database, request.state, among, depth), None
            if meaning:
                with _doing_without_meaning():
                    found = matcher.lists(terms, meaning, meanwhile)
            found, meanwhile = found or matcher.lists(terms, None, meanwhile), None
            by_words = found.by_words if "words" in self._modes else []
            lists += by_words, self._by_spelling(matcher, found.unmatched), found.by_meaning
        return lists

    def _by_spelling(self, matcher: Matcher, unmatched: Sequence[int]) -> list[Match]:
        terms, schema = self._terms.terms, self._request.services.extensions.trigrams
        doubtful = [terms[place] for place in unmatched if all(map(str.isalpha, terms[place].split()))]
        words = sorted({word for term in doubtful for word in term.split() if can_be_misspelt(word)})
        near = matcher.spellings(schema, words) if words and schema and "spelling" in self._modes else None
        if not near:
            return []
        self.spellings += (word for each in near.values() for word in each)
        respelled = [_respelled(term, near) if term in doubtful else [term] for term in terms]
        return matcher.lists(respelled).by_words

    def _stale(self, lists: Sequence[Sequence[Match]]) -> set[tuple[Index, Key]]:
        return {
            (index, key)
            for index in self._indexes
            if (keys := {match.key for each in lists for match in each if match.index is index})
            for key in self._indexer.queue_stale(index, keys)
        }


def _respelled(term: str, near: Mapping[str, Sequence[str]]) -> list[str]:
    """The term with any one of its words replaced by a near one."""
    words = term.split()
    return [term] + [
        " ".join((*words[:place], other, *words[place + 1 :]))
        for place, word in enumerate(words)
        for other in near.get(word, ())
    ]


def _fused(lists: Iterable[Sequence[Match]]) -> list[Record]:
    """Reciprocal rank fusion. A record that holds every word comes before any that doesn't."""
    scores: dict[Record, tuple[bool, float]] = {}
    for matches in lists:
        for place, match in enumerate(matches):
            record = match.index.entity, match.key
            is_whole, score = scores.get(record, (False, 0.0))
            score += (match.coverage or _MEANING_WEIGHT) / (_DAMPING + place)
            scores[record] = is_whole or match.coverage == 1, score
    return sorted(scores, key=scores.__getitem__, reverse=True)
