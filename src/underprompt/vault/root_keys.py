"""The root key setting: one key, or several while one replaces another."""

from collections.abc import Callable, Iterator
from pathlib import Path

from underprompt.core.errors import SetupError, Unavailable
from underprompt.vault.keys import LocalRootKey, RootKey, Unopenable

_KMS = "aws-kms:"
_FILE = "file:"


def parse_root_keys(setting: str) -> list[RootKey]:
    """Commas part the keys. Each is Base64, `file:PATH` of a file with a key on each line, or `aws-kms:KEY`."""
    if not (keys := [_root_key(text) for text in _texts(setting)]):
        raise SetupError("wrong_key", "The root key's setting or file is empty. Put the key in it.")
    return keys


def is_reference(setting: str) -> bool:
    """Whether its first key is kept elsewhere, so that the text is no secret."""
    return setting.startswith((_KMS, _FILE))


def _texts(setting: str) -> Iterator[str]:
    for text in filter(None, map(str.strip, setting.split(","))):
        if not text.startswith(_FILE):
            yield text
            continue
        path = Path(text.removeprefix(_FILE))
        try:
            yield from path.read_text("utf-8-sig").replace(",", " ").split()
        except (OSError, UnicodeError):
            raise SetupError(
                "no_secrets",
                f"Can't read the root key from {path}. Check the path, and that it is UTF-8 text.",
            ) from None


def _root_key(text: str) -> RootKey:
    if not text.startswith(_KMS):
        return LocalRootKey(text)
    from underprompt.vault.kms import KmsRootKey

    return KmsRootKey(text.removeprefix(_KMS))


class RootKeys:
    """The first key wraps, and any of them unwraps."""

    def __init__(self, setting: Callable[[], str]) -> None:
        self._setting = setting
        self._read()

    def wrap(self, keyring: bytes, context: str) -> bytes:
        return self._listed[1][0].wrap(keyring, context)

    def unwrap(self, wrapped: bytes, context: str) -> bytes:
        return self._opened(wrapped, context)[1]

    def key_of(self, wrapped: bytes, context: str) -> RootKey:
        return self._opened(wrapped, context)[0]

    def _opened(self, wrapped: bytes, context: str) -> tuple[RootKey, bytes]:
        listed, keys = self._listed
        try:
            return _first_to_open(keys, wrapped, context)
        except Unavailable:
            # A rotation may have added a key since this process started.
            if list(_texts(self._setting())) == listed:
                raise
        self._read()
        return _first_to_open(self._listed[1], wrapped, context)

    def _read(self) -> None:
        texts = list(_texts(self._setting()))
        self._listed = texts, parse_root_keys(",".join(texts))


def _first_to_open(keys: list[RootKey], wrapped: bytes, context: str) -> tuple[RootKey, bytes]:
    failure: Exception = Unopenable()
    for key in keys:
        try:
            return key, key.unwrap(wrapped, context)
        except Unopenable:
            continue
        except Unavailable as outage:
            failure = outage
    raise failure
