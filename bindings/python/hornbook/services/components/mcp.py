"""A component that is a stdio MCP server: one process, one tool call."""

import json
from pathlib import Path
from typing import Final

from hornbook.services.components.failure import failed
from hornbook.services.components.program import Program
from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.schema_check import quoted
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, cut, parse_json, truthy

_HELLO: Final[Map] = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "hornbook", "version": __version__},
}
_NO_SUCH_METHOD: Final[Map] = {"code": -32601, "message": "Method not found"}
_QUOTED_LENGTH: Final = 1000


async def call_tool(
    command: list[str], folder: Path | None, tool: str, arguments: Map, most_bytes: int
) -> Value:
    def converse(server: Program) -> Map:
        _request(server, 1, "initialize", _HELLO)
        _send(server, {"method": "notifications/initialized"})
        return _request(server, 2, "tools/call", {"name": tool, "arguments": arguments})

    result = await Program(command, folder, most_bytes).run(converse)
    parts = map(as_map, as_list(result.get("content")))
    text = next((as_text(part.get("text")) for part in parts if part.get("type") == "text"), "")
    if truthy(result.get("isError")):
        raise failed(f"Its tool gave an error: {cut(text, _QUOTED_LENGTH)}")
    if (structured := result.get("structuredContent")) is not None:
        return structured
    try:
        return parse_json(text)
    except HornbookError:
        raise failed("Its tool gave neither structured content nor JSON text.") from None


def _request(server: Program, number: int, method: str, params: Map) -> Map:
    _send(server, {"id": number, "method": method, "params": params})
    while True:
        message = _receive(server)
        if "method" in message:
            if "id" in message:
                _send(server, {"id": message["id"], "error": _NO_SUCH_METHOD})
        elif (error := message.get("error")) is not None:
            cause = cut(as_text(as_map(error).get("message")), _QUOTED_LENGTH)
            raise failed(f"It answered `{method}` with an error: {cause}")
        elif message.get("id") == number:
            return as_map(message.get("result"))


def _send(server: Program, message: Map) -> None:
    # All in ASCII, which also suits a server that reads its input in a local code page.
    server.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


def _receive(server: Program) -> Map:
    while not (line := server.read_line().strip()):
        pass
    try:
        return as_map(parse_json(line, ENVELOPE_NESTING))
    except HornbookError:
        raise failed(
            f"It printed {quoted(line.decode(errors='replace'))}, which is not JSON in UTF-8. "
            "A server must keep its standard output for the protocol."
        ) from None
