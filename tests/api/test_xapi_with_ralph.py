"""Statements against Ralph, a real learning record store. HORNBOOK_RALPH names its program."""

import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from datetime import datetime

import httpx
import pytest

from hornbook import to_statements
from tests.needs import missing
from tests.xapi_record import AT, HOME, full_record

AWKWARD = [
    {"type": "app.event", "panel": "", "data": {"time spent": 4, "50% #1 [año]": 1.5}},
    {"type": "embed.event", "data": {"verb": "Mixed it 🧪", "object": "cut \ud83d"}},
    {"type": "questions.answer", "item": "..", "data": {"response": "cut \ud83d", "score": -1}},
    {"type": "app.event", "data": {"score": 0.5, "max_score": 1.5, "duration_ms": 3_725_104}},
    {"type": "app.event", "data": {"score": 12, "max_score": 10, "none": None, "list": [1]}},
]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    ralph = os.environ.get("HORNBOOK_RALPH", "")
    if not os.access(ralph, os.X_OK):
        missing("HORNBOOK_RALPH does not name Ralph's program; .ci/run shows how to install it")
    folder = tmp_path_factory.mktemp("ralph")
    (folder / "data").mkdir()
    settings = {"RALPH_APP_DIR": str(folder), "RALPH_RUNSERVER_BACKEND": "fs"}
    place = {"cwd": folder, "env": os.environ | settings}
    account = ["-u", "test", "-p", "test", "-s", "all", "-M", "mailto:test@example.org", "-w"]
    subprocess.run([ralph, "auth", *account], check=True, timeout=120, **place)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    backend = ["-b", "fs", "--fs-default-directory-path", folder / "data"]
    command = [ralph, "runserver", *backend, "-h", "127.0.0.1", "-p", str(port)]
    with subprocess.Popen(command, start_new_session=True, **place) as server:
        try:
            with httpx.Client(
                base_url=f"http://127.0.0.1:{port}",
                auth=("test", "test"),
                headers={"X-Experience-API-Version": "1.0.3"},
                timeout=60,
                trust_env=False,
            ) as client:
                wait_for(client, server)
                yield client, folder / "data"
        finally:
            # Ralph serves from a child process.
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)


@pytest.fixture
def store(running):
    """An empty store, since Ralph's file backend takes only one batch."""
    client, data = running
    for file in data.iterdir():
        file.unlink()
    return client


def wait_for(client, server):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            client.get("/__lbheartbeat__")
            return
        time.sleep(0.1)
    pytest.fail("Ralph did not start")


def post(store, statements):
    return store.post("/xAPI/statements", json=statements)


def stored(store):
    found = store.get("/xAPI/statements").raise_for_status().json()["statements"]
    return {statement["id"]: statement for statement in found}


@pytest.mark.parametrize("include_text", [False, True])
def test_statements_of_every_kind_are_stored_and_read_back_unchanged(store, include_text):
    record = full_record()
    record["events"] += AWKWARD
    sent = to_statements(record, home_page=HOME, include_text=include_text)

    answer = post(store, sent)
    assert answer.status_code == 200, answer.text
    assert answer.json() == [statement["id"] for statement in sent]
    found = stored(store)
    for statement in sent:
        kept = found[statement["id"]]
        if at := statement.pop("timestamp", None):
            assert datetime.fromisoformat(kept["timestamp"]) == datetime.fromisoformat(at)
        assert {key: kept[key] for key in statement} == statement


def test_a_conflict_loses_the_new_statements_of_its_batch(store):
    answers = [
        {"type": "questions.answer", "at": AT, "data": {"response": text}}
        for text in ("3/7", "9/10")
    ]
    monday = to_statements({"user": "ibis", "events": answers[:1]}, home_page=HOME)
    tuesday = to_statements({"user": "ibis", "events": answers}, home_page=HOME, include_text=True)

    assert post(store, monday).status_code == 200
    assert post(store, monday).status_code == 204
    assert post(store, tuesday).status_code == 409
    assert list(stored(store)) == [tuesday[0]["id"]]
