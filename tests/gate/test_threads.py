"""The hop from an asynchronous host to the synchronous core, and back."""

import asyncio
import threading

import anyio
import pytest

from underprompt.gate.threads import in_thread, wait_for


@pytest.mark.parametrize("hop", [in_thread, anyio.to_thread.run_sync])
def test_a_coroutine_of_the_hosts_runs_on_the_hosts_loop(hop):
    async def its_loop():
        return asyncio.get_running_loop()

    async def run():
        assert await hop(wait_for, its_loop()) is asyncio.get_running_loop()
        assert await hop(anyio.run, its_loop) is not asyncio.get_running_loop()

    anyio.run(run)


def test_a_step_ends_before_its_caller_is_cancelled():
    begun, may_end, log = threading.Event(), threading.Event(), []

    def step():
        begun.set()
        may_end.wait()
        log.append("step")

    async def caller():
        try:
            log.append(await in_thread(step))
        finally:
            log.append("caller")

    async def run():
        task = asyncio.create_task(caller())
        await in_thread(begun.wait)
        for _ in range(3):
            task.cancel()
            await asyncio.sleep(0)
        may_end.set()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(run())
    assert log == ["step", "caller"]


def test_no_step_begins_in_a_cancelled_scope():
    steps = []

    async def run():
        with anyio.CancelScope() as scope:
            scope.cancel()
            await in_thread(steps.append, 1)

    anyio.run(run)
    assert steps == []
