"""An index, and how it names its records."""

from typing import NamedTuple

import orjson

from underprompt.core.audit import Key
from underprompt.postgres.feeds.feed import Feed
from underprompt.vault.keys import Keyring

FEED_PREFIX = "search "
# SQL that stops a worker whose policy is out of date. It takes the place of the policy's version among the values.
IS_CURRENT = "EXISTS (SELECT FROM underprompt.tenants t WHERE t.tenant = $1 AND t.policy_version = ${})"
_CONTEXT = b"search key"
_DIGITS = 20


class Index(NamedTuple):
    id: int
    feed: Feed
    is_key_hidden: bool

    @property
    def entity(self) -> str:
        return self.feed.entity


class Document(NamedTuple):
    """A record's visible text, one value a line, and the part of it that has a meaning to embed."""

    body: str
    prose: str


def record_name(keyring: Keyring, key: Key, *, is_hidden: bool) -> str:
    """Ties are broken in the order of these names, so a hidden key's must tell nothing of it."""
    if is_hidden:
        return keyring.derive("search record", *key)[:16].hex()
    return "\x1f".join(part.rjust(_DIGITS) for part in key)


def packed_key(keyring: Keyring, index: Index, key: Key) -> bytes:
    return keyring.seal(orjson.dumps(key), _CONTEXT) if index.is_key_hidden else orjson.dumps(key)


def unpacked_key(keyring: Keyring, index: Index, packed: bytes) -> Key:
    return tuple(orjson.loads(keyring.open(packed, _CONTEXT) if index.is_key_hidden else packed))
