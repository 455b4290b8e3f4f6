"""Erasing a person from every store of ours. The host's own tables are the host's to change."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from underprompt.core.audit import ERASE, ERASE_USER, Key, RecordSet
from underprompt.core.principal import checked_id
from underprompt.gate import known
from underprompt.gate.actions import proposals
from underprompt.gate.memory import erasure as memory
from underprompt.gate.request import Request
from underprompt.gate.search import upkeep as search_upkeep
from underprompt.postgres import record_keys
from underprompt.postgres.database import Database
from underprompt.postgres.log import ledger
from underprompt.postgres.log import records as log_records
from underprompt.postgres.stores import sign_ins
from underprompt.postgres.stores import vault as vault_store
from underprompt.postgres.tenants import all_tenants, stored_tenant, upkeep

Operator = Callable[[str | None], Request]
_Records = dict[str, set[Key]]


def _database(request: Request) -> Database:
    return request.services.database


# The log comes last: a second run finds what hung on a deleted row through it.
_RECORD_STORES: dict[str, Callable[[Request, RecordSet], int]] = {
    "vault": lambda request, records: vault_store.erase(_database(request), request.tenant, records),
    "approvals": proposals.erase,
    "memories": memory.erase_memories,
    "messages": memory.erase_history,
    "search": search_upkeep.erase,
    "known values": known.erase,
    "log": lambda request, records: log_records.erase(_database(request), request.tenant, records),
}
_USER_STORES: dict[str, Callable[[Request, str], int]] = {
    "vault": lambda request, user: vault_store.erase_user(_database(request), request.tenant, user),
    "approvals": proposals.erase_user,
    "memories and messages": memory.delete,
    "sign-ins": lambda request, user: sign_ins.erase_user(_database(request), request.tenant, user),
}


@dataclass
class Erased:
    # How many things each store gave up.
    stores: Counter[str] = field(default_factory=Counter[str])
    # How many records of each entity were looked for: the person's own, and those that belong to them.
    records: Counter[str] = field(default_factory=Counter[str])
    # The host's table still has the row, so the assistant can read it again.
    is_still_in_host: bool = False


def erase_record(database: Database, operator: Operator, entity: str, key: object, tenant: object) -> Erased:
    spelt = record_keys.spelt_key(database, "", entity, key)
    erased = Erased(Counter(dict.fromkeys(_RECORD_STORES, 0)))
    for request in _requests(database, operator, tenant):
        records, likely = _with_belongings(database, request.tenant, entity, spelt)
        # The other stores have no use for a deleted row, but the log is evidence of who saw it.
        counts = {
            name: erase(request, records if name == "log" else likely)
            for name, erase in _RECORD_STORES.items()
        }
        is_in_host = bool(record_keys.existing(database, request.tenant, entity, [spelt]))
        if tenant is not None or not request.tenant or is_in_host or any(counts.values()):
            _log(request, ERASE, {"entity": entity, "stores": counts})
            erased.stores.update(counts)
            erased.records |= Counter({name: len(keys) for name, keys in records.items()})
            erased.is_still_in_host |= is_in_host
    return erased


def erase_user(database: Database, operator: Operator, user: object, tenant: object) -> Erased:
    """What they did stays in the log, under their id, until it is pruned."""
    name, erased = checked_id(user, "user"), Erased(Counter(dict.fromkeys(_USER_STORES, 0)))
    for request in _requests(database, operator, tenant):
        counts = {store: erase(request, name) for store, erase in _USER_STORES.items()}
        if tenant is not None or not request.tenant or any(counts.values()):
            _log(request, ERASE_USER, {"stores": counts})
            erased.stores.update(counts)
    return erased


def _requests(database: Database, operator: Operator, tenant: object) -> Iterator[Request]:
    """The tenant, or every one. Nothing is stored for one whose keys are destroyed."""
    for name in all_tenants(database) if tenant is None else [checked_id(tenant, "tenant")]:
        request, state = operator(name or None), stored_tenant(database, database.keeper.run, name)
        if not state or not state.is_destroyed:
            request.refresh()
            yield request


def _with_belongings(database: Database, tenant: str, entity: str, key: Key) -> tuple[_Records, _Records]:
    """The records that are theirs, and those with the deleted ones that may have been.

    A deleted row no longer says whose it was. It is theirs if an entry holds it with them and nobody else.
    """
    live = record_keys.with_dependents(database, tenant, entity, key)
    dependent = record_keys.dependent_entities(database.catalog, entity) - {entity}
    entries = list(log_records.seen_with(database, tenant, live))
    theirs, likely = ({name: set(keys) for name, keys in live.items()} for _ in range(2))
    for name in dependent:
        seen = {each for entry in entries for each in entry.get(name, ()) if each}
        if gone := seen - record_keys.existing(database, tenant, name, seen):
            likely.setdefault(name, set()).update(gone)
    for entry in entries:
        held = {name: set(filter(None, entry[name])) for name in dependent & entry.keys()}
        if entry.get(entity) == [key] and all(keys <= likely.get(name, set()) for name, keys in held.items()):
            for name, keys in held.items():
                theirs.setdefault(name, set()).update(keys)
    return theirs, likely


def _log(request: Request, tool: str, arguments: dict[str, object]) -> None:
    with upkeep(_database(request), request.tenant) as (run, state):
        ledger.note(run, state, tool, arguments)
