"""Rule patterns: `kind:phone`, `customer.phone`, `*.iban`, `contact.*phone*`, or a bare word."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from underprompt.core.kinds import Kind
from underprompt.core.normalise import fold

MAX_PATTERN_LENGTH = 200
_KIND_PREFIX = "kind:"
_IGNORED = str.maketrans("", "", "_- ")


def plain(name: str) -> str:
    """A name as paths compare: without case, accents, `_` or `-`."""
    return fold(name).translate(_IGNORED)


_KINDS = {plain(kind): kind for kind in Kind}


def kind_named(name: str) -> Kind:
    if kind := _KINDS.get(plain(name)):
        return kind
    raise ValueError(f"unknown kind; use one of {', '.join(Kind)}")


class Pattern:
    def __init__(self, text: str) -> None:
        path = plain(text).replace("[]", "")
        if not 0 < len(path) <= MAX_PATTERN_LENGTH or not path.isprintable() or "" in path.split("."):
            raise ValueError(
                f"a pattern is a path such as customer.phone, of at most {MAX_PATTERN_LENGTH} characters"
            )
        self.kind = kind_named(path.removeprefix(_KIND_PREFIX)) if path.startswith(_KIND_PREFIX) else None
        # Only `*` is special.
        self._glob = path.replace("[", "[[]").replace("?", "[?]")
        self._is_bare = "." not in path
        self._longest_piece = max(path.split("*"), key=len)

    def matches(self, path: Sequence[str], kind: Kind | None = None) -> bool:
        """Whether the pattern names this field, or an object that holds it. `path` is made of `plain` names."""
        if self.kind:
            return kind is self.kind
        if self._longest_piece not in ".".join(path):
            return False
        if self._is_bare and any(fnmatchcase(segment, self._glob) for segment in path):
            return True
        return any(fnmatchcase(".".join(path[:end]), self._glob) for end in range(1, len(path) + 1))


parse_pattern = lru_cache(maxsize=4096)(Pattern)


def path_of(entity: str, field: str) -> tuple[str, ...]:
    return tuple(plain(f"{entity}.{field}").split("."))
