"""A try-out on loopback, and a learner who talks to it with no browser."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
from httpx_sse import connect_sse

from hornbook.server.settings import Settings
from hornbook.server.tryout.app import TryOut
from tests.chromium import listening

EXAMPLES = Path(__file__).parents[3] / "examples"
FRACTIONS = "/course/same-size-pieces/practice-with-hints"
QUESTION = {"panel": "questions", "item": "halves-and-fifths"}
AS_A_TAB = {"Sec-Fetch-Dest": "document"}


@contextmanager
def trying(*paths, is_scripted=True, has_tour=False):
    """Gives a client."""

    async def app(scope, receive, send):
        if scope["type"] == "http":
            await tryout(scope, receive, send)

    with listening(app) as origin, httpx.Client(base_url=origin, timeout=30) as client:
        options = {"is_scripted": is_scripted, "has_tour": has_tour, "warn": print}
        arguments = (list(map(str, paths)), Settings())
        # Playwright may hold this thread's event loop.
        with ThreadPoolExecutor() as thread:
            tryout = thread.submit(TryOut, *arguments, **options).result()
        yield client


def turn(client, page, message, **fields):
    """A turn's trace, and the data of its last event."""
    visitor = {"visitor": "a-visitor-of-the-tests"}
    client.post(f"{page}/learner", json=visitor).raise_for_status()
    body = visitor | {"message": message, "stream": True} | fields
    with connect_sse(client, "POST", f"{page}/messages", json=body) as source:
        events = [(event.event, json.loads(event.data)) for event in source.iter_sse()]
    return [data for name, data in events if name == "run.trace"], events[-1][1]
