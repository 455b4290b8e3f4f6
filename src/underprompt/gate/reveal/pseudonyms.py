"""From a pseudonym back to its value. The value goes into SQL or to the person, and never to the model."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.core.tokens import prefix_of
from underprompt.detect import plain_value
from underprompt.gate.request import Request
from underprompt.masking.echoes import FOR_ACTIONS
from underprompt.query.checked import CheckedQuery, Column, Condition, Source
from underprompt.vault.vault import Entry

# By entity and key, and then by field.
Rows = dict[tuple[str | None, Key | None], dict[str | None, str | None]]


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


def value_in(entry: Entry, text: str | None) -> str:
    """The value that an entry points at, given its field's text now."""
    if isinstance(entry.held, str):
        return entry.held
    return plain_value((text or "")[slice(*entry.held)]) if entry.held else text or ""


def still_held(request: Request, token: str, entry: Entry, text: str | None) -> str | None:
    """`value_in`, or None if the record has changed."""
    value = value_in(entry, text)
    is_same = isinstance(entry.held, str) or (
        text is not None and request.vault.pseudonyms_of(Kind(prefix_of(token)), [value]) == [token]
    )
    return value if is_same else None


def values_of(request: Request, entries: Mapping[str, Sequence[Entry]]) -> dict[str, str]:
    """For matching only. A token is left out when none of its origins is still readable and unchanged."""
    entries = {token: each for token, each in entries.items() if not is_one_off(each[0])}
    found = {token: entry.held for token, each in entries.items() for entry in each if entry.entity is None}
    origins = [
        (token, entry)
        for token, each in entries.items()
        for entry in each
        if token not in found and entry.entity and request.sight.sees(entry.entity)
    ]
    rows = rows_now(request, (entry for _, entry in origins if not isinstance(entry.held, str)))
    for token, entry in origins:
        text = rows.get((entry.entity, entry.key), {}).get(entry.field)
        if (value := still_held(request, token, entry, text)) is not None:
            found[token] = value
    return found


def rows_now(request: Request, entries: Iterable[Entry]) -> Rows:
    """The entries' records that the reader still sees, with the fields that they point at. One statement an entity."""
    wanted: dict[str, dict[Key, set[str | None]]] = {}
    for entry in entries:
        if entry.entity and entry.key and request.sight.sees(entry.entity):
            names = wanted.setdefault(entry.entity, {}).setdefault(entry.key, set())
            names.add(None if isinstance(entry.held, str) else entry.field)
    rows: Rows = {}
    for entity, records in wanted.items():
        root, names = request.sight.source(entity), set[str | None]().union(*records.values())
        columns = {
            name: Column(root, field, as_text=True)
            for name, field in request.sight.fields(entity).items()
            if name in names and field.kind is not Kind.SECRET
        }
        found = request.reads("reader").fetch(by_keys(root, list(records)), [Column(root), *columns.values()])
        for at, key in enumerate(found.columns[Column(root)]):
            rows[entity, key] = {name: found.columns[column][at] for name, column in columns.items()}
    return rows
