"""Between the synchronous core and asynchronous hosts."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")


async def in_thread(function: Callable[..., T], *arguments: Any, **options: Any) -> T:
    """A step that has begun runs to its end. A caller that was cancelled meanwhile gets nothing from it."""
    from anyio.lowlevel import checkpoint_if_cancelled
    from anyio.to_thread import run_sync

    result = await run_sync(partial(function, *arguments, **options))
    await checkpoint_if_cancelled()
    return result


def wait_for(awaitable: Awaitable[T]) -> T:
    """Awaits it on the loop that called `in_thread`, where the host's clients live, or else on a new one."""
    from anyio import CancelScope, from_thread

    async def shielded() -> T:
        with CancelScope(shield=True):
            return await awaitable
        raise AssertionError

    try:
        from_thread.run_sync(bool)
    except RuntimeError:
        with from_thread.start_blocking_portal() as portal:
            return portal.call(shielded)
    return from_thread.run(shielded)
