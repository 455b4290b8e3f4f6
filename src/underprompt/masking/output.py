"""Masking what a host writes about itself, in logs and traces: one-way, with no database, and tokens too."""

import re
from functools import lru_cache
from typing import Any

from underprompt.core.tokens import TOKEN_LETTERS
from underprompt.detect import kind_of_label
from underprompt.masking.masker import Masker
from underprompt.masking.nested import as_container

WITHHELD = "[withheld: it could not be masked]"

# Whatever precedes it, since a token may follow an escape such as %22. Its prefix names only an entity or a kind.
_TOKEN_END = re.compile(rf"_(?:[a-z2-7]{{{TOKEN_LETTERS}}}|[A-Z2-7]{{{TOKEN_LETTERS}}})(?![A-Za-z0-9])")
# A smaller number can't be a phone, a card or an ID.
_SMALLEST_SCANNED = 10**8


def _is_label(key: str) -> bool:
    """A record may pass two handlers' filters, and a key that the first made `[email]` labels nothing."""
    return not key.startswith("[") and kind_of_label(key) is not None


class OutputMasker:
    def __init__(self, masker: Masker | None = None) -> None:
        self._masker = masker or Masker()
        # For keys, templates and names, which repeat.
        self.name = lru_cache(maxsize=2048)(self.text)
        self._is_label = lru_cache(maxsize=2048)(_is_label)
        # Loading the word lists may itself log, which must not happen inside a filter.
        self.text("Dear Ana Smith, of 1 Main Street")

    def text(self, text: str, label: str | None = None) -> str:
        masked = self._masker.mask(text, label)
        return _TOKEN_END.sub("_[token]", masked) if "_" in masked else masked

    def value(self, value: Any, key: str | None = None) -> Any:
        """A masked copy, made of plain data. The `key` that it stood under may say what it is."""
        try:
            return self._value(value, key if key and self._is_label(key) else None, 0)
        except Exception:
            return WITHHELD

    def _value(self, value: Any, label: str | None, depth: int) -> Any:
        if type(value) is str:
            return self.text(value, label)
        if value is None or isinstance(value, bool):
            return value
        if type(value) in (int, float) and not label and abs(value) < _SMALLEST_SCANNED:
            return value
        container = None if isinstance(value, type) else as_container(value, depth)
        if isinstance(container, list):
            return [self._value(item, label, depth + 1) for item in container]
        if container is not None:
            return {
                self.name(str(key)): self._value(
                    item, str(key) if self._is_label(str(key)) else label, depth + 1
                )
                for key, item in container.items()
            }
        masked = self.text(written := str(value), label)
        return value if masked == written and isinstance(value, int | float) else masked
