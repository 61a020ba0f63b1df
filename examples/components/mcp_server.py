"""The component as a stdio MCP server. Hornbook starts it for each call."""

import json
import sys
from typing import Any

TOOL = {
    "name": "sentence_length",
    "description": "Flags the long sentences in a reply.",
    "inputSchema": {"type": "object", "properties": {"reply": {"type": "string"}}},
}
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {"tools": {}},
    "serverInfo": {"name": "sentence-length", "version": "1.0.0"},
}


def respond(request: dict[str, Any]) -> dict[str, Any]:
    match request:
        case {"method": "initialize"}:
            return {"result": HELLO}
        case {"method": "ping"}:
            return {"result": {}}
        case {"method": "tools/list"}:
            return {"result": {"tools": [TOOL]}}
        case {"method": "tools/call", "params": params} if params["name"] == TOOL["name"]:
            return {"result": call_tool(params.get("arguments", {}))}
        case {"method": "tools/call"}:
            return {"error": {"code": -32602, "message": "Unknown tool"}}
        case _:
            return {"error": {"code": -32601, "message": "Method not found"}}


def call_tool(arguments: dict[str, Any]) -> dict[str, Any]:
    # Imported only now, so that whatever it prints as it loads goes to standard error.
    from method import answer

    try:
        result = answer(arguments)
    except ValueError as error:
        return {"isError": True, "content": [{"type": "text", "text": str(error)}]}
    return {"structuredContent": result, "content": [{"type": "text", "text": json.dumps(result)}]}


if __name__ == "__main__":
    # Bytes, so that the locale has no say; and a stray `print` must not reach the protocol.
    protocol, sys.stdout = sys.stdout.buffer, sys.stderr
    for line in sys.stdin.buffer:
        request = json.loads(line)
        if "id" in request:
            response = {"jsonrpc": "2.0", "id": request["id"], **respond(request)}
            protocol.write(json.dumps(response).encode() + b"\n")
            protocol.flush()
