"""The protocol itself: hand-written lines, and the command as a process."""

import asyncio
import io
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from hornbook._mcp import lines
from hornbook._mcp.server import create_server
from tests.endpoint import Response

MAIN = "from hornbook._cli import main; raise SystemExit(main(['mcp']))"
CHECK = {"reply": "12 ÷ 4 → ?", "guideline": "Hints only.", "model": "m"}


def line(method, id=None, **params):
    message = {"jsonrpc": "2.0", "method": method, "params": params}
    return json.dumps(message | ({} if id is None else {"id": id}), ensure_ascii=False)


def opening(version="2025-06-18"):
    client = {"name": "test", "version": "1"}
    start = line("initialize", "start", protocolVersion=version, capabilities={}, clientInfo=client)
    return [start, line("notifications/initialized")]


def calling(id, name, **arguments):
    return line("tools/call", id, name=name, arguments=arguments)


def converse(*sent):
    source, sink = io.BytesIO("\n".join(sent).encode(errors="backslashreplace")), io.BytesIO()
    asyncio.run(lines.serve_lines(create_server(), source, sink))
    return [json.loads(each) for each in sink.getvalue().splitlines()]


def by_id(answers):
    return {answer["id"]: answer for answer in answers}


@pytest.mark.parametrize("version", ["2024-11-05", "2025-03-26", "2025-06-18"])
def test_each_version_is_spoken_as_it_was_defined(version):
    answers = by_id(converse(*opening(version), "", calling(1, "list_components")))

    assert answers["start"]["result"]["protocolVersion"] == version
    assert ("structuredContent" in answers[1]["result"]) == (version == "2025-06-18")


def test_the_version_that_has_batches_gets_them():
    batch = f"[{line('ping', 1)}, {line('notifications/other')}, {line('ping', 2)}]"
    answers = converse(*opening("2025-03-26"), batch)
    assert [{"jsonrpc": "2.0", "id": id, "result": {}} for id in (1, 2)] in answers


@pytest.mark.parametrize(
    ("sent", "id", "code"),
    [
        ("{oops", None, -32700),
        pytest.param("[" * 100_000, None, -32700, id="deep"),
        (f"[{line('ping', 1)}]", None, -32600),
        ("7", None, -32600),
        ('{"jsonrpc": "2.0", "id": 1}', 1, -32600),
        ('{"jsonrpc": "1.0", "id": 1, "method": "ping"}', 1, -32600),
        ('{"jsonrpc": "2.0", "id": {}, "method": "ping"}', None, -32600),
        ('{"jsonrpc": "2.0", "id": 1, "method": "ping", "params": 3}', 1, -32602),
        (line("dance", 1), 1, -32601),
        (line("dance\ud800", 1), 1, -32601),
        (calling(1, "no_such_tool"), 1, -32602),
        (line("tools/call", 1, name="list_components", arguments=[]), 1, -32602),
        (line("resources/read", 1, uri="ui://viable-harness/none"), 1, -32002),
    ],
)
def test_a_bad_line_gets_its_error_and_the_server_goes_on(sent, id, code):
    answers = by_id(converse(*opening(), sent, line("ping", "after")))
    assert answers[id]["error"]["code"] == code
    assert answers["after"]["result"] == {}


def test_a_line_past_the_limit_is_refused_once(monkeypatch):
    monkeypatch.setattr(lines, "DOCUMENT_BYTES", 100)
    answers = converse("x" * 500, line("ping", 1))
    assert [answer.get("error", {}).get("code") for answer in answers] == [-32600, None]


@pytest.mark.parametrize("depth", [150, 600])
def test_deeply_nested_arguments_are_a_tool_error(depth):
    sent = calling(1, "validate_document", document={"a": "here"})
    answers = by_id(converse(*opening(), sent.replace('"here"', "[" * depth + "]" * depth)))
    assert answers[1]["result"]["content"][0]["text"].startswith("limit_exceeded")


def test_half_a_surrogate_pair_comes_back_as_a_replacement():
    sent = calling(1, "teaching_instructions", teaching={"goal": "Add \ud83d"})
    found = by_id(converse(*opening(), sent))[1]["result"]["structuredContent"]
    assert found["settings"]["goal"] == "Add \ufffd"


def test_a_probe_for_a_newer_version_does_not_stop_an_older_opening():
    answers = by_id(converse(line("server/discover", 0), *opening(), line("tools/list", 1)))
    assert "error" in answers[0]
    assert len(answers[1]["result"]["tools"]) == 13


def test_a_cancelled_call_is_not_waited_for_or_answered(endpoint):
    endpoint.otherwise = Response(delay=30)
    cancel = line("notifications/cancelled", requestId="1")
    assert by_id(converse(*opening(), calling(1, "check_reply", **CHECK), cancel)).keys() == {
        "start"
    }


def test_a_slow_call_holds_up_no_other_and_a_cancelled_one_hangs_up_on_its_model(endpoint):
    endpoint.replies.append(Response(delay=30))

    async def cancel():
        server = StdioServerParameters(
            command=sys.executable, args=["-c", MAIN], env=dict(os.environ)
        )
        async with Client(server) as client:
            slow = asyncio.create_task(client.call_tool("check_reply", CHECK))
            while not endpoint.requests and not slow.done():
                await asyncio.sleep(0.01)
            assert not (await client.call_tool("list_components")).is_error
            slow.cancel()
            return await asyncio.to_thread(endpoint.hung_up.wait, 10)

    assert asyncio.run(cancel())


def test_the_streams_hold_only_the_protocol_in_any_locale_and_open_calls_finish(endpoint):
    endpoint.replies.append("PASS")
    noisy = (
        "import os, hornbook\n"
        "check = hornbook.check_reply_async\n"
        "def loud(**options): print('printed'); os.write(1, b'written'); return check(**options)\n"
        "hornbook.check_reply_async = loud\n"
    )
    ended = subprocess.run(
        [sys.executable, "-c", noisy + MAIN],
        input="\r\n".join([*opening(), calling(1, "check_reply", **CHECK)]).encode(),
        env=os.environ | {"PYTHONIOENCODING": "cp1252", "LC_ALL": "C"},
        capture_output=True,
        timeout=60,
        check=True,
    )

    found = by_id(map(json.loads, ended.stdout.splitlines()))[1]["result"]["structuredContent"]
    assert (found["outcome"], found["reply"]) == ("passed", "12 ÷ 4 → ?")
    assert b"printed\nwritten" in ended.stderr
    assert b"12 " not in ended.stderr
