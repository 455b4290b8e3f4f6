"""The `search` tool. `run_search` is its whole path."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from underprompt.core.arguments import parse_arguments, schema_of
from underprompt.core.audit import Key
from underprompt.core.errors import Refusal, unknown_token
from underprompt.core.kinds import Kind
from underprompt.core.tokens import prefix_of
from underprompt.core.validation import Closed
from underprompt.gate.known import records_holding
from underprompt.gate.request import Request
from underprompt.gate.reveal.pseudonyms import values_of
from underprompt.gate.search.hits import MAX_HITS, read_hits
from underprompt.gate.search.ranks import MODES, Mode, Ranker, Record, place_of, readable_keys
from underprompt.gate.search.terms import terms_of
from underprompt.gate.tool import Call, Tool
from underprompt.query.shape import Name

MAX_TEXT = 500
# Each list is at least this long, so that a small limit gives the start of what the usual one gives.
_MIN_DEPTH = 10
_KEYS_AT_ONCE = 1_000


class Search(Closed):
    text: Annotated[str, StringConstraints(max_length=MAX_TEXT)] = Field(
        description="Words, pseudonyms, or both."
    )
    entity: Name | None = Field(default=None, description="Default: every entity.")
    limit: int = Field(default=10, ge=1, le=MAX_HITS, description=f"At most {MAX_HITS}. Default: 10.")


def run_search(call: Call, search: Search, modes: Collection[Mode] = MODES) -> dict[str, Any]:
    request, sight = call.request, call.request.sight
    if search.entity is not None or not sight.access.has_role:
        sight.require(search.entity or "")
    entities = [name for name in sight.entities() if search.entity in (None, name) and sight.has_refs(name)]
    terms = terms_of(search.text, request.services.scanner(sight.rulebook.policy), sight.rulebook)
    if not (terms.tokens or terms.terms):
        raise Refusal("invalid_arguments", "The text has no word or pseudonym to look for. Give it one.")
    holders = _holders(request, terms.tokens, entities)
    ranker = Ranker(request, entities, terms, modes)
    ranked = ranker.ranked(max(search.limit, _MIN_DEPTH) + 1, _by_entity(holders))
    # The sort is stable: among those that hold as many of the tokens, the words decide.
    found = sorted(dict.fromkeys((*ranked, *holders)), key=lambda record: -holders[record])
    best = found[: search.limit]
    words = [*(word for term in terms.terms for word in term.split()), *ranker.spellings]
    try:
        hits = {entity: read_hits(call, entity, keys, words) for entity, keys in _by_entity(best).items()}
    finally:
        call.event.arguments = {"limit": search.limit, **({"entity": search.entity} if search.entity else {})}
    return {
        "hits": [hits[entity][key] for entity, key in best if key in hits[entity]],
        "more": len(found) > len(best),
    }


def _holders(request: Request, tokens: Sequence[str], entities: Sequence[str]) -> Counter[Record]:
    """The readable records that the tokens stand for or whose values they are, and for how many each."""
    entries = request.look_up(tokens) if tokens else {}
    if len(entries) < len(tokens) or any(each[0].sort == "result" for each in entries.values()):
        raise unknown_token()
    refs = [each[0] for each in entries.values() if each[0].sort == "ref"]
    counts = Counter((ref.entity, ref.key) for ref in refs if ref.entity and ref.key)
    pseudonyms = {token: each for token, each in entries.items() if each[0].sort == "pseudonym"}
    for token, value in values_of(request, pseudonyms).items():
        counts.update(set(records_holding(request, Kind(prefix_of(token)), value)))
    holders: Counter[Record] = Counter()
    candidates = _by_entity(counts)
    for entity in filter(candidates.__contains__, entities):
        keys = [
            key
            for start in range(0, len(candidates[entity]), _KEYS_AT_ONCE)
            for key in readable_keys(request, entity, candidates[entity][start : start + _KEYS_AT_ONCE])
        ]
        for _, key in sorted(zip(place_of(request, entity, keys), keys, strict=True)):
            holders[entity, key] = counts[entity, key]
    return holders


def _by_entity(records: Iterable[Record]) -> dict[str, list[Key]]:
    grouped: dict[str, list[Key]] = {}
    for entity, key in records:
        grouped.setdefault(entity, []).append(key)
    return grouped


SEARCH = Tool(
    "search",
    "Finds records by the words or the meaning of their text, best first. A pseudonym in the text finds the records "
    "that hold its value, namesakes included. A hidden value that you spell out finds nothing.",
    partial(schema_of, Search),
    lambda call, arguments: run_search(call, parse_arguments(Search, arguments)),
)
