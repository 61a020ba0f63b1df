"""The measure as a stdio MCP server. It is started in the folder that holds its parameters."""

import json
import sys
from pathlib import Path

from hornbook.resources.bkt import PARAMETERS, TOOL
from hornbook.resources.bkt.tracing import measures
from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.values import Map, as_map, parse_json


def _answer(method: object, params: Map) -> Map:
    if method == "initialize":
        about: Map = {"name": TOOL, "version": __version__}
        offered: Map = {"capabilities": {"tools": {}}, "serverInfo": about}
        return {"result": {"protocolVersion": "2025-06-18", **offered}}
    if method == "tools/list":
        return {"result": {"tools": [{"name": TOOL, "inputSchema": {"type": "object"}}]}}
    if method != "tools/call" or params.get("name") != TOOL:
        return {"error": {"code": -32601, "message": f"The only tool is {TOOL}."}}
    try:
        record = as_map(params.get("arguments")).get("learning_events")
        text, failed = json.dumps(measures(record, Path(PARAMETERS))), False
    except HornbookError as error:
        text, failed = error.message, True
    return {"result": {"content": [{"type": "text", "text": text}], "isError": failed}}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        if "id" in (request := as_map(parse_json(line, ENVELOPE_NESTING))):
            answer = _answer(request.get("method"), as_map(request.get("params")))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
