"""Requests that are open together are really served together."""

import asyncio
import threading

import hornbook
from tests.graphs import graph, step

FORK = graph(
    step("fork", "parallel", branches={"a": "a", "b": "b", "join": "reply"}, paths=["a", "b"]),
    step("a", "llm", "reply", model="m"),
    step("b", "llm", "reply", model="m"),
    step("reply", "output", text="{{a.content}}{{b.content}}"),
)


def test_async_services_overlap_and_the_later_may_answer_first():
    second_answered = asyncio.Event()

    async def chat(request):
        if request.step == "a":
            await second_answered.wait()
        second_answered.set()
        return request.step

    result = hornbook.run_agent(FORK, services={"chat": chat}, timeout_seconds=20)

    assert [record["nodeId"] for record in result.steps] == ["a", "b", "fork", "reply"]
    assert result.text == "ab"


def test_sync_services_overlap_when_asked():
    both = threading.Barrier(2, timeout=20)

    def chat(request):
        both.wait()
        return request.step

    assert hornbook.run_agent(FORK, services={"chat": chat}, overlap=True).text == "ab"


def test_cancelling_a_run_cancels_every_open_request():
    cancelled = []

    async def main():
        both = asyncio.Barrier(3)

        async def chat(request):
            try:
                await both.wait()
                await asyncio.Event().wait()
            finally:
                cancelled.append(request.step)

        run = asyncio.create_task(hornbook.run_agent_async(FORK, services={"chat": chat}))
        await both.wait()
        run.cancel()
        await asyncio.gather(run, return_exceptions=True)
        return sorted(cancelled)

    assert asyncio.run(main()) == ["a", "b"]
