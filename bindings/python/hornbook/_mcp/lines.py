"""The SDK's server on two pipes, with one JSON message a line.

The SDK's own stdio transport drops the calls that are open when input ends, and gives no answer
to a batch or to a line that is not JSON. A client would wait for those for ever.
"""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import BinaryIO, Final

import anyio
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp import types
from mcp.server import Server
from mcp.shared.dispatcher import coerce_request_id
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

from hornbook_kernel.limits import DOCUMENT_BYTES, MIB
from hornbook_kernel.values import Map, Value

_VERSION_WITH_BATCHES: Final = "2025-03-26"


async def serve_lines(server: Server[object], source: BinaryIO, sink: BinaryIO) -> None:
    """Returns once the source has ended and every request has had its answer."""
    to_server, received = anyio.create_memory_object_stream[SessionMessage | Exception]()
    sent, from_server = anyio.create_memory_object_stream[SessionMessage]()
    client = _Client(to_server, sink)
    async with asyncio.TaskGroup() as serving:
        serving.create_task(server.run(received, sent, server.create_initialization_options()))
        serving.create_task(client.listen(from_server))
        async with to_server, asyncio.TaskGroup() as answering:
            async for line in _lines(source):
                answering.create_task(client.answer(line))


async def _lines(source: BinaryIO) -> AsyncIterator[bytes]:
    """Those that are not blank. One that is too long is cut just past the limit."""
    is_start = True
    while piece := await asyncio.to_thread(source.readline, DOCUMENT_BYTES + 1):
        if is_start and not piece.isspace():
            yield piece
        is_start = piece.endswith(b"\n")


class _Client:
    """The one client, and the requests that it is waiting on."""

    def __init__(self, to_server: ObjectSendStream[SessionMessage], sink: BinaryIO) -> None:
        self._to_server = to_server
        self._sink = sink
        self._writing = asyncio.Lock()
        self._waiting: dict[str | int, asyncio.Future[Map | None]] = {}
        self._may_batch = False

    async def answer(self, line: bytes) -> None:
        if answer := await self._answer_to_line(line):
            await self._write(answer)

    async def listen(self, from_server: ObjectReceiveStream[SessionMessage]) -> None:
        async with from_server:
            async for sent in from_server:
                message = sent.message.model_dump(by_alias=True, exclude_unset=True)
                if "method" in message:
                    await self._write(message)
                else:
                    self._settle(message["id"], message)

    async def _answer_to_line(self, line: bytes) -> Map | list[Map] | None:
        if len(line) > DOCUMENT_BYTES:
            return _error(types.INVALID_REQUEST, f"The line is over {DOCUMENT_BYTES // MIB} MiB.")
        try:
            data = json.loads(line.decode("utf-8-sig"))
        except (ValueError, RecursionError):
            return _error(
                types.PARSE_ERROR, "The line is not JSON in UTF-8, or is nested too deep."
            )
        if data and isinstance(data, list) and self._may_batch:
            return [answer for answer in await asyncio.gather(*map(self._ask, data)) if answer]
        return await self._ask(data)

    async def _ask(self, data: object) -> Map | None:
        """The answer to one message. Only a request that is not cancelled has one."""
        if not isinstance(data, dict):
            return _error(types.INVALID_REQUEST, "Send one JSON-RPC object on each line.")
        if "method" not in data and ("result" in data or "error" in data):
            return None
        if "method" in data and "id" not in data:
            return await self._notify(data)
        try:
            request = types.JSONRPCRequest.model_validate(data)
        except ValidationError as error:
            key = error.errors()[0]["loc"][0]
            code = types.INVALID_PARAMS if key == "params" else types.INVALID_REQUEST
            return _error(code, f"The request's `{key}` is missing or wrong.", data.get("id"))
        if (request_id := coerce_request_id(request.id)) in self._waiting:
            return _error(types.INVALID_REQUEST, "An open request already has this id.")
        if request.method == "initialize":
            self._may_batch = (request.params or {}).get("protocolVersion") == _VERSION_WITH_BATCHES
        answer = self._waiting[request_id] = asyncio.Future[Map | None]()
        await self._to_server.send(SessionMessage(request))
        return await answer

    async def _notify(self, data: Map) -> Map | None:
        try:
            notification = types.JSONRPCNotification.model_validate(data)
        except ValidationError:
            return _error(types.INVALID_REQUEST, "This is not a JSON-RPC 2.0 notification.")
        await self._to_server.send(SessionMessage(notification))
        if notification.method == "notifications/cancelled":
            self._settle((notification.params or {}).get("requestId"), None)
        return None

    def _settle(self, request_id: object, answer: Map | None) -> None:
        if not isinstance(request_id, str | int):
            return
        if waiting := self._waiting.pop(coerce_request_id(request_id), None):
            waiting.set_result(answer)

    async def _write(self, message: Map | list[Map]) -> None:
        async with self._writing:
            await asyncio.to_thread(self._send, json.dumps(message).encode() + b"\n")

    def _send(self, line: bytes) -> None:
        self._sink.write(line)
        self._sink.flush()


def _error(code: int, message: str, request_id: Value = None) -> Map:
    known = request_id if type(request_id) in (str, int) else None
    return {"jsonrpc": "2.0", "id": known, "error": {"code": code, "message": message}}
