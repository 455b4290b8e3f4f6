"""Between the synchronous core and asynchronous hosts. It imports late, so that a command starts without asyncio."""

import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from concurrent.futures import Executor

T = TypeVar("T")

_THREADS = 40
_HOST_LOOP = ContextVar["AbstractEventLoop | None"]("host_loop", default=None)


@cache
def _threads(_process: int) -> "Executor":
    """A forked process has none of its parent's."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(_THREADS, "underprompt")


async def in_thread(function: Callable[..., T], *arguments: Any, **options: Any) -> T:
    """A step that has begun runs to its end. A caller that was cancelled meanwhile gets nothing from it."""
    import asyncio

    import anyio.lowlevel

    await anyio.lowlevel.checkpoint_if_cancelled()
    work = partial(function, *arguments, **options)
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        loop = None
    # AnyIO's own way takes five turns of an asyncio loop, which is a twentieth of a tool call.
    result = await (_from_asyncio(loop, work) if loop else anyio.to_thread.run_sync(work))
    await anyio.lowlevel.checkpoint_if_cancelled()
    return result


async def _from_asyncio(loop: "AbstractEventLoop", work: Callable[[], T]) -> T:
    import asyncio

    import anyio

    def run() -> T:
        _HOST_LOOP.set(loop)
        if sniffio := sys.modules.get("sniffio"):
            # Or code in this thread would take itself for asynchronous.
            sniffio.current_async_library_cvar.set(None)
        return work()

    ended = asyncio.Event()
    step = _threads(os.getpid()).submit(copy_context().run, run)
    step.add_done_callback(lambda _: loop.call_soon_threadsafe(ended.set))
    try:
        await ended.wait()
    except asyncio.CancelledError:
        step.cancel()
        while not ended.is_set():
            with anyio.CancelScope(shield=True), suppress(asyncio.CancelledError):
                await ended.wait()
        raise
    return step.result()


def wait_for(awaitable: Awaitable[T]) -> T:
    """Awaits it on the loop that handed this thread its work, where the host's clients live, or else on a new one."""
    import asyncio

    from anyio import CancelScope, from_thread

    async def shielded() -> T:
        _HOST_LOOP.set(None)
        with CancelScope(shield=True):
            return await awaitable
        raise AssertionError

    if loop := _HOST_LOOP.get():
        return asyncio.run_coroutine_threadsafe(shielded(), loop).result()
    try:
        from_thread.run_sync(bool)
    except RuntimeError:
        with from_thread.start_blocking_portal() as portal:
            return portal.call(shielded)
    return from_thread.run(shielded)
