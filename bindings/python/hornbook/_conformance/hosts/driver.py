"""Driving a host over HTTP, however badly it behaves.

    with connect("http://127.0.0.1:8080", model_port=8399) as host:
        answer = host('{"path": "/health"}')

A host takes a step's `send` and gives a line of JSON, as a port does, so one runner plays both.
"""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

import httpx

from hornbook._conformance.asking import GIVEN_UP
from hornbook._conformance.hosts.exchanges import build_request, read_response
from hornbook._conformance.hosts.model import Script, ScriptedModel, serve_model
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values import Fields, Map

_FAILED: Final = "host_failed"
_MOST_HANGS: Final = 5
_MOST_AT_ONCE: Final = 50
_LONGEST_RESPONSE: Final = 16 * 1024 * 1024
_SECONDS_BETWEEN_TRIES: Final = 0.1


class Host:
    def __init__(
        self, base_url: str, model: ScriptedModel, timeout: float, loop: asyncio.Runner
    ) -> None:
        self.model = model
        self._base_url = base_url
        self._timeout = timeout
        self._loop = loop
        # No connection is used twice, since a host may close one after a refusal.
        self._transport = httpx.AsyncHTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))
        self._hangs = 0

    def __call__(self, line: str) -> str:
        """Raises `HornbookError` with what the host did in place of answering."""
        if self._hangs >= _MOST_HANGS:
            raise HornbookError(
                GIVEN_UP,
                "This case was not run, because the host kept leaving requests unanswered.",
            )
        send = Fields(json.loads(line), "send")
        script = self.model.script = Script(send.map("model", {}))
        try:
            return json.dumps(self._loop.run(self._play(send, script)) | {"asked": script.asked()})
        except TimeoutError:
            self._hangs += 1
            fault = f"did not finish its answer within {self._timeout:g} s"
        except httpx.HTTPError as error:
            fault = f"gave no whole answer: {str(error) or type(error).__name__}"
        finally:
            script.released.set()
        raise HornbookError(_FAILED, f"The host {fault}.")

    async def wait_until_up(self) -> None:
        """A host that was started a moment ago may not be listening yet."""
        request = build_request(Fields({"path": "/health"}), self._base_url)
        with suppress(TimeoutError):
            async with asyncio.timeout(self._timeout):
                while True:
                    with suppress(httpx.HTTPError):
                        await self._exchange(request)
                        return
                    await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
        raise bad_request(
            f"Nothing answered at {self._base_url} within {self._timeout:g} s. "
            "Start the host first, as spec/hosts.md says."
        )

    async def _play(self, send: Fields, script: Script) -> Map:
        copies = send.whole("at_once", 1, least=1, most=_MOST_AT_ONCE)
        requests = [build_request(send, self._base_url) for _ in range(copies)]
        tasks = [asyncio.create_task(self._exchange(request)) for request in requests]
        try:
            async with asyncio.timeout(self._timeout):
                first = await next(asyncio.as_completed(tasks))
                script.released.set()
                statuses = sorted(each.status_code for each in await asyncio.gather(*tasks))
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        return read_response(first) | {"statuses": [*statuses]}

    async def _exchange(self, request: httpx.Request) -> httpx.Response:
        response = await self._transport.handle_async_request(request)
        content = bytearray()
        try:
            async for part in response.aiter_raw():
                content += part
                if len(content) > _LONGEST_RESPONSE:
                    raise HornbookError(_FAILED, "The host's answer is over 16 MiB.")
        finally:
            await response.aclose()
        return httpx.Response(
            response.status_code, headers=response.headers, content=bytes(content)
        )


@contextmanager
def connect(url: str, model_port: int, timeout: float = 10) -> Iterator[Host]:
    """Serve the scripted model, and wait for the host. Raises `HornbookError` if either fails."""
    base_url = _base_url(url)
    with serve_model(model_port) as model, asyncio.Runner() as loop:
        host = Host(base_url, model, timeout, loop)
        loop.run(host.wait_until_up())
        yield host


def _base_url(url: str) -> str:
    """A gateway tells an app an address that ends in `/v1`, so that is taken too."""
    with suppress(httpx.InvalidURL):
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) <= 65_535:
            return url.rstrip("/").removesuffix("/v1")
    raise bad_request(f"`{url}` is not an address such as http://127.0.0.1:8080.")
