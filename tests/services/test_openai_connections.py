"""Connections to a model are kept, and shared by every call, loop and thread."""

import asyncio
import json
import logging
import os
import resource
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

import hornbook
from hornbook.services.openai import OpenAIChat, connections
from tests.endpoint import DONE, Endpoint, chunk, completion
from tests.graphs import TUTOR
from tests.services.openai_calls import ask, failure, request


class KeepingEndpoint:
    """An HTTP/1.1 endpoint that counts its connections. `before` may delay or drop a request."""

    def __init__(self):
        self.opened = self.requests = 0
        self.closed = threading.Event()
        self.writers = []

    async def before(self, requests_on_connection):
        return True

    async def serve(self, reader, writer):
        self.opened += 1
        self.writers.append(writer)
        served = 0
        try:
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                length = int(head.partition(b"content-length:")[2].split()[0])
                asked = json.loads(await reader.readexactly(length))
                self.requests, served = self.requests + 1, served + 1
                if not await self.before(served):
                    return
                await self.answer(writer, asked["stream"])
        except (asyncio.IncompleteReadError, ConnectionError):
            self.closed.set()
        finally:
            writer.close()

    async def answer(self, writer, is_stream):
        kind, body = b"application/json", json.dumps(completion("Hi")).encode()
        if is_stream:
            kind = b"text/event-stream"
            body = b"data: %s\n\n%s" % (json.dumps(chunk("Hi", "stop")).encode(), DONE)
        head = b"HTTP/1.1 200 OK\r\nContent-Type: %s\r\nTransfer-Encoding: chunked\r\n\r\n" % kind
        writer.write(head + b"%x\r\n%s\r\n" % (len(body), body))
        await self.before_the_end()
        writer.write(b"0\r\n\r\n")

    async def before_the_end(self):
        pass

    async def hang_up(self):
        for writer in self.writers:
            writer.close()
        await asyncio.gather(*(writer.wait_closed() for writer in self.writers))

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(30)


@pytest.fixture
def endpoint():
    endpoint = KeepingEndpoint()
    endpoint.loop = loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    server = endpoint.run(asyncio.start_server(endpoint.serve, "127.0.0.1", 0, backlog=1000))
    endpoint.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
    yield endpoint
    loop.call_soon_threadsafe(server.close)
    endpoint.run(endpoint.hang_up())
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


def test_one_connection_serves_sync_and_async_runs_on_any_thread(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)

    def run():
        return hornbook.run_agent(TUTOR, "Hello", models={"reply": "m"}).text

    texts = [
        run(),
        asyncio.run(hornbook.run_agent_async(TUTOR, "Hello", models={"reply": "m"})).text,
    ]
    with ThreadPoolExecutor() as threads:
        texts.append(threads.submit(run).result())

    assert (texts, endpoint.requests, endpoint.opened) == (["Hi"] * 3, 3, 1)


def test_a_stream_whose_body_ends_after_its_last_event_keeps_its_connection(endpoint):
    async def twice():
        async with connections.connections_on_this_loop():
            for _ in range(2):
                assert [each async for each in await OpenAIChat(endpoint.url)(request(stream=True))]
                has_read.release()
                await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    has_read = threading.Semaphore(0)
    endpoint.before_the_end = lambda: asyncio.to_thread(has_read.acquire, timeout=10)
    asyncio.run(twice())

    assert (endpoint.requests, endpoint.opened) == (2, 1)


def test_a_connection_that_was_closed_while_idle_is_replaced(endpoint):
    ask(endpoint.url)
    endpoint.run(endpoint.hang_up())

    assert ask(OpenAIChat(endpoint.url, retries=0)).content == "Hi"
    assert (endpoint.requests, endpoint.opened) == (2, 2)


@pytest.mark.parametrize("stream", [False, True])
def test_a_kept_connection_that_closes_as_the_request_arrives_is_replaced(endpoint, stream):
    endpoint.before = lambda served: asyncio.sleep(0, served == 1)
    ask(endpoint.url)

    assert ask(OpenAIChat(endpoint.url, retries=0), stream=stream).content == "Hi"
    assert (endpoint.requests, endpoint.opened) == (3, 2)


def test_a_new_connection_that_closes_is_not_tried_again(endpoint):
    endpoint.before = lambda _: asyncio.sleep(0, False)

    assert "was cut off" in failure(endpoint.url).message
    assert endpoint.requests == 1


def test_an_idle_connection_is_closed_in_the_end(endpoint, monkeypatch):
    monkeypatch.setattr(connections, "IDLE_SECONDS", 0.01)
    ask(endpoint.url)

    assert endpoint.closed.wait(10)


@pytest.mark.parametrize("where", [nullcontext, connections.connections_on_this_loop])
def test_a_thousand_calls_are_open_at_once_and_their_connections_are_used_again(endpoint, where):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    all_open = asyncio.Barrier(1000)

    async def once_all_are_open(_):
        await all_open.wait()
        return True

    async def two_bursts():
        chat = OpenAIChat(endpoint.url)
        async with where():
            for _ in range(2):
                await asyncio.gather(*(chat(request(timeout_ms=120_000)) for _ in range(1000)))

    endpoint.before = once_all_are_open
    asyncio.run(two_bursts())

    assert (endpoint.requests, endpoint.opened) == (2000, 1000)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_opens_its_own_connection(endpoint):
    ask(endpoint.url)
    if not (child := os.fork()):
        try:
            os._exit(ask(endpoint.url).content != "Hi")
        finally:
            os._exit(1)

    assert os.waitpid(child, 0)[1] == 0
    assert (ask(endpoint.url).content, endpoint.requests, endpoint.opened) == ("Hi", 3, 2)


def test_the_environments_proxy_is_used_unless_the_host_is_exempt(monkeypatch):
    for name in ("HTTP_PROXY", "NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    with Endpoint("Direct") as direct, Endpoint("Proxied") as proxy:
        monkeypatch.setenv("http_proxy", proxy.origin.removeprefix("http://"))
        assert ask(direct.url).content == "Proxied"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert ask(direct.url).content == "Direct"


def test_no_library_logs_a_key_in_the_address(endpoint, caplog):
    caplog.set_level(logging.DEBUG)
    ask(f"{endpoint.url}?key=secret-key")

    assert caplog.records
    assert "secret-key" not in caplog.text
