"""Envelope encryption: a root key wraps each tenant's keyring, which seals and hashes its data."""

from __future__ import annotations

import base64
import os
from hashlib import blake2s
from typing import NoReturn, Protocol

import orjson
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from underprompt.core.errors import SetupError, Unavailable

KEY_BYTES = 32
_NONCE_BYTES = 12
_VERSION_BYTES = 2
_CONTEXT_BYTES = 32


class Unopenable(Unavailable):
    """The key is wrong or gone, or the bytes were changed. A step that a rotation overtook is then done again."""

    def __init__(self, *_: object) -> None:
        super().__init__("unavailable", "Stored data can't be opened with this worker's keys. Try again.")


class _HoldsKeys:
    def __reduce__(self) -> NoReturn:
        raise TypeError("Keys can't be pickled.")


def _encrypt(cipher: AESGCM, data: bytes, context: bytes) -> bytes:
    nonce = os.urandom(_NONCE_BYTES)
    return nonce + cipher.encrypt(nonce, data, context)


def _decrypt(cipher: AESGCM, sealed: bytes, context: bytes) -> bytes:
    try:
        return cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], context)
    except (InvalidTag, ValueError):
        raise Unopenable from None


class RootKey(Protocol):
    """Wraps keyrings. `unwrap` raises Unopenable for a wrong key, and Unavailable if its service is down."""

    def wrap(self, keyring: bytes, context: str) -> bytes: ...

    def unwrap(self, wrapped: bytes, context: str) -> bytes: ...


def new_root_key() -> str:
    return base64.urlsafe_b64encode(os.urandom(KEY_BYTES)).decode()


class LocalRootKey(_HoldsKeys):
    def __init__(self, text: str) -> None:
        try:
            key = base64.urlsafe_b64decode(text.strip())
        except ValueError:
            key = b""
        if len(key) != KEY_BYTES:
            raise SetupError(
                "wrong_key", f"The root key must be {KEY_BYTES} bytes in Base64. Copy it again, whole."
            )
        self._cipher = AESGCM(key)

    def wrap(self, keyring: bytes, context: str) -> bytes:
        return _encrypt(self._cipher, keyring, context.encode())

    def unwrap(self, wrapped: bytes, context: str) -> bytes:
        return _decrypt(self._cipher, wrapped, context.encode())


class Keyring(_HoldsKeys):
    """Numbered keys for sealing, of which the newest seals, and two keys for hashes, which must stay the same.

    The log has a key of its own, so that it can still be verified when the others are destroyed.
    """

    def __init__(self, hashing: bytes, sealing: dict[int, bytes], log_key: bytes) -> None:
        self._hashing = hashing
        self._sealing = sealing
        self._ciphers = {version.to_bytes(_VERSION_BYTES): AESGCM(key) for version, key in sealing.items()}
        self._newest = max(self._ciphers)
        self.log_key = log_key

    @classmethod
    def generate(cls, log_key: bytes | None = None) -> Keyring:
        return cls(os.urandom(KEY_BYTES), {1: os.urandom(KEY_BYTES)}, log_key or os.urandom(KEY_BYTES))

    @classmethod
    def unwrapped(cls, root: RootKey, wrapped: bytes, context: str) -> Keyring:
        keys = orjson.loads(root.unwrap(wrapped, context))
        sealing = {int(version): bytes.fromhex(key) for version, key in keys["sealing"].items()}
        return cls(bytes.fromhex(keys["hashing"]), sealing, bytes.fromhex(keys["log"]))

    def wrapped(self, root: RootKey, context: str) -> bytes:
        sealing = {str(version): key.hex() for version, key in self._sealing.items()}
        keys = {"hashing": self._hashing.hex(), "sealing": sealing, "log": self.log_key.hex()}
        return root.wrap(orjson.dumps(keys), context)

    def with_new_key(self) -> Keyring:
        sealing = self._sealing | {max(self._sealing) + 1: os.urandom(KEY_BYTES)}
        return Keyring(self._hashing, sealing, self.log_key)

    def without_old_keys(self) -> Keyring:
        return Keyring(self._hashing, dict([max(self._sealing.items())]), self.log_key)

    def old_prefixes(self) -> list[bytes]:
        """What bytes sealed under a replaced key start with."""
        return [version for version in self._ciphers if version != self._newest]

    def derive(self, *labels: str | None) -> bytes:
        """A keyed hash of the labels: a key for one use, or a name that says nothing."""
        return blake2s(orjson.dumps(labels), key=self._hashing).digest()

    def seal(self, data: bytes, context: bytes) -> bytes:
        # The context travels inside, so that rotation can seal any store's bytes again without knowing it.
        return self._seal(blake2s(context).digest() + data)

    def open(self, sealed: bytes, context: bytes) -> bytes:
        opened = self._open(sealed)
        if opened[:_CONTEXT_BYTES] != blake2s(context).digest():
            raise Unopenable
        return opened[_CONTEXT_BYTES:]

    def resealed(self, sealed: bytes) -> bytes:
        return self._seal(self._open(sealed))

    def _seal(self, data: bytes) -> bytes:
        return self._newest + _encrypt(self._ciphers[self._newest], data, b"")

    def _open(self, sealed: bytes) -> bytes:
        cipher = self._ciphers.get(bytes(sealed[:_VERSION_BYTES]))
        if cipher is None:
            raise Unopenable
        return _decrypt(cipher, sealed[_VERSION_BYTES:], b"")
