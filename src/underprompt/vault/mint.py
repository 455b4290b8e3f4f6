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
    tokens: list[str] = []
    for subject in subjects:
        state = keyed.copy()
        state.update(subject.encode(errors="surrogatepass"))
        tokens.append(prefix + state.digest().translate(_BASE32).decode())
    return tokens
