import pytest

import hornbook
from hornbook.services import OpenAIChat
from hornbook.services.openai import thinking
from tests.endpoint import Endpoint, chunk, stream

THINKING = "It is 5/6.</think>Try thirds."
GRAPH = {
    "entry": "t",
    "nodes": [
        {"id": "t", "type": "llm", "config": {"model": "m"}, "next": "reply"},
        {"id": "reply", "type": "output", "config": {"text": "{{t.content}}"}},
    ],
}


@pytest.fixture(autouse=True)
def new_process(monkeypatch):
    monkeypatch.setattr(thinking, "_seen", set())


def pieces(endpoint):
    """What a new conversation is shown, through a new service."""
    events = hornbook.stream_agent(GRAPH, "Help", services={"chat": OpenAIChat(endpoint.url)})
    return [event.text for event in events if isinstance(event, hornbook.ReplyPiece)]


def test_thinking_seen_in_a_stream_is_not_streamed_in_another_conversation():
    first = stream(chunk("It is 5/6.</th"), chunk("ink>Try thirds.", "stop"))
    with Endpoint(first, THINKING) as endpoint:
        pieces(endpoint)
        assert pieces(endpoint) == ["Try thirds."]
    assert [body["stream"] for body in endpoint.bodies] == [True, False]


def test_a_whole_answer_teaches_it_too_but_only_of_its_own_endpoint():
    with Endpoint(THINKING, THINKING) as endpoint, Endpoint("Hi") as other:
        hornbook.run_agent(GRAPH, "Help", services={"chat": OpenAIChat(endpoint.url)})
        assert pieces(endpoint) == ["Try thirds."]
        pieces(other)
    assert (endpoint.bodies[1]["stream"], other.bodies[0]["stream"]) == (False, True)


def test_a_model_that_opens_its_own_thinking_goes_on_streaming():
    with Endpoint(f"<think>{THINKING}", "Hi") as endpoint:
        pieces(endpoint)
        pieces(endpoint)
    assert [body["stream"] for body in endpoint.bodies] == [True, True]
