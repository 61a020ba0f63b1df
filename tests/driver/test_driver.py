"""Where services run, and how the driver holds them to a deadline, a size and a cancellation."""

import asyncio
import contextvars
import itertools
import threading
import time

import pytest

import hornbook
from hornbook import ReplyPiece, RunError
from tests.graphs import TUTOR


def run(chat, **options):
    return hornbook.run_agent(TUTOR, services={"chat": chat}, **options)


def run_async(chat, **options):
    return asyncio.run(hornbook.run_agent_async(TUTOR, services={"chat": chat}, **options))


def run_in_notebook(chat, **options):
    async def cell():
        return run(chat, **options)

    return asyncio.run(cell())


def run_overlapping(chat, **options):
    return run(chat, overlap=True, **options)


every_way = pytest.mark.parametrize("way", [run, run_async, run_in_notebook, run_overlapping])


async def awaited(request):
    await asyncio.sleep(0)
    return "Hi there"


async def async_pieces(request):
    yield "Hi "
    yield "there"


class Dumped:
    def model_dump(self):
        return {"choices": [{"message": {"content": "Hi there"}, "finish_reason": "stop"}]}


@every_way
@pytest.mark.parametrize(
    "chat",
    [
        lambda _: "Hi there",
        lambda _: iter(["Hi ", "there"]),
        lambda _: Dumped(),
        lambda request: awaited(request),
        awaited,
        async_pieces,
    ],
)
def test_any_shape_of_service_serves_any_kind_of_call(way, chat):
    assert way(chat).text == "Hi there"


def thread_name(request):
    yield threading.current_thread().name


@pytest.mark.parametrize(
    ("way", "on_callers_thread"),
    [(run, True), (run_in_notebook, True), (run_overlapping, False), (run_async, False)],
)
def test_a_sync_service_leaves_the_callers_thread_only_when_it_must(way, on_callers_thread):
    assert (way(thread_name).text == threading.current_thread().name) is on_callers_thread


def test_an_async_service_runs_on_a_sync_callers_thread():
    async def chat(request):
        return threading.current_thread().name

    assert run(chat).text == threading.current_thread().name


def test_a_sync_service_may_run_a_loop_of_its_own():
    assert run(lambda request: asyncio.run(awaited(request))).text == "Hi there"


@every_way
def test_services_see_the_callers_context_variables(way):
    tenant = contextvars.ContextVar("tenant")
    tenant.set("school")

    async def chat(request):
        return tenant.get()

    assert way(lambda _: tenant.get()).text == way(chat).text == "school"


async def hangs(request):
    await asyncio.Event().wait()


def trickles(request):
    while True:
        time.sleep(0.05)
        yield "."


@pytest.mark.parametrize(
    ("way", "chat"),
    [(run, hangs), (run, trickles), (run_async, lambda _: threading.Event().wait(30))],
)
def test_a_service_that_never_finishes_ends_at_the_deadline(way, chat):
    with pytest.raises(RunError) as raised:
        way(chat, timeout_seconds=1)

    assert raised.value.code == "provider_timeout"


@pytest.mark.parametrize("chat", [lambda _: "x" * 2**24, lambda _: itertools.repeat("x" * 2**20)])
def test_an_answer_past_the_size_cap_fails(chat):
    with pytest.raises(RunError, match=r"16 MiB|16,777,216"):
        run(chat)


@every_way
@pytest.mark.parametrize("chat", [lambda _: object(), lambda _: None, lambda _: next(iter([]))])
def test_a_service_that_gives_no_answer_fails_with_a_code(way, chat):
    with pytest.raises(RunError) as raised:
        way(chat)

    assert raised.value.code == "provider_error"


def endless(closed):
    def sync(request):
        try:
            yield from itertools.repeat("more ")
        finally:
            closed.set()

    async def later(request):
        try:
            yield "more "
            await asyncio.Event().wait()
        finally:
            closed.set()

    return {"sync": sync, "async": later}


@pytest.mark.parametrize("kind", ["sync", "async"])
def test_closing_a_stream_cancels_its_open_request(kind):
    closed = threading.Event()

    with hornbook.stream_agent(TUTOR, services={"chat": endless(closed)[kind]}) as stream:
        next(event for event in stream if isinstance(event, ReplyPiece))

    assert closed.is_set()
    with pytest.raises(RunError, match="cancelled"):
        _ = stream.result


@pytest.mark.parametrize("kind", ["sync", "async"])
def test_closing_an_async_stream_cancels_its_open_request(kind):
    closed = threading.Event()

    async def leave_early():
        services = {"chat": endless(closed)[kind]}
        async with hornbook.stream_agent_async(TUTOR, services=services) as stream:
            async for event in stream:
                if isinstance(event, ReplyPiece):
                    break
        return await asyncio.to_thread(closed.wait, 10)

    assert asyncio.run(leave_early())


def test_cancelling_the_awaiting_task_cancels_the_request():
    closed = threading.Event()
    call = hornbook.run_agent_async(TUTOR, services={"chat": endless(closed)["async"]})

    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(call, 0.2))

    assert closed.is_set()


def test_another_task_may_close_a_stream_that_is_being_read():
    closed = threading.Event()

    async def disconnect():
        stream = hornbook.stream_agent_async(TUTOR, services={"chat": endless(closed)["async"]})
        await anext(stream), await anext(stream)
        reader = asyncio.ensure_future(anext(stream, "ended"))
        await asyncio.sleep(0)
        await stream.aclose()
        return await reader, closed.is_set()

    assert asyncio.run(disconnect()) == ("ended", True)


def test_a_services_own_timeout_is_its_failure():
    def chat(request):
        raise TimeoutError("no free connection")

    with pytest.raises(RunError, match="no free connection"):
        run(chat)


def test_an_exit_on_a_services_thread_reaches_the_caller():
    def chat(request):
        raise SystemExit

    with pytest.raises(SystemExit):
        run_overlapping(chat)
