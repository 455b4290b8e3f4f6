"""Ask any model for a plan, and ask again when the plan is refused."""

from collections.abc import Awaitable, Callable, Generator
from contextlib import contextmanager
from inspect import isawaitable
from typing import TypeVar, cast

from underprompt.core.errors import Refusal

Reply = TypeVar("Reply")
Checked = TypeVar("Checked")


class _Attempts:
    def __init__(self, count: int) -> None:
        if count < 1:
            raise ValueError("attempts must be at least 1.")
        self._left = count
        self.feedback: str | None = None

    @contextmanager
    def one(self) -> Generator[None]:
        """Only a refusal is retried, since only its message is safe for the model. The last is raised."""
        self._left -= 1
        try:
            yield
        except Refusal as refusal:
            if not self._left:
                raise
            self.feedback = refusal.message


def ask_for_plan(
    ask: Callable[[str | None], Reply], check: Callable[[Reply], Checked], attempts: int = 3
) -> Checked:
    """`ask(feedback)` calls a model on the same masked input. `check` is usually `session.reveal`."""
    tries = _Attempts(attempts)
    while True:
        reply = ask(tries.feedback)
        with tries.one():
            return check(reply)


async def aask_for_plan(
    ask: Callable[[str | None], Awaitable[Reply]],
    check: Callable[[Reply], Awaitable[Checked] | Checked],
    attempts: int = 3,
) -> Checked:
    """`ask_for_plan` for an async model call. `check` is usually `session.areveal`."""
    tries = _Attempts(attempts)
    while True:
        reply = await ask(tries.feedback)
        with tries.one():
            checked = check(reply)
            return cast(Checked, await checked if isawaitable(checked) else checked)
