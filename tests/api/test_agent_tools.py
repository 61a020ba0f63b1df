"""An Agent step with a host's own search, on a real connection."""

import asyncio
import json

import pytest

import hornbook
from hornbook.services import OpenAIChat
from tests.endpoint import DONE, Endpoint, chunk, stream
from tests.graphs import graph, step

DESK = graph(
    step("desk", "agent", "reply", model="m", tools={"knowledge_bases": ["library"]}),
    step("reply", "output", text="{{desk.content}}"),
)


def fragment(id, query):
    """A tool call as some endpoints stream it: whole, with no index, and ending in `stop`."""
    function = {"name": "search_knowledge", "arguments": json.dumps({"query": query})}
    return {"choices": [{"delta": {"tool_calls": [{"id": id, "function": function}]}}]}


def search_that_ends_with(last):
    """Neither search can end until both have begun."""
    both_begun, other_ended = asyncio.Barrier(2), asyncio.Event()

    async def search(request):
        await both_begun.wait()
        if request.query == last:
            await other_ended.wait()
        other_ended.set()
        return [{"document_id": request.query, "title": request.query, "text": "Ask at the desk."}]

    return search


@pytest.mark.parametrize("last", ["hours", "fines"])
def test_searches_overlap_and_are_numbered_in_the_order_called(last):
    calls = stream(fragment("a", "hours"), fragment("b", "fines"), chunk(None, "stop"), DONE)
    with Endpoint(calls, '{"final": "It is 10p a day [2]."}') as endpoint:
        services = {
            "chat": OpenAIChat(base_url=endpoint.url, api_key="test"),
            "search_knowledge": search_that_ends_with(last),
        }
        events = list(hornbook.stream_agent(DESK, "Fines?", services=services, timeout_seconds=10))

    assert [e.tool for e in events if e.kind == "tool_started"] == ["search_knowledge"] * 2
    assert "".join(e.text for e in events if e.kind == "reply_piece") == "It is 10p a day [1]."
    assert [citation["title"] for citation in events[-1].citations] == ["fines"]
