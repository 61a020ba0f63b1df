"""`hornbook serve` as a real process: stopped, killed, and kept waiting."""

import os
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from hornbook._cli import main
from tests.endpoint import Endpoint
from tests.metrics import metrics_of
from tests.notices import eventually

# The same limits, shortened so that a test can outwait them.
MAIN = """
import sys
import hornbook._http.bodies as bodies, hornbook._store.conversations as conversations
bodies.RECEIVE_SECONDS, conversations.LEASE_MS = 1, 2000
from hornbook._cli import main
sys.exit(main())
"""
JSON_POST = b"POST /v1/agents/echo/runs HTTP/1.1\r\nHost: localhost\r\n"
JSON_POST += b"Content-Type: application/json\r\n"


class Model:
    """Replies with all that the learner has said. It holds `wait` until it is let go."""

    def __init__(self):
        self.holding, self.let_go = threading.Semaphore(0), threading.Event()

    def __call__(self, request):
        said = [each["content"] for each in request.body["messages"] if each["role"] == "user"]
        if said[-1] == "wait":
            self.holding.release()
            self.let_go.wait(60)
        return " ".join(said)


@pytest.fixture
def model():
    model = Model()
    with Endpoint(otherwise=model) as endpoint:
        model.url = endpoint.url
        yield model
        model.let_go.set()


@pytest.fixture
def start(agents, model):
    with ExitStack() as running:

        def start(**store):
            flags = [f"--{name.replace('_', '-')}={value}" for name, value in store.items()]
            process = subprocess.Popen(
                [sys.executable, "-c", MAIN, "serve", agents, "--port", "0", *flags],
                env=os.environ | {"OPENAI_BASE_URL": model.url},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
            )
            running.enter_context(process)
            running.callback(process.kill)
            process.url = next(line for line in process.stderr if "Serving at" in line).split()[-1]
            process.client = running.enter_context(httpx.Client(base_url=process.url, timeout=60))
            return process

        yield start


def say(server, text, conversation=None, **request):
    thread = {"conversation_id": conversation} if conversation else {"conversation": True}
    answer = server.client.post("/v1/agents/tutor/runs", json={"input": text} | thread, **request)
    assert (answer.status_code, answer.json().get("kept")) == (200, True), answer.text
    return answer.json()


def heard(server, conversation):
    return say(server, "end", conversation)["output"]["text"].split()[:-1]


def until_killed(servers, conversation):
    """What was acknowledged. The last server is left with a turn that it never finishes."""
    acknowledged = ["first"]
    with suppress(httpx.TransportError):
        for number in range(6):
            say(servers[number % len(servers)], f"turn{number}", conversation)
            acknowledged.append(f"turn{number}")
        say(servers[-1], "wait", conversation)
    return acknowledged


def kill_in_mid_load(servers, model):
    conversations = [say(servers[0], "first")["conversation_id"] for _ in range(8)]
    with ThreadPoolExecutor(len(conversations)) as pool:
        load = pool.map(lambda each: until_killed(servers, each), conversations)
        assert model.holding.acquire(timeout=60)
        servers[-1].kill()
        return dict(zip(conversations, load, strict=True))


def assert_nothing_is_lost_or_locked(server, acknowledged):
    for conversation, turns in acknowledged.items():
        kept = heard(server, conversation)
        # One more turn may have been stored just before its answer was cut off.
        assert kept in (turns, [*turns, f"turn{len(turns) - 1}"])


def test_a_replica_that_is_killed_loses_no_turn_and_locks_no_conversation(start, model, postgres):
    replicas = [start(database_url=postgres) for _ in range(2)]

    acknowledged = kill_in_mid_load(replicas, model)

    assert_nothing_is_lost_or_locked(replicas[0], acknowledged)


def test_a_process_that_is_killed_on_sqlite_loses_no_turn(start, model, tmp_path):
    acknowledged = kill_in_mid_load([start(data_dir=tmp_path / "data")], model)

    assert_nothing_is_lost_or_locked(start(data_dir=tmp_path / "data"), acknowledged)


def test_a_stop_lets_a_turn_finish(start, model, tmp_path):
    server = start(data_dir=tmp_path / "data")
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(say, server, "wait")
        assert model.holding.acquire(timeout=60)

        server.terminate()
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(0.5)
        model.let_go.set()

        assert (answer.result()["output"]["text"], server.wait(60)) == ("wait", 0)


def test_a_stop_lets_a_stream_finish(start, model):
    server, body = start(), {"input": "wait", "stream": True}
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(server.client.post, "/v1/agents/tutor/runs", json=body)
        assert model.holding.acquire(timeout=60)

        server.terminate()
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(1.5)
        model.let_go.set()

        assert "event: run.completed" in answer.result().text
        assert server.wait(60) == 0


def test_a_conversations_turn_outlasts_its_caller(start, model, tmp_path):
    server = start(data_dir=tmp_path / "data")
    conversation = say(server, "first")["conversation_id"]

    with pytest.raises(httpx.ReadTimeout):
        say(server, "wait", conversation, timeout=0.5)
    assert model.holding.acquire(timeout=60)
    model.let_go.set()

    assert heard(server, conversation) == ["first", "wait"]


def test_a_request_that_never_arrives_whole_is_not_waited_for(start):
    address = urlsplit(start().url)

    def answer_to(sent):
        with socket.create_connection((address.hostname, address.port), timeout=60) as connection:
            connection.sendall(sent)
            return connection.recv(12)

    assert answer_to(JSON_POST) == b""
    assert answer_to(JSON_POST + b"Content-Length: 9\r\n\r\n{") == b"HTTP/1.1 408"


def children(process):
    return set(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split())


@pytest.mark.skipif(sys.platform != "linux", reason="It finds the workers in /proc.")
def test_workers_share_conversations_and_metrics_and_one_that_dies_is_replaced(start, store):
    server = start(workers=2, **store)
    eventually(lambda: len(children(server)) == 2)
    first, url = children(server), f"{server.url}/v1/agents/tutor/runs"
    answer = httpx.post(url, json={"input": "one", "conversation": True}, timeout=60).json()

    for worker in first:
        os.kill(int(worker), signal.SIGKILL)

    eventually(lambda: len(children(server) - first) == 2)
    again = {"input": "two", "conversation_id": answer["conversation_id"]}
    assert httpx.post(url, json=again, timeout=60).json()["output"]["text"] == "one two"
    assert metrics_of(server.client)["turns_total not_checked"] == 2
    server.terminate()
    assert server.wait(60) == 0


def test_workers_stop_when_their_parent_is_killed(start, tmp_path):
    server = start(workers=2, data_dir=tmp_path / "data")
    assert server.client.get("/health").is_success

    server.kill()

    # Standard error ends when the last process that shares it has gone.
    assert "Traceback" not in server.stderr.read()


def test_workers_need_a_store(agents, capsys):
    assert main(["serve", str(agents), "--workers", "2"]) != 0
    assert "--workers needs a store" in capsys.readouterr().err
