"""The agent server, the gateway and the MCP server."""

import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import httpx

from hornbook import HornbookError, server
from hornbook import _gateway as gateway
from hornbook._gateway import routes
from hornbook._http import rates, responses
from hornbook._mcp.arguments import check_arguments
from hornbook_kernel.limits import MIB
from tests.endpoint import Endpoint, Response
from tests.graphs import TUTOR
from tests.limits.runs import streamed
from tests.limits.trials import GIB, counted, padded, sized, tried_elsewhere

RUNS = "/v1/agents/tutor/runs"
JSON = {"Content-Type": "application/json"}


def stop_the_clock():
    """No minute ends, however slow the machine."""
    rates.time = SimpleNamespace(monotonic=lambda: 0)


@asynccontextmanager
async def client_of(app):
    """No socket is opened, and a body is made only as far as the app reads it."""
    stop_the_clock()
    asked, told = asyncio.Queue(), asyncio.Queue()
    life = asyncio.create_task(app({"type": "lifespan", "state": {}}, asked.get, told.put))
    await asked.put({"type": "lifespan.startup"})
    await told.get()
    async with httpx.AsyncClient(
        transport=httpx.ASGITransport(app), base_url="http://localhost"
    ) as client:
        yield client
    await asked.put({"type": "lifespan.shutdown"})
    await life


def code_in(response):
    return None if response.is_success else response.json()["error"]["code"]


def post(app, path, blocks):
    async def send():
        async with client_of(app) as client:
            return await client.post(path, content=streamed(blocks), headers=JSON)

    if code := code_in(response := asyncio.run(send())):
        raise HornbookError(code, response.text)


def agent_server(chat=lambda _: "Hi.", **settings):
    Path("tutor.json").write_text(json.dumps(TUTOR))
    return server.create_app("tutor.json", services={"chat": chat}, **settings)


def post_run(**body):
    post(agent_server(), RUNS, [json.dumps(body, separators=(",", ":")).encode()])


def gateway_to(endpoint, **settings):
    upstream = gateway.Provider(endpoint.url, "key")
    return gateway.create_app(gateway.Settings(upstream=upstream, **settings))


def all_at_once(app, count, request, held, release):
    """Each request's refusal, when none that is let in ends until all have been let in or not."""

    async def send():
        async with client_of(app) as client:
            sent = [asyncio.create_task(request(client)) for _ in range(count)]
            while len(held) + sum(task.done() for task in sent) < count:
                await asyncio.sleep(0.01)
            release.set()
            return await asyncio.gather(*sent)

    return asyncio.run(send())


@sized("A request to the server", far=100 * GIB)
def server_body(size):
    post(agent_server(), RUNS, padded(b'{"input": "Hi"}', size))


@sized("A request's messages", far=30_000)
def messages(count):
    post_run(messages=[{"role": "user", "content": "a"}] * count)


@sized("A request's context", far=1_000_000)
def context_size(size):
    post_run(input="Hi", context={"a": "a" * (size - len('{"a":""}'))})


@sized("The context's nesting", far=99)
def context_nesting(depth):
    post_run(input="Hi", context=json.loads('{"a":' * depth + "1" + "}" * depth))


@counted("Runs at once", times=2)
def runs_at_once(count):
    held, release = [], asyncio.Event()

    async def chat(request):
        held.append(request)
        await release.wait()
        return "Hi."

    def request(client):
        return client.post(RUNS, json={"input": "Hi"})

    return map(code_in, all_at_once(agent_server(chat, max_wait=0), count, request, held, release))


@counted("Wrong tokens")
def wrong_tokens(count):
    async def guess():
        async with client_of(agent_server(token="the-token")) as client:
            wrong = {"Authorization": "Bearer another"}
            return [code_in(await client.get("/v1/agents", headers=wrong)) for _ in range(count)]

    return (None if code == "invalid_api_key" else code for code in asyncio.run(guess()))


tried_elsewhere(
    "A wait in the queue",
    "hornbook._http.waiting:WAIT_SECONDS",
    "tests/http/test_waiting.py::test_a_wait_ends_when_its_time_is_up",
)
tried_elsewhere(
    "Turns in the queue",
    "hornbook._http.waiting:MOST_WAITING",
    "tests/http/test_waiting.py::test_in_a_full_queue_the_busiest_sender_makes_room",
)
tried_elsewhere(
    "A conversation's turns at once",
    "hornbook._store.conversations:MOST_IN_LINE",
    "tests/server/test_store.py::test_turns_on_two_replicas_run_one_after_another_and_a_fifth_is_refused",
)
tried_elsewhere(
    "Records that wait for the store",
    "hornbook._store.backlog:MOST_WAITING",
    "tests/server/adults/test_waiting_writes.py::test_past_its_limit_the_disk_takes_no_more_and_memory_does",
)
tried_elsewhere(
    "Records that wait in memory",
    "hornbook._store.backlog:MOST_IN_MEMORY",
    "tests/server/adults/test_failed_turns.py::test_a_full_backlog_keeps_its_concerns_and_one_bad_write_holds_up_no_other",
)
tried_elsewhere(
    "Refused messages that are screened",
    "hornbook.server.turns.caring:SCREENED_A_MINUTE_EACH",
    "tests/server/adults/test_caring_line.py::test_the_screen_reads_a_few_refused_messages_of_each_learner",
)
tried_elsewhere(
    "Refused messages that are recorded",
    "hornbook.server.turns.caring:RECORDED_A_MINUTE_EACH",
    "tests/server/adults/test_caring_line.py::test_a_flood_of_refused_concerns_gets_the_line_and_stops_being_recorded",
)
tried_elsewhere(
    "Notices",
    "hornbook._http.notifier:MOST_A_MINUTE",
    "tests/server/adults/test_notices.py::test_past_a_minutes_notices_concerns_wait_and_share_one",
)
tried_elsewhere(
    "Connections",
    "hornbook._http.listening:MOST_CONNECTIONS",
    "tests/http/test_listening.py::test_a_connection_past_the_limit_is_refused_until_another_ends",
)


@sized("A request to the gateway", far=100 * GIB)
def gateway_body(size):
    with Endpoint({"data": []}) as endpoint:
        post(gateway_to(endpoint), "/v1/embeddings", padded(b'{"model": "m"}', size))


@sized("A request's values", far=6_000_000)
def values_in_a_body(count):
    body = b'{"input":[' + b"[]," * ((count - 2) // 2) + b"0," * (count % 2) + b"0]}"
    with Endpoint({"data": []}) as endpoint:
        post(gateway_to(endpoint), "/v1/embeddings", [body])


tried_elsewhere(
    "Large requests at once",
    "hornbook._gateway.body_memory:MOST_BYTES",
    "tests/gateway/test_full_gateway.py::test_large_calls_wait_unread_for_memory_and_small_ones_pass_them",
)
tried_elsewhere(
    "Turns on the teacher's page",
    "hornbook._store.periods:MOST_TURNS",
    "tests/server/console/test_long_history.py::test_a_long_history_is_shown_in_periods_that_add_up_to_the_whole",
)


@sized("Upstream's answer", far=100 * GIB)
def upstream_answer(size):
    with Endpoint(Response(padded(b'{"data": []}', size), headers=JSON)) as endpoint:
        post(gateway_to(endpoint), "/v1/embeddings", [b'{"model": "m"}'])


@counted("Calls at once", times=2)
def calls_at_once(count):
    held, release = [], asyncio.Event()

    async def slow_relay(*_):
        held.append(None)
        await release.wait()
        return responses.json_response({})

    def request(client):
        return client.post("/v1/embeddings", json={"model": "m"})

    with Endpoint() as endpoint, mock.patch.object(routes, "_relay", slow_relay):
        app = gateway_to(endpoint, wait_seconds=0)
        return map(code_in, all_at_once(app, count, request, held, release))


@sized("An MCP tool's arguments", far=60 * MIB)
def tool_arguments(size):
    check_arguments({"a": "a" * (size - len('{"a":""}'))}, {}, None)
