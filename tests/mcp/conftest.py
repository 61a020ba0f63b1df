import asyncio
import json
from pathlib import Path

import pytest
from mcp import Client
from mcp.client.extension import advertise
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID

from hornbook._mcp.server import create_server
from tests.endpoint import Endpoint

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def endpoint(monkeypatch):
    """The only model server that these tests know of. Add to its `replies`."""
    with Endpoint() as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        yield running


@pytest.fixture
def ask():
    """Give the SDK's client to an async function, and return what it does."""

    def run(question, views=False):
        async def connected():
            apps = [advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})] if views else []
            async with Client(create_server(), extensions=apps) as client:
                return await question(client)

        return asyncio.run(connected())

    return run


@pytest.fixture
def call(ask):
    def run(name, views=False, **arguments):
        return ask(lambda client: client.call_tool(name, arguments), views)

    return run


@pytest.fixture
def example():
    return lambda name: json.loads((EXAMPLES / name).read_text("utf-8"))


@pytest.fixture
def evidence(example):
    """The example class, as `suggest_changes` takes it."""
    return {
        "teaching": {"goal": "Add fractions.", "help": "hint"},
        "runs": [example(path) for path in sorted(EXAMPLES.glob("class/run-*"))],
        "records": [example(path) for path in sorted(EXAMPLES.glob("class/learner-*"))],
    }
