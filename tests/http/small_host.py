"""A host with bounds small enough to meet: `python small_host.py NAME=NUMBER ...`.

It prints its port, and then a word when a request waits or a reader is dropped.
"""

import asyncio
import sys

from starlette.applications import Starlette
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from hornbook._http import listening


async def at_once(_):
    return Response("ok")


async def never(_):
    print("waiting", flush=True)
    await asyncio.Future()


async def endless(_):
    async def blocks():
        try:
            while True:
                yield b"x" * 65_536
                await asyncio.sleep(0)
        finally:
            print("dropped", flush=True)

    return StreamingResponse(blocks())


if __name__ == "__main__":
    for name, _, number in (setting.partition("=") for setting in sys.argv[1:]):
        assert hasattr(listening, name)
        setattr(listening, name, int(number))
    app = Starlette(routes=[Route(f"/{each.__name__}", each) for each in (at_once, never, endless)])
    with listening.bind("127.0.0.1", 0, has_token=False) as listener:
        print(listener.getsockname()[1], flush=True)
        listening.serve_until_stopped(app, listener, grace_seconds=1)
