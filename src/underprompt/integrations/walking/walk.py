"""Walking a parsed request by its shape. Each string is masked, checked or known to be plain; the rest is refused.

Nothing here masks: `over` gathers turns for the session, and `fill` puts back what that gives.
"""

from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeAlias

import orjson

from underprompt.core.errors import Refusal
from underprompt.gate.history.messages import Turn
from underprompt.integrations.walking.words import UNMASKABLE, plain_words

Shape: TypeAlias = Callable[["Walk", Any, Any], None]
# Puts a changed text in its place.
Put: TypeAlias = Callable[[Any, Any, str], None]


class Unknown(Exception):
    """A part that can't be masked. `name` is the request's own word for it, so it may be anything."""

    def __init__(self, name: object = None) -> None:
        self.name = name
        self.path: list[str] = []

    def refusal(self) -> Refusal:
        place = "".join(reversed(self.path)).lstrip(".") or "its top level"
        if isinstance(self.name, str) and self.name in UNMASKABLE:
            fault, fix = UNMASKABLE[self.name], f'pass allow=["{self.name}"] to send it unmasked'
        elif self.name is None:
            fault, fix = "a value of the wrong type", "correct it"
        else:
            fault, fix = "an unknown key or type", "name it in `allow` to send it unmasked"
        if self.name == "thread":
            fix = "give the tool runner thread=False"
        return Refusal(
            "unknown_shape", f"Nothing was sent: the request has {fault} at {place}. Leave it out, or {fix}."
        )


class Walk:
    def __init__(self, allow: Collection[str], section: str = "") -> None:
        self.allow = allow
        self.plain = plain_words()
        self.turns: list[Turn] = []
        self.places: list[tuple[Put, Any, Any]] = []
        # The body's key that is being walked.
        self.section = section
        # By a called tool's name: where its results repeat it.
        self.called: dict[str, list[tuple[Any, Any]]] = {}

    def over(self, shape: Shape, body: object) -> None:
        """The body is changed in place. Raises `Refusal` unless all of it can be masked or is allowed."""
        try:
            return shape(self, [body], 0)
        except Unknown as fault:
            refusal = fault.refusal()
        except (RecursionError, orjson.JSONEncodeError):
            refusal = too_deep()
        # Raised out here, so that it has no context: those errors hold a part of the body.
        raise refusal

    def take(self, role: str, text: str, put: Put, holder: Any, key: Any) -> None:
        self.turns.append((role, text))
        self.places.append((put, holder, key))

    def check(self, text: str) -> None:
        """For a name, an id or a setting, which would mean nothing once masked."""
        if text not in self.plain and self.section not in self.allow:
            self.take("system", text, _refuse, None, self.section)

    def require(self, name: object) -> None:
        if not isinstance(name, str) or name not in self.allow:
            raise Unknown(name)

    def fill(self, masked: list[str]) -> None:
        for (_, before), after, (put, holder, key) in zip(self.turns, masked, self.places, strict=True):
            if after != before:
                put(holder, key, after)


def put_text(holder: Any, key: Any, masked: str) -> None:
    holder[key] = masked


def allowed(names: Iterable[str]) -> frozenset[str]:
    return frozenset([names] if isinstance(names, str) else names)


def too_deep() -> Refusal:
    return Refusal("too_large", "Nothing was sent: the body is nested too deep. Flatten it.")


def _refuse(_: None, section: str, __: str) -> None:
    raise hidden_value(section)


def hidden_value(section: str) -> Refusal:
    return Refusal(
        "hidden_value",
        f"Nothing was sent: a name, id or setting in `{section}` holds a hidden value, and masking would break it. "
        f'Change it, or pass allow=["{section}"] to send those as they are.',
    )
