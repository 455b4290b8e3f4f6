"""What `apply`, `worker` and `erase` do for search. Each takes an operator's request."""

from collections.abc import Iterator, Mapping

from underprompt.core.audit import Key
from underprompt.gate import known
from underprompt.gate.request import Request
from underprompt.gate.search.index import Indexer, indexes_of
from underprompt.postgres.search.retention import delete_expired, tightenings_in_use
from underprompt.postgres.search.store import Store

__all__ = ["catch_up", "delete_expired", "embed", "erase"]


def catch_up(request: Request) -> Iterator[int]:
    """Builds or updates a tenant's indexes. Yields the count of records done since the last; stopping loses nothing."""
    yield from (0 for _ in known.catch_up(request))
    for indexer in _indexers(request):
        yield from indexer.catch_up(is_worker=True)
        indexer.drop_outdated()


def embed(request: Request) -> Iterator[int]:
    """Gives each indexed record its vector, in the same way. Raises `Unavailable` if the model fails."""
    for indexer in _indexers(request):
        yield from indexer.embed()


def erase(request: Request, records: Mapping[str, set[Key]]) -> int:
    """Removes the records' documents, words and vectors, and returns how many documents went."""
    request.refresh()
    store = Store(request.services.database, request.state)
    return sum(store.erase(entity, keys) for entity, keys in records.items())


def _indexers(request: Request) -> Iterator[Indexer]:
    """One for the tenant's policy, and one for each set of rules that its conversations search under."""
    request.refresh()
    rulebook = request.sight.rulebook
    yield Indexer(request, indexes_of(request, rulebook.catalog.entities.keys() - rulebook.excluded))
    for tightening, entities in tightenings_in_use(request.services.database, request.state):
        tightened = Request(request.services, request.principal, request.occasion)
        tightened.tighten(tightening)
        yield Indexer(
            tightened, indexes_of(tightened, rulebook.catalog.entities.keys() & entities), is_use=False
        )
