import asyncio
import json

import pytest

from hornbook.services.openai import OpenAIChat
from tests.endpoint import DONE, Endpoint, Response, chunk, completion, stream
from tests.services.openai_calls import ask, failure, request


def line(frame):
    return b"data:" + json.dumps(frame, ensure_ascii=False).encode()


def test_a_stream_gives_its_text_and_usage():
    with Endpoint("Try 7 × 4.") as endpoint:
        answer = ask(endpoint.url, stream=True)
    assert (answer.content, answer.usage.total) == ("Try 7 × 4.", 15)


@pytest.mark.parametrize(
    "answer",
    [
        stream(
            b": waiting\n\n",
            {"id": "", "choices": []},
            b"data: not json\n\n",
            b'data: "text"\n\n',
            chunk("Hé", "stop"),
            {"choices": [{"finish_reason": None}]},
        ),
        stream(chunk("Hé"), DONE),
        stream(chunk("Hé"), DONE, 30),
        stream(line(chunk("Hé", "stop"))),
        stream(b"\xef\xbb\xbf" + line(chunk("Hé")) + b"\r\n\r\n", DONE),
        stream(line(chunk("H")) + b"\n" + line(chunk("é")) + b"\n", DONE),
        stream(
            b'data: {"choices":\ndata: [{"delta": {"content": "H\xc3', 0.01, b'\xa9"}}]}\n\n', DONE
        ),
        stream(chunk("Hé"), b"\n", b"data: [DONE]"),
        completion("Hé"),
    ],
    ids=[
        "frames without text",
        "done without a finish reason",
        "left open after done",
        "last event unended",
        "byte order mark and CRLF",
        "no blank lines",
        "event and character split",
        "done unended",
        "whole answer",
    ],
)
def test_streams_as_servers_really_send_them(answer):
    with Endpoint(answer) as endpoint:
        read = ask(endpoint.url, stream=True)
    assert (read.content, read.finish_reason) == ("Hé", "stop")


def test_done_does_not_replace_a_finish_reason():
    with Endpoint(stream(chunk("First", "length"), DONE)) as endpoint:
        assert ask(endpoint.url, stream=True).finish_reason == "length"


@pytest.mark.parametrize(
    ("parts", "why"),
    [
        ([], "cut off"),
        ([chunk("First, div"), b'data: {"choi'], "cut off"),
        ([chunk("First, div"), {"error": {"message": "dropped"}}, DONE], "dropped"),
        ([chunk("First, div"), b'event: error\ndata: {"message": "dropped"}\n\n', DONE], "dropped"),
    ],
)
def test_a_stream_that_fails_is_no_reply_and_is_not_retried(parts, why):
    with Endpoint(stream(*parts), "Hi") as endpoint:
        refused = failure(endpoint.url, stream=True)
    assert (refused.code, refused.status) == ("provider_error", 502)
    assert why in refused.message


def test_a_broken_connection_matters_only_before_the_finish():
    early, late = stream(chunk("Hi")), stream(chunk("Hi", "stop"))
    early.headers["Content-Length"] = late.headers["Content-Length"] = "999"
    with Endpoint(early, late) as endpoint:
        assert "cut off" in failure(endpoint.url, stream=True).message
        assert ask(endpoint.url, stream=True).content == "Hi"


def test_a_stream_that_trickles_ends_at_the_deadline():
    with Endpoint(stream(*[chunk("a"), 0.02] * 1000)) as endpoint:
        assert failure(endpoint.url, stream=True, timeout_ms=300).code == "provider_timeout"


@pytest.mark.parametrize("chunks_read", [0, 1])
def test_closing_a_stream_closes_its_connection(chunks_read):
    async def close_early(endpoint):
        chunks = await OpenAIChat(endpoint.url)(request(stream=True))
        for _ in range(chunks_read):
            assert await anext(chunks) == chunk("Hi")
        await chunks.aclose()
        return await asyncio.to_thread(endpoint.hung_up.wait, 10)

    with Endpoint(stream(chunk("Hi"), 30)) as endpoint:
        assert asyncio.run(close_early(endpoint))


@pytest.mark.parametrize("slow", [Response(delay=30), Response([b"{", 30]), stream(30)])
def test_cancelling_a_call_closes_its_connection(slow):
    async def read(endpoint):
        await anext(await OpenAIChat(endpoint.url)(request(stream=True)))

    async def cancel(endpoint):
        task = asyncio.create_task(read(endpoint))
        while not endpoint.requests:
            await asyncio.sleep(0.02)
        task.cancel()
        await asyncio.wait([task])
        return await asyncio.to_thread(endpoint.hung_up.wait, 10), task.cancelled()

    with Endpoint(slow) as endpoint:
        assert asyncio.run(cancel(endpoint)) == (True, True)
