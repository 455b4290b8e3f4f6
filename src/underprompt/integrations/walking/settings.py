"""The shape of a framework's model settings. Each provider has its own, so their names say how they are treated."""

import re
from typing import Any

from underprompt.integrations.walking.schemas import check_name, definition, prose, setting
from underprompt.integrations.walking.shapes import data
from underprompt.integrations.walking.walk import Walk

_FREE_TEXT = re.compile(r"(^|_)(user(_id)?|safety_identifier|prompt_cache_key|stop(_sequences)?|system)$")
# Which model is called, and with what right. A key would read as a secret, and Claude as a customer.
_CONNECTION = re.compile(
    r"""(?ix)(^|[_-])(auth|authorization|credentials|cookies?|secret|password|proxy|user-agent|models?|model_name
    |api[_-]?(key|token)|access[_-]?key([_-]?id)?)$"""
)
# These may also be about a person, as a cache key or a callback is, so the value must look the part too.
_KEY = (
    re.compile(r"(?i)(key|token|jwt|assertion|signature)$"),
    re.compile(r"(\w+ )?(?=.*\d)(?=.*[A-Za-z])[\w+/=.~-]{20,}", re.ASCII),
)
_ADDRESS = (
    re.compile(r"(?i)(url|base|endpoint|host)$"),
    re.compile(r"(\w+://([^/@\s]+@)?)?(?=[^/]*[.:])[\w.:\[\]-]+(/[\w./-]*)?", re.ASCII),
)
_SCHEMAS = re.compile(r"(^|_)(format|schema|tools|tool_choice|functions|output_config|text)$")
_METADATA = data("tool")


def settings(walk: Walk, holder: Any, key: Any, *, is_inner: bool = False) -> None:
    """Free text and metadata are masked. The rest would mean nothing once masked, so it is checked."""
    node: dict[str, Any] = holder[key]
    for name, value in node.items():
        if is_inner:
            check_name(walk, name)
        else:
            walk.section = name
        if _FREE_TEXT.search(name):
            prose(walk, node, name)
        elif _is_connection(name, value):
            continue
        elif _SCHEMAS.search(name):
            definition(walk, node, name)
        elif type(value) is not dict:
            setting(walk, node, name)
        elif name.endswith("metadata"):
            _METADATA(walk, node, name)
        else:
            settings(walk, node, name, is_inner=True)


def _is_connection(name: str, value: object) -> bool:
    if _CONNECTION.search(name):
        return True
    return isinstance(value, str) and any(
        named.search(name) and look.fullmatch(value) for named, look in (_KEY, _ADDRESS)
    )
