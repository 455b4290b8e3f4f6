"""The values of sampled JSON documents, by path."""

import json
import re
from collections import defaultdict
from typing import Any, cast

# Other keys may be data themselves (an email, an id), and must not reach the catalog.
_PLAIN_KEY = re.compile(r"[^\W\d][\w-]{0,39}")
_MAX_DEPTH = 6


def values_by_path(documents: list[str]) -> dict[tuple[str, ...], list[Any]] | None:
    """Arrays add no segment. None if no document could be read whole."""
    found: defaultdict[tuple[str, ...], list[Any]] = defaultdict(list)

    def walk(value: Any, path: tuple[str, ...], depth: int) -> None:
        if isinstance(value, dict | list) and depth > 2 * _MAX_DEPTH:
            return
        if isinstance(value, dict):
            for key, item in cast("dict[str, Any]", value).items():
                if _PLAIN_KEY.fullmatch(key):
                    walk(item, (*path, key), depth + 1)
                else:
                    found[path].append(key)
                    walk(item, (*path, ANY_KEY), depth + 1)
        elif isinstance(value, list):
            for item in cast("list[Any]", value):
                walk(item, path, depth + 1)
        else:
            found[path].append(value)

    readable = False
    for document in documents:
        try:
            walk(json.loads(document), (), 0)
            readable = True
        except (ValueError, RecursionError):
            continue  # The sample cut it short.
    return found if readable else None


ANY_KEY = "*"
