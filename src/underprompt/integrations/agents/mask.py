"""What an adapter passes each part of a request through: texts, called names, definitions and settings."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from copy import copy
from typing import Any, TypeVar, cast

import orjson
from pydantic import BaseModel

from underprompt.core.errors import SetupError
from underprompt.gate.history.messages import UNKNOWN_NAME
from underprompt.integrations.walking.schemas import described
from underprompt.integrations.walking.settings import settings
from underprompt.integrations.walking.shapes import as_own_name
from underprompt.integrations.walking.walk import Shape, Walk, hidden_value, too_deep
from underprompt.integrations.walking.words import plain_words

T = TypeVar("T")

_PROVIDER_HISTORY = re.compile(r"(previous_(response|interaction)_id|conversation(_id)?|cached_content)$")
_MORE_SETTINGS = ("extra_body", "extra_args", "model_kwargs", "kwargs")


class Mask:
    """One pass over one request. `text` gives a text of a role as the model may get it."""

    def __init__(self, text: Callable[[str, str], str], allow: Collection[str] = ()) -> None:
        self.text = text
        self._allow = allow
        self._called: dict[str, str] = {}

    def called(self, name: str) -> str:
        """The name in a tool call, which is the model's text too."""
        if not self._is_plain(name):
            is_kept = self.text("assistant", own := as_own_name(name)) == own
            self._called.setdefault(name, name if is_kept else UNKNOWN_NAME)
        return self.answered(name)

    def answered(self, name: str) -> str:
        """The name in a tool's result."""
        return name if self._is_plain(name) else self._called.get(name, UNKNOWN_NAME)

    def _is_plain(self, name: str) -> bool:
        return name in plain_words() or "tools" in self._allow

    def walked(self, shape: Shape, data: Any, *, section: str = "", allow: Iterable[str] = ()) -> Any:
        """Parsed JSON, changed in place."""
        walk = Walk({*self._allow, *allow}, section)
        walk.over(shape, data)
        walk.fill([self.text(*turn) for turn in walk.turns])
        return data

    def changes(self, shape: Shape, given: Mapping[str, Any], section: str = "") -> dict[str, Any]:
        """The members that masking changes. The others stay the host's own objects."""
        try:
            written = orjson.dumps(given, default=_as_data, option=orjson.OPT_NON_STR_KEYS)
        except orjson.JSONEncodeError:
            raise too_deep() from None
        before, after = orjson.loads(written), self.walked(shape, orjson.loads(written), section=section)
        return {name: value for name, value in after.items() if value != before[name]}

    def described(self, holder: T, *names: str, section: str = "tools") -> T:
        """A tool or an output, by these of its attributes: prose is masked, and names are checked."""
        given = {name: value for name in names if (value := getattr(holder, name, None))}
        return changed(holder, given and self.changes(described, given, section))

    def settings(self, given: Mapping[str, Any] | None) -> dict[str, Any]:
        """The changes to a model's settings."""
        refuse_provider_history(given)
        present = {name: value for name, value in (given or {}).items() if value}
        return present and self.changes(settings, present)

    def configured(self, holder: T) -> T:
        """An object whose attributes are settings."""
        return changed(holder, self.settings(vars(holder)))

    def refuse(self, sections: Iterable[str]) -> None:
        """For changes that can't be put in place."""
        if refused := [section for section in sections if section not in self._allow]:
            raise hidden_value(refused[0])


def changed(holder: T, changes: Mapping[str, Any]) -> T:
    """The host's own object is never changed."""
    if changes:
        holder = copy(holder)
        vars(holder).update(changes)
    return holder


def _as_data(value: object) -> object:
    """What is left out, such as a client or a callback, is nothing that a provider could be sent."""
    if isinstance(value, BaseModel):
        return value.model_dump()
    if isinstance(value, type) and issubclass(value, BaseModel):
        return value.model_json_schema()
    if isinstance(value, Mapping):
        return dict(cast(Mapping[Any, Any], value))
    if isinstance(value, (bytes, bytearray)):
        return value.decode(errors="replace")
    return [*cast(Collection[Any], value)] if isinstance(value, Collection) else None


def refuse_provider_history(given: Any) -> None:
    for name, value in cast(Mapping[str, Any], given if isinstance(given, Mapping) else {}).items():
        if name in _MORE_SETTINGS:
            refuse_provider_history(value)
        elif value and _PROVIDER_HISTORY.search(name):
            raise provider_history(name)


def provider_history(option: str) -> SetupError:
    return SetupError(
        "provider_history",
        f"History that the provider keeps can't be masked. Drop {option}, and pass `history`.",
    )
