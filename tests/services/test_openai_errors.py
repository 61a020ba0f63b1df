import asyncio
import gzip
import itertools
import time
from email.utils import formatdate

import pytest

from hornbook.services.openai import OpenAIChat
from hornbook_kernel.chat.completion import DistressError
from tests.endpoint import Endpoint, Response, error, json_response
from tests.services.openai_calls import ask, failure


@pytest.fixture
def waits(monkeypatch):
    """The waits before retries, recorded in place of being slept."""
    asked, sleep = [], asyncio.sleep

    async def record(seconds):
        asked.append(seconds)
        await sleep(0)

    monkeypatch.setattr(asyncio, "sleep", record)
    return asked


@pytest.mark.parametrize(
    "answer",
    [
        error(400, "bad field"),
        json_response({"error": "bad field"}, 400),
        json_response([{"error": {"message": "bad field"}}], 400),
        json_response({"object": "error", "message": "bad field"}, 400),
        json_response({"detail": "bad field"}, 400),
        Response([b"bad\n field\n"], 400),
    ],
)
def test_every_shape_of_error_gives_its_reason(answer):
    with Endpoint(answer) as endpoint:
        refused = failure(endpoint.url)
    assert (refused.code, refused.status) == ("provider_error", 400)
    assert f"{endpoint.url}/chat/completions for the model `m`" in refused.message
    assert refused.message.endswith("HTTP 400: bad field.")


@pytest.mark.parametrize("body", [b"", b"\xff\xfe\x00", b'"Hi"', b"{}", b"[" * 100_000])
def test_a_success_that_is_no_completion_is_a_failure(body):
    with Endpoint(Response([body])) as endpoint:
        refused = failure(endpoint.url)
    assert (refused.code, refused.status) == ("provider_error", 502)
    assert len(refused.message) < 1000


@pytest.mark.parametrize(
    ("busy", "wait"),
    [
        (error(429, "Check your plan and billing", {"Retry-After": "2"}), 2),
        (error(429, details=[{"retryDelay": "9s"}]), 9),
        (error(429, "", {"Retry-After": "1"}, details=[{"retryDelay": "2.5s"}]), 2.5),
        (error(503, "", {"Retry-After": "Mon, 01 Jan 2001 00:00:00 GMT"}), 0),
    ],
)
def test_a_short_wait_is_kept_to(busy, wait, waits):
    with Endpoint(busy, "Hi") as endpoint:
        assert ask(endpoint.url).content == "Hi"
    assert waits == [wait]


def test_retries_back_off_and_end(waits):
    with Endpoint(otherwise=error(503, "busy", {"Retry-After": "soon"})) as endpoint:
        assert failure(OpenAIChat(endpoint.url, retries=3)).status == 503
    assert len(endpoint.requests) == 4
    assert 0.5 <= waits[0] < waits[1] < waits[2]


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (error(429, "", {"Retry-After": "7200"}), "7200 s"),
        (error(429, "", {"Retry-After": "30"}), "30 s"),  # past the deadline
        (error(429, "", {"Retry-After": formatdate(time.time() + 9000, usegmt=True)}), "too long"),
        (error(429, type="insufficient_quota"), "out of credit"),
        (error(429, code="insufficient_quota"), "out of credit"),
        (error(402), "out of credit"),
        (error(401), "OPENAI_API_KEY"),
        (error(500, "broken"), "broken"),
    ],
)
def test_what_waiting_cannot_mend_stops_at_once(answer, why):
    with Endpoint(answer, "Hi") as endpoint:
        refused = failure(endpoint.url)
    assert refused.status == answer.status
    assert why in refused.message


@pytest.mark.parametrize("stream", [False, True])
def test_a_filtered_prompt_is_handed_to_the_kernel_unretried(stream):
    found = {"content_filter_result": {"self_harm": {"filtered": True}}}
    filtered = error(400, "temperature not allowed", code="content_filter", innererror=found)
    with Endpoint(filtered, "Hi") as endpoint:
        assert isinstance(
            failure(endpoint.url, stream=stream, params={"temperature": 1}), DistressError
        )


@pytest.mark.parametrize(
    "slow", [Response(delay=30), Response(itertools.cycle([b" ", 0.01]))], ids=["silent", "trickle"]
)
def test_the_deadline_covers_the_whole_answer(slow):
    with Endpoint(slow) as endpoint:
        late = failure(endpoint.url, timeout_ms=300)
    assert (late.code, late.status) == ("provider_timeout", 504)
    assert late.__context__ is None


@pytest.mark.parametrize(
    ("status", "kind"),
    [(200, "application/json"), (200, "text/event-stream"), (400, "text/plain")],
)
def test_an_endless_body_or_line_stops_at_the_size_cap(status, kind):
    endless = Response(itertools.repeat(b"x" * 2**20), status, {"Content-Type": kind})
    with Endpoint(endless) as endpoint:
        assert "16 MiB" in failure(endpoint.url, stream=True).message
        assert endpoint.hung_up.wait(10)


def test_a_compressed_body_is_neither_asked_for_nor_unpacked():
    packed = Response([gzip.compress(b" " * 2**20)], headers={"Content-Encoding": "gzip"})
    with Endpoint(packed) as endpoint:
        assert "compressed" in failure(endpoint.url).message
    assert endpoint.requests[0].headers["Accept-Encoding"] == "identity"


def test_a_body_that_breaks_off_is_a_failure():
    with Endpoint(Response([b'{"choices"'], headers={"Content-Length": "99"})) as endpoint:
        assert "cut off" in failure(endpoint.url).message
