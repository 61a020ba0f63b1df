"""Manifests, and a graph that holds one, for the component tests."""

import json
import sys
from pathlib import Path

from tests.graphs import graph, step

TEMPLATE = Path(__file__).parents[3] / "examples" / "components"
BASE = json.loads((TEMPLATE / "mcp.json").read_text("utf-8"))
ID = BASE["id"]


def at(url, host="127.0.0.1", **changes):
    return BASE | {"runs": {"kind": "http", "entry": url}, "sends_to": [host]} | changes


def program(*arguments, command=sys.executable):
    server = {"command": command, "args": [str(argument) for argument in arguments]}
    return BASE | {"runs": {"kind": "mcp", "entry": "tool", "server": server}}


def agent(manifest, **config):
    inputs = {"reply": "{{input}}"}
    return graph(
        step("c", "component", "reply", manifest=manifest, inputs=inputs, **config),
        step("reply", "output", text="{{c.output}}"),
    )
