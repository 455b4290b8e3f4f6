"""The log's hash chains, and an entry's sealed record keys.

A worker sends the database one secret for each entry: a keyed hash of its content, which is never stored.

    link = sha256(secret, the chain's state, id, time)    kept with the entry
    state = sha256(secret, link)                          kept only until the chain's next entry

So the database can extend a chain without the key, and nobody without it can change one or wind it back.
"""

from collections.abc import Mapping, Sequence
from hashlib import blake2b, blake2s, sha256
from typing import Any, NamedTuple

import orjson

from underprompt.core.audit import Key
from underprompt.vault.keys import Keyring, Unopenable

# `underprompt.append` has the same number.
CHAINS = 16
_SECRET_BYTES = 32
_TAG_BYTES = 16
_RECORDS = b"audit records"
_START = b"audit start"

# An erased record leaves None in its place.
RecordKeys = dict[str, list[Key | None]]


class Head(NamedTuple):
    position: int
    # None after an entry that doesn't verify.
    state: bytes | None


def entry_secret(keyring: Keyring, content: Sequence[object]) -> tuple[bytes, bytes]:
    """The entry's secret, and a tag that ties its record keys to it."""
    digest = blake2b(orjson.dumps(content), key=keyring.log_key).digest()
    return digest[:_SECRET_BYTES], digest[-_TAG_BYTES:]


def link_of(secret: bytes, state: bytes, id_and_time: bytes) -> bytes:
    return sha256(secret + state + id_and_time).digest()


def state_after(secret: bytes, link: bytes) -> bytes:
    return sha256(secret + link).digest()


def chain_starts(keyring: Keyring, sealed: bytes | None = None) -> list[Head]:
    """Where each chain starts: at nothing, or where the last prune left it."""
    if sealed is None:
        return [Head(0, blake2s(bytes([chain]), key=keyring.log_key).digest()) for chain in range(CHAINS)]
    starts = orjson.loads(_log_keyring(keyring).open(sealed, _START))
    return [Head(position, state and bytes.fromhex(state)) for position, state in starts]


def sealed_starts(keyring: Keyring, starts: Sequence[Head]) -> bytes:
    data = orjson.dumps([(position, state and state.hex()) for position, state in starts])
    return _log_keyring(keyring).seal(data, _START)


def _log_keyring(keyring: Keyring) -> Keyring:
    return Keyring(b"", {1: blake2s(_START, key=keyring.log_key).digest()}, b"")


def seal_records(
    keyring: Keyring, tag: bytes, records: Mapping[str, Any], reason: str | None = None
) -> bytes:
    return keyring.seal(tag + orjson.dumps((records, reason), default=list), _RECORDS)


def tag_of(keyring: Keyring, sealed: bytes) -> bytes:
    return keyring.open(sealed, _RECORDS)[:_TAG_BYTES]


def _opened(keyring: Keyring, sealed: bytes | None) -> tuple[dict[str, list[list[str] | None]], str | None]:
    """Nothing for bytes that were tampered with. Reporting those is verification's job."""
    try:
        return orjson.loads(keyring.open(sealed or b"", _RECORDS)[_TAG_BYTES:])
    except Unopenable:
        return {}, None


def open_records(keyring: Keyring, sealed: bytes | None) -> RecordKeys:
    records = _opened(keyring, sealed)[0]
    return {entity: [tuple(key) if key else None for key in keys] for entity, keys in records.items()}


def open_reason(keyring: Keyring, sealed: bytes | None) -> str | None:
    return _opened(keyring, sealed)[1]
