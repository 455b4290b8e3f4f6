"""The tokens of one scope, and what each stands for. Holding one is no permission to see it."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import orjson

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.core.normalise import spell_all
from underprompt.core.principal import Principal
from underprompt.core.stores import SealedBatch, VaultStore
from underprompt.core.tokens import RESULT_PREFIX
from underprompt.vault.keys import Keyring, Unopenable
from underprompt.vault.mint import mint

_HINT_LETTERS = 4
# Past this many tokens, opening every batch is cheaper than searching for hints.
_MAX_HINTS = 16
# A sealed batch starts with its key's version and a nonce, which no other batch has.
_NAME_BYTES = 14
# A batch is JSON with a group on each line, so that a look-up parses only those that hold its tokens.
_BETWEEN_GROUPS = b",\n"

Sort = Literal["ref", "pseudonym", "result"]


class Origin(NamedTuple):
    """Where a value stood. `key` is None for a row without one, and for data from the host."""

    entity: str
    field: str
    key: Key | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Entry:
    """One issue of a token. A pseudonym has `held`, its text, only where it can't be read again from a record."""

    sort: Sort
    entity: str | None
    field: str | None
    key: Key | None
    # The text, the (start, end) of the value in its field, or None for the whole field. A result's query.
    held: Any = None


class Scope(NamedTuple):
    principal: Principal
    purpose: str
    conversation: str | None
    seconds: float


# Entries of one column: sort, entity, field, then a list each of tokens, keys and what is held.
_Group = tuple[Sort, str | None, str | None, Sequence[str], Sequence[Key | None], Sequence[Any] | None]


class Vault:
    """A conversation's entries go to the store. A request's never leave its process, and go when it ends."""

    def __init__(self, scope: Scope, store: VaultStore) -> None:
        self._scope = scope
        self._store = store
        self._request = None if scope.conversation else os.urandom(16).hex()
        self._pending: list[_Group] = []
        self._kept: list[_Group] = []
        self._released: list[_Group] = []
        # The batches that this request has stored, by name, and those that the step under way takes to be there still.
        self._written: dict[bytes, list[_Group]] = {}
        self._presumed: set[bytes] = set()

    def use(self, keyring: Keyring, *, stable_pseudonyms: bool) -> None:
        principal, purpose, conversation, _ = self._scope
        self._keyring = keyring
        self._key = keyring.derive("tokens", principal.user, conversation, self._request)
        self._pseudonym_key = keyring.derive("stable tokens") if stable_pseudonyms else self._key
        self._holder = keyring.derive("holder", principal.user, principal.session, conversation, purpose)[:16]

    def refs(self, entity: str, keys: Sequence[Key]) -> list[str]:
        tokens = mint(self._key, "ref", entity, map("\0".join, keys))
        self._pending.append(("ref", entity, None, tokens, keys, None))
        return tokens

    def result(self, entity: str, query: str) -> str:
        tokens = mint(self._key, "result", RESULT_PREFIX, [query])
        self._pending.append(("result", entity, None, tokens, [None], [query]))
        return tokens[0]

    def pseudonyms_of(self, kind: Kind, values: Sequence[str]) -> list[str]:
        """The tokens that these values have. They stand for nothing until they are issued."""
        return mint(self._pseudonym_key, "pseudonym", kind, spell_all(kind, values))

    def issue_column(
        self,
        tokens: Sequence[str],
        entity: str | None,
        field: str | None,
        keys: Sequence[Key | None],
        held: Sequence[str | tuple[int, int]] | None = None,
    ) -> None:
        self._pending.append(("pseudonym", entity, field, tokens, keys, held))

    def issue(self, token: str, origin: Origin | None, held: str | tuple[int, int]) -> None:
        entity, field, key = origin or (None, None, None)
        self.issue_column([token], entity, field, [key], [held])

    def look_up(self, tokens: Collection[str]) -> dict[str, list[Entry]]:
        """The entries of the tokens that this person holds here and now. Any other token is left out."""
        wanted, own = set(tokens), (*self._kept, *self._pending)
        return _entries(wanted, (*own, *self._stored(_unsettled(wanted, own))))

    def presume(self, tokens: Collection[str]) -> dict[str, list[Entry]]:
        """`look_up`, inside a step of this vault's own request. Its refs and results need no round trip.

        The step's write checks that their batches are `presumed` rightly. A pseudonym may have more origins in the store.
        """
        wanted, found, names = set(tokens), dict[str, list[Entry]](), set[bytes]()
        for name, groups in reversed(self._written.items()):
            if own := _entries(wanted - found.keys(), [group for group in groups if group[0] != "pseudonym"]):
                found |= own
                names.add(name)
        if len(found) < len(wanted):
            return self.look_up(wanted)
        self._presumed |= names
        return found

    def presumed(self) -> tuple[bytes, Collection[bytes]] | None:
        """The holder, and how each batch starts that must still be in the store."""
        return (self._holder, self._presumed) if self._presumed else None

    def _stored(self, tokens: set[str]) -> list[_Group]:
        if self._request or not tokens:
            return []
        hints = [token[-_HINT_LETTERS:] for token in tokens if token[-_HINT_LETTERS:].isalnum()]
        groups: list[_Group] = []
        for sealed in self._store.batches(self._holder, hints if len(hints) <= _MAX_HINTS else None):
            try:
                lines = self._keyring.open(sealed, self._holder)[1:-1].split(_BETWEEN_GROUPS)
            except Unopenable:
                continue
            if len(tokens) <= _MAX_HINTS:
                wanted = [token.encode(errors="replace") for token in tokens]
                lines = [line for line in lines if any(map(line.__contains__, wanted))]
            groups[:0] = opened = orjson.loads(b"[%s]" % b",".join(lines))
            if not (tokens := _unsettled(tokens, opened)):
                break
        return groups

    def sealed(self) -> SealedBatch | None:
        """This step's entries, for the store."""
        if self._request or not self._pending:
            return None
        hints = "".join([token[-_HINT_LETTERS:] for group in self._pending for token in group[3]])
        lines = _BETWEEN_GROUPS.join(map(orjson.dumps, self._pending))
        sealed = self._keyring.seal(b"[%s]" % lines, self._holder)
        self._written[sealed[:_NAME_BYTES]] = self._pending
        return SealedBatch(self._holder, hints, sealed, self._scope.seconds)

    def packed(self, entries: Mapping[str, Sequence[Entry]]) -> tuple[str | None, list[_Group]]:
        """These entries as JSON, for a later request of the same person to `unpack`."""
        return self._request, [
            (entry.sort, entry.entity, entry.field, [token], [entry.key], [entry.held])
            for token, each in entries.items()
            for entry in each
        ]

    def unpack(self, packed: tuple[str | None, list[_Group]]) -> None:
        """Call it before `use`."""
        self._request, self._kept = packed[0], list(packed[1])

    def end_step(self, *, released: bool) -> None:
        if released and self._request:
            self._kept += self._pending
        elif released:
            self._released += self._pending
        else:
            # The write may have failed for a batch that has expired, or was erased or sealed again.
            self._written = {}
        self._pending, self._presumed = [], set()

    def to_release(self) -> list[_Group]:
        """What `take_released` will give if the step under way is released."""
        return [*self._released, *self._pending]

    def take_released(self) -> list[_Group]:
        """A conversation's entries since the last call, for its history to `issue_again` later."""
        released, self._released = self._released, []
        return released

    def issue_again(self, groups: Iterable[_Group]) -> None:
        self._pending += groups

    def close(self) -> None:
        self._kept, self._released, self._written = [], [], {}


def _unsettled(tokens: set[str], groups: Iterable[_Group]) -> set[str]:
    """One entry says all there is of a ref or a result. A pseudonym may have more origins elsewhere."""
    return tokens.difference(*(group[3] for group in groups if group[0] != "pseudonym"))


def _entries(wanted: set[str], groups: Iterable[_Group]) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    for sort, entity, field, issued, keys, held in groups:
        if wanted.isdisjoint(issued):
            continue
        for position, token in enumerate(issued):
            if token in wanted:
                key = keys[position]
                entry = Entry(
                    sort, entity, field, tuple(key) if key else None, held[position] if held else None
                )
                found.setdefault(token, []).append(entry)
    return found
