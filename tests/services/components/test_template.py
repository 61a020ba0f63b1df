import asyncio
import json
import shutil
import subprocess
import sys

import pytest

import hornbook
from tests.services.components.manifests import TEMPLATE

PAYLOAD = json.loads((TEMPLATE / "payload.json").read_text("utf-8"))
ANSWER = {
    "output": {"longest_sentence": 23},
    "flags": [{"label": "long_sentence", "reason": "23 words: Before you add the two …"}],
}


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(TEMPLATE, tmp_path / "mine")


def test_the_http_server_answers(copy):
    manifest = json.loads((copy / "http.json").read_text("utf-8"))
    command = [sys.executable, "http_server.py", "0"]
    with subprocess.Popen(command, cwd=copy, stdout=subprocess.PIPE, text=True) as server:
        try:
            manifest["runs"]["entry"] = server.stdout.readline().strip()

            assert hornbook.call_component(manifest, PAYLOAD) == ANSWER
            with pytest.raises(hornbook.RunError, match="status 400"):
                hornbook.call_component(manifest, {})
        finally:
            server.terminate()


def test_the_mcp_server_answers_even_if_the_method_prints(copy):
    with (copy / "method.py").open("a") as method:
        method.write("print('loaded')\n")

    assert hornbook.call_component(copy / "mcp.json", PAYLOAD) == ANSWER
    with pytest.raises(hornbook.RunError, match="`reply` must be text"):
        hornbook.call_component(copy / "mcp.json", {})


def test_the_mcp_server_suits_the_official_client(copy):
    from mcp import Client, StdioServerParameters

    async def call():
        server = StdioServerParameters(command=sys.executable, args=["mcp_server.py"], cwd=copy)
        async with Client(server) as client:
            [tool] = (await client.list_tools()).tools
            return await client.call_tool(tool.name, PAYLOAD)

    assert asyncio.run(call()).structured_content == ANSWER
