"""Making tokens: a prefix, and 16 base32 letters of a keyed hash of what the token stands for."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2s

from underprompt.core.tokens import TOKEN_LETTERS, token_prefix

# 256 is a multiple of 32, so every letter is equally likely.
_BASE32 = b"abcdefghijklmnopqrstuvwxyz234567" * 8
_prefix = lru_cache(maxsize=4096)(token_prefix)


def mint(key: bytes, domain: str, name: str, subjects: Iterable[str]) -> list[str]:
    """A token for each subject. `domain` keeps the entity `address` apart from the kind `address`."""
    keyed = blake2s(f"{domain}\0{name}\0".encode(), key=key, digest_size=TOKEN_LETTERS)
    prefix = _prefix(name) + "_"
    digests: list[bytes] = []
    for subject in subjects:
        state = keyed.copy()
        state.update(subject.encode("utf-8", "surrogatepass"))
        digests.append(state.digest())
    letters = b"".join(digests).translate(_BASE32).decode()
    return [prefix + letters[at : at + TOKEN_LETTERS] for at in range(0, len(letters), TOKEN_LETTERS)]
