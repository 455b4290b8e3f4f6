"""The host's loop for an adapter that runs an agent."""

import asyncio
from contextlib import contextmanager


@contextmanager
def async_turns(scene, run, start_stream):
    history = []

    async def turn(words, stream):
        async with scene.session() as session:
            if stream:
                reply = start_stream(session, words, history)
                text = "".join([piece.text async for piece in reply])
            else:
                reply = await run(session, words, history)
                text = reply.text
        history[:] = reply.history
        return text

    with asyncio.Runner() as loop:
        yield lambda words, stream: loop.run(turn(words, stream))
