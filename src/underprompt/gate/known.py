"""Known values for a request: the records that hold a value, and the index's upkeep."""

from collections.abc import Iterator, Mapping

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.gate.request import Request
from underprompt.masking.nets.known_names import name_words
from underprompt.masking.nets.spelled import terms_of
from underprompt.policy.treatment import Strategy
from underprompt.postgres.database import Database
from underprompt.postgres.known.feeds import BY_RULE, KnownFeed, check_term
from underprompt.postgres.known.index import TenantIndex
from underprompt.postgres.known.store import drop_feeds, entities_with

_UNUSED_FOR = "2 days"
_SLOW_TO_SCAN = 100_000


def _index(request: Request) -> TenantIndex:
    request.start()
    return request.services.known.of(request.state, request.text.rulebook)


def records_holding(request: Request, kind: Kind, value: str) -> list[tuple[str, Key]]:
    """The records with a pseudonymized field that spells the value, or whose name holds all its words.

    They come from every entity, whoever may read them, and in no meaningful order.
    """
    index = _index(request)
    index.current()
    store, digests = index.store, index.digests
    entities = {feed.id: feed.entity for feed in index.plan.feeds}
    sites = {
        site: held
        for site, (held, treatment) in index.plan.hidden.items()
        if treatment.strategy is Strategy.PSEUDONYMIZE
    }
    names = {site for site, held in sites.items() if held is Kind.NAME}
    terms = terms_of(value, kind)
    # A day and a month that change places make another date.
    spellings = set(map(digests.of_text, terms[:1] if kind is Kind.BIRTH_DATE else terms))
    check = digests.of_text(exact) if (exact := check_term(kind, value)) else None
    found = store.holders(entities, spellings, sites, at_least=1, check=check)
    if kind is Kind.NAME and (words := set(map(digests.of_text, name_words(value)))):
        found += store.holders(entities, words, names, at_least=len(words), check=None)
    return list(dict.fromkeys((entities[feed], key) for feed, key in found))


def refresh(request: Request) -> None:
    """Makes the request's next scan know every value committed by now, with no second's grace."""
    _index(request).refresh()


def catch_up(request: Request) -> Iterator[int]:
    """Builds or updates a tenant's index. Yields about how many rows of an entity are left; stopping loses nothing."""
    request.refresh()
    return _index(request).catch_up()


def erase(request: Request, records: Mapping[str, set[Key]]) -> int:
    """Forgets the values of rows that are gone, and returns how many entries of `records` went.

    A row that still exists keeps its hashes, since its values must still be masked.
    """
    request.refresh()
    index, catalog = _index(request), request.services.catalog
    by_rule = (KnownFeed.named(catalog, *stored) for stored in index.store.feed_names(BY_RULE))
    feeds = {known.feed: known for known in (*index.plan.feeds.values(), *filter(None, by_rule))}
    held = [known for known in feeds.values() if known.feed.entity in records]
    numbers = {
        known.feed.id: [index.digests.record(known.feed.id, key) for key in records[known.feed.entity]]
        for known in held
    }
    before = index.store.count(numbers)
    for known in held:
        list(index.follow(known))
    return max(before - index.store.count(numbers), 0)


def slow_to_check(database: Database) -> list[str]:
    """The entities that would gain from `count_writes`."""
    large = entities_with(database, _SLOW_TO_SCAN)
    return [
        name
        for name, entity in database.catalog.entities.items()
        if name in large and not entity.count_writes
    ]


def delete_expired(database: Database) -> int:
    """Drops what was indexed for rules that no request has used lately."""
    return drop_feeds(database, BY_RULE, _UNUSED_FOR)
