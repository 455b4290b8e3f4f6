"""From a pseudonym back to its value. The value goes into SQL or to the person, and never to the model."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.core.tokens import prefix_of
from underprompt.detect import plain_value
from underprompt.gate.request import Request
from underprompt.masking.echoes import FOR_ACTIONS
from underprompt.query.checked import CheckedQuery, Column, Condition, Source
from underprompt.vault.vault import Entry


def by_keys(root: Source, keys: Sequence[Key]) -> CheckedQuery:
    root.conditions.append(Condition(Column(root), "eq", list(keys)))
    return CheckedQuery(root)


def is_one_off(entry: Entry) -> bool:
    """It may be the model's own guess (see `masking.echoes`), so it is never matched against anything."""
    return entry.entity is None and entry.field is not None


def for_action(entries: Sequence[Entry], kinds: Collection[str]) -> Sequence[Entry]:
    """A one-off token gives an action only its one value of these kinds that the model had no part in."""
    if not is_one_off(entries[0]):
        return entries
    fields = {f"{kind} {FOR_ACTIONS}" for kind in kinds}
    values = {entry.held: entry for entry in entries if entry.field in fields}
    return list(values.values()) if len(values) == 1 else []


def still_held(request: Request, token: str, entry: Entry, text: str | None) -> str | None:
    """The value that an entry points at, given its field's text now. None if the record has changed."""
    if isinstance(entry.held, str):
        return entry.held
    if text is None:
        return None
    value = plain_value(text[entry.held[0] : entry.held[1]]) if entry.held else text
    return value if request.vault.pseudonyms_of(Kind(prefix_of(token)), [value]) == [token] else None


def values_of(request: Request, entries: Mapping[str, Sequence[Entry]]) -> dict[str, str]:
    """For matching only. A token is left out when none of its origins is still readable and unchanged."""
    entries = {token: each for token, each in entries.items() if not is_one_off(each[0])}
    found = {token: entry.held for token, each in entries.items() for entry in each if entry.entity is None}
    wanted: dict[str, list[tuple[str, Entry]]] = {}
    for token, each in entries.items():
        for entry in () if token in found else each:
            if entry.entity and request.sight.sees(entry.entity):
                wanted.setdefault(entry.entity, []).append((token, entry))
    for entity, origins in wanted.items():
        texts = dict(
            _texts(request, entity, [entry for _, entry in origins if not isinstance(entry.held, str)])
        )
        for token, entry in origins:
            if (value := still_held(request, token, entry, texts.get((entry.key, entry.field)))) is not None:
                found[token] = value
    return found


def _texts(
    request: Request, entity: str, origins: list[Entry]
) -> Iterator[tuple[tuple[Key | None, str | None], Any]]:
    root, fields = request.sight.source(entity), request.sight.fields(entity)
    columns = [
        Column(root, fields[name], as_text=True)
        for name in {entry.field for entry in origins}
        if name in fields
    ]
    if columns:
        keys = list({entry.key for entry in origins if entry.key})
        fetched = request.reads("reader").fetch(by_keys(root, keys), [Column(root), *columns])
        for column in columns:
            for key, text in zip(fetched.columns[Column(root)], fetched.columns[column], strict=True):
                yield (key, column.field and column.field.name), text
