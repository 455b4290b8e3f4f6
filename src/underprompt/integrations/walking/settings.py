"""The shape of a framework's model settings. Each provider has its own, so their names say how they are treated."""

import re
from typing import Any

from underprompt.integrations.walking.shapes import data, definition, prose, setting
from underprompt.integrations.walking.walk import Walk

_FREE_TEXT = re.compile(r"(^|_)(user(_id)?|safety_identifier|prompt_cache_key|stop(_sequences)?|system)$")
# How a provider is reached. A key would read as a secret, and an address as a person's IP.
_CONNECTION = re.compile(
    r"(?i)(^|[_-])(auth|authorization|key|token|secret|credentials|cookies?|url|api_base|endpoint|proxy|client)$"
)
_SCHEMAS = re.compile(r"(^|_)(format|schema|tools|functions|output_config|text)$")
_METADATA = data("tool")


def settings(walk: Walk, holder: Any, key: Any, *, is_inner: bool = False) -> None:
    """Free text and metadata are masked. The rest would mean nothing once masked, so it is checked."""
    node: dict[str, Any] = holder[key]
    for name, value in node.items():
        if is_inner:
            walk.check_name(name)
        else:
            walk.section = name
        if _FREE_TEXT.search(name):
            prose(walk, node, name)
        elif _CONNECTION.search(name):
            continue
        elif _SCHEMAS.search(name):
            definition(walk, node, name)
        elif type(value) is not dict:
            setting(walk, node, name)
        elif name.endswith("metadata"):
            _METADATA(walk, node, name)
        else:
            settings(walk, node, name, is_inner=True)
