import asyncio
import os
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

import hornbook
from tests.services.components.manifests import program

GREETING = """
import json, os, sys
def read(): return json.loads(sys.stdin.readline())
def send(**message): print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)
def answer(output): send(id=2, result={"structuredContent": {"output": output}})
hello = read()
send(id=1, result={})
ready, call = read(), read()
"""


def scripted(code, *arguments):
    """A server that shakes hands, reads the call, and then runs this code."""
    return program("-S", "-c", GREETING + code, *arguments)


def output(manifest, reply="x", **options):
    return hornbook.call_component(manifest, {"reply": reply}, **options)["output"]


def test_a_server_is_greeted_and_then_called():
    hello, ready, call = output(scripted("answer([hello, ready, call])"), "12 ÷ 4 → ?")

    assert (hello["method"], hello["params"]["protocolVersion"]) == ("initialize", "2025-06-18")
    assert ready == {"jsonrpc": "2.0", "method": "notifications/initialized"}
    assert call["method"] == "tools/call"
    assert call["params"] == {"name": "tool", "arguments": {"reply": "12 ÷ 4 → ?"}}


def test_a_server_gets_its_folder_and_path_but_no_keys_and_no_shell(monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    server = scripted("answer([dict(os.environ), os.getcwd(), sys.argv[1]])", "$PATH; *")

    environment, folder, argument = output(server, folder=tmp_path)

    # Python sets LC_CTYPE itself, and macOS a name that starts with an underscore.
    assert {name for name in environment if not name.startswith(("LC_", "_"))} == {"PATH"}
    assert environment["PATH"] == os.environ["PATH"]
    assert tmp_path.samefile(folder)
    assert argument == "$PATH; *"


def test_the_first_text_is_read_when_there_is_no_structured_content():
    parts = [{"type": "image"}, {"type": "text", "text": '{"output": 7}'}, {"type": "text"}]

    assert output(scripted(f"send(id=2, result={{'content': {parts}}})")) == 7


def test_a_servers_requests_are_declined_and_its_chatter_is_ignored():
    code = """
print(); send(method="notifications/message"); sys.stderr.write("log " * 500_000)
send(id=2, method="sampling/createMessage")
answer(read())
"""
    declined = output(scripted(code))

    assert (declined["id"], declined["error"]["code"]) == (2, -32601)


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        (program(command="./no-such-program"), "could not be started"),
        (program("\0"), "could not be started"),
        (program("-c", "raise SystemExit(3)"), "status 3"),
        (scripted("sys.exit('x' * 5000 + 'Out of chalk')"), "status 1 .*: x{987}Out of chalk$"),
        (scripted("print('loaded'); answer(1)"), "printed `loaded`"),
        (scripted("send(id=2, error={'message': 'No such tool'})"), "No such tool"),
        (scripted("send(id=2, result={'isError': True, 'structuredContent': {}})"), "an error"),
        (scripted("send(id=2, result={})"), "neither structured content nor JSON"),
        (scripted("while True: sys.stdout.write('x' * 65536)"), "1,048,576 bytes"),
        (scripted("while True: send(method='m' * 9999)"), "1,048,576 bytes"),
    ],
)
def test_a_broken_server_fails_with_its_cause(manifest, cause, tmp_path):
    with pytest.raises(hornbook.RunError, match=cause) as raised:
        output(manifest, folder=tmp_path)

    assert raised.value.code == "component_failed"


def test_a_server_that_never_reads_a_large_payload_times_out():
    deaf = program("-c", "import time; print('{\"id\": 1}', flush=True); time.sleep(60)")

    with pytest.raises(hornbook.RunError) as raised:
        output(deaf, "x" * 2_000_000, timeout_seconds=1)

    assert raised.value.code == "component_timeout"


class Family:
    """A server and its child, both deaf to SIGTERM, that hold a connection open while they live."""

    def __init__(self, listener):
        self._listener = listener
        listener.settimeout(30)

    def manifest(self, then=""):
        return scripted(f"""
import signal, socket, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
held = socket.create_connection({self._listener.getsockname()})
if os.fork():
    held.send(b"!")
    {then}
time.sleep(60)
""")

    def wait_for_birth(self):
        self._connection, _ = self._listener.accept()
        self._connection.settimeout(10)
        assert self._connection.recv(1) == b"!"

    def is_gone(self):
        with self._connection:
            return self._connection.recv(1) == b""


@pytest.fixture
def family():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield Family(listener)


def test_an_answer_ends_the_server_and_its_child(family):
    assert output(family.manifest("answer(1)")) == 1

    family.wait_for_birth()
    assert family.is_gone()


def test_a_timeout_ends_the_server_and_its_child(family):
    with pytest.raises(hornbook.RunError) as raised:
        output(family.manifest(), timeout_seconds=2)

    assert raised.value.code == "component_timeout"
    family.wait_for_birth()
    assert family.is_gone()


@pytest.mark.parametrize("times", [1, 3])
def test_cancelling_ends_the_server_and_its_child(family, times):
    async def cancel():
        call = asyncio.create_task(hornbook.call_component_async(family.manifest(), {}))
        await asyncio.to_thread(family.wait_for_birth)
        for _ in range(times):
            call.cancel()
            await asyncio.sleep(0.01)
        with pytest.raises(asyncio.CancelledError):
            await call

    asyncio.run(cancel())

    assert family.is_gone()


def test_a_loop_on_another_thread_can_call_a_server_both_ways():
    async def both():
        server = scripted("answer(1)")
        return output(server), (await hornbook.call_component_async(server, {}))["output"]

    with ThreadPoolExecutor() as pool:
        assert pool.submit(asyncio.run, both()).result() == (1, 1)


SDK_SERVER = """
from typing import Any
from mcp.server import MCPServer

server = MCPServer("shout")

@server.tool()
def tool(reply: str) -> dict[str, Any]:
    return {"output": reply.upper(), "flags": [{"label": "loud"}]}

server.run()
"""


def test_a_server_on_the_official_sdk_answers():
    answer = hornbook.call_component(program("-c", SDK_SERVER), {"reply": "é ÷ 4"})

    assert answer == {"output": "É ÷ 4", "flags": [{"label": "loud", "reason": ""}]}
