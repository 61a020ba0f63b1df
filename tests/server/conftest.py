import json
import os
import uuid
from contextlib import ExitStack

import psycopg
import pytest
from starlette.testclient import TestClient

from hornbook.server import create_app
from tests.graphs import CHECKED_TUTOR, TUTOR, graph, step
from tests.needs import missing

COUNTER = [{"name": "n", "value": "{{number(vars.n) + 1}}"}]
AGENTS = {
    "tutor": TUTOR,
    "checked": CHECKED_TUTOR,
    "quiz": graph(
        step("count", "state", "ask", scope="conversation", assignments=COUNTER),
        step("ask", "ask", "reply", text="Question {{vars.n}}?"),
        step("reply", "output", text="{{ask.answer}}, after {{len(history)}} messages."),
    ),
    "diary": graph(
        step("save", "memory", "recall", mode="save", content="{{input}}"),
        step("recall", "memory", "reply", mode="recall"),
        step("reply", "output", text="{{recall.count}}"),
    ),
    "echo": graph(step("reply", "output", text="{{input}}|{{history}}|{{context}}")),
}


def refusal(response):
    error = response.json()["error"]
    assert error["request_id"] == response.headers["x-request-id"]
    return response.status_code, error["code"]


def frames(response):
    lines = [frame.split("\n") for frame in response.text.strip().split("\n\n")]
    return [(event[7:], json.loads(data[6:])) for event, data in lines]


@pytest.fixture
def agents(tmp_path):
    folder = tmp_path / "agents"
    folder.mkdir()
    for slug, document in AGENTS.items():
        (folder / f"{slug}.agent.json").write_text(json.dumps(document))
    return folder


@pytest.fixture
def postgres():
    """The URL of a new database, on the server that HORNBOOK_POSTGRES names."""
    if not (url := os.environ.get("HORNBOOK_POSTGRES")):
        missing("HORNBOOK_POSTGRES does not name a PostgreSQL server's `postgres` database")
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        before, _, after = url.partition("?")
        yield f"{before.rpartition('/')[0]}/{name}?{after}"
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    """The keywords that name a store."""
    if request.param == "sqlite":
        return {"data_dir": tmp_path / "data"}
    return {"database_url": request.getfixturevalue("postgres")}


@pytest.fixture
def serve(agents):
    """Start an app on the agents, and give a client on this machine."""
    with ExitStack() as running:

        def start(*paths, chat=lambda _: "Hi.", **settings):
            app = create_app(paths or [agents], **{"services": {"chat": chat}} | settings)
            client = TestClient(app, "http://localhost", client=("127.0.0.1", 1))
            client.run = lambda slug, headers=None, **body: client.post(
                f"/v1/agents/{slug}/runs", json=body, headers=headers
            )
            return running.enter_context(client)

        yield start
