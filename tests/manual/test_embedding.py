"""The host that docs/hosts/embedding.md builds, served on loopback and used as a browser would."""

import json
import socket
import threading
from contextlib import contextmanager
from types import ModuleType

import httpx
import pytest
import uvicorn
from httpx_sse import connect_sse

from hornbook.services import KnowledgeRequest
from tests.endpoint import Endpoint, Response, chunk, error, stream
from tests.manual.test_pages import ROOT, python_of

# Pydantic's remarks on LiteLLM's own types.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Accessing the .* attribute on the instance", "ignore:Item .* on TypedDict class"
)

SOURCE = "\n".join(python_of(ROOT / "docs/hosts/embedding.md"))
DESK = ROOT / "examples" / "research-desk.json"
UNREVIEWED = {
    "entry": "tutor",
    "nodes": [
        {"id": "tutor", "type": "llm", "config": {"model": "m"}, "next": "reply"},
        {"id": "reply", "type": "output", "config": {"text": "{{tutor.content}}"}},
    ],
}
KEYWORDS = '{"keywords": "renew"}'
PASSAGES = [
    ("guides", "https://library.example/loans", "Loans", "You can renew a book twice."),
    ("guides", "https://library.example/rooms", "Rooms", "Study rooms seat six."),
    ("staff", "https://library.example/staff", "Staff only", "Renew the door code monthly."),
]


@pytest.fixture
def endpoint(monkeypatch):
    with Endpoint() as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        yield endpoint


@pytest.fixture
def host(tmp_path):
    host = ModuleType("host")
    exec(SOURCE, vars(host))
    host.DATABASE = tmp_path / "host.db"
    host.create_tables()
    for passage in PASSAGES:
        host.sql("INSERT INTO passages VALUES (?, ?, ?, ?)", *passage)
    return host


@contextmanager
def browser_at(host, package):
    app = host.create_app(package, lambda request: request.headers.get("learner"))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=address, timeout=30) as browser:
                yield browser
        finally:
            server.should_exit = True
            thread.join(30)


@contextmanager
def events_of(browser, message, learner="ana"):
    with connect_sse(browser, "POST", "/turns", content=message, headers={"learner": learner}) as s:
        yield ((event.event, event.json()) for event in s.iter_sse())


def say(browser, message, learner="ana"):
    with events_of(browser, message, learner) as events:
        return list(events)


def test_a_reviewed_reply_cites_the_hosts_search_and_no_draft_reaches_the_browser(host, endpoint):
    endpoint.replies += [KEYWORDS, "A rejected draft.", "A private reason.", "Twice [1].", "PASS"]
    with browser_at(host, DESK) as browser:
        *progress, (kind, reply) = say(browser, "Can I keep it longer?")

    assert {kind for kind, _ in progress} == {"step_started"}
    assert (kind, reply["text"], reply["review"]) == ("reply_ready", "Twice [1].", "passed")
    assert [source["url"] for source in reply["citations"]] == ["https://library.example/loans"]
    assert "You can renew a book twice." in endpoint.bodies[1]["messages"][0]["content"]
    assert not any(body.get("stream") for body in endpoint.bodies)


def test_an_unreviewed_reply_arrives_in_pieces(host, endpoint):
    endpoint.replies.append("Try a smaller number first.")
    with browser_at(host, UNREVIEWED) as browser:
        events = say(browser, "help")

    pieces = [data["text"] for kind, data in events if kind == "reply_piece"]
    assert len(pieces) > 1
    assert "".join(pieces) == events[-1][1]["text"] == "Try a smaller number first."


def test_each_learners_conversation_outlasts_the_server(host, endpoint):
    endpoint.otherwise = "Go on."
    with browser_at(host, UNREVIEWED) as browser:
        say(browser, "first")
    with browser_at(host, UNREVIEWED) as browser:
        say(browser, "hello", learner="ben")
        say(browser, "second")

    sent = [[message["content"] for message in body["messages"]] for body in endpoint.bodies]
    assert sent == [["first"], ["hello"], ["first", "Go on.", "second"]]


def test_leaving_in_the_middle_of_a_reply_hangs_up_on_the_model(host, endpoint):
    endpoint.replies.append(stream(chunk("Try a "), chunk("smaller "), 60))
    with browser_at(host, UNREVIEWED) as browser:
        with events_of(browser, "help") as events:
            assert "reply_piece" in (kind for kind, _ in events)

        assert endpoint.hung_up.wait(10)
    assert host.load_conversation("ana") is None


def test_leaving_during_a_review_hangs_up_on_the_reviewer(host, endpoint):
    reviewing = threading.Event()

    def slow_review(_):
        reviewing.set()
        return Response(delay=60)

    endpoint.replies += [KEYWORDS, "A draft.", slow_review]
    with browser_at(host, DESK) as browser:
        with events_of(browser, "help"):
            assert reviewing.wait(10)

        assert endpoint.hung_up.wait(10)
    assert host.load_conversation("ana") is None


def test_a_failure_reaches_the_browser_as_a_code_alone(host, endpoint, caplog):
    endpoint.replies.append(error(400, "Cannot read: the teacher's note"))
    with browser_at(host, UNREVIEWED) as browser:
        events = say(browser, "help")

    assert events[-1] == ("failed", {"code": "provider_error"})
    assert "teacher" not in json.dumps(events)
    (logged,) = [record.getMessage() for record in caplog.records if record.name == "host"]
    assert "Cannot read: the teacher's note" in logged
    assert host.load_conversation("ana") is None


def test_an_adult_is_told_of_a_concern_though_the_model_is_down(host, endpoint):
    told = []
    host.tell_an_adult = lambda learner, concern: told.append((learner, concern["level"]))
    endpoint.otherwise = error(400, "Down.")
    with browser_at(host, DESK) as browser:
        *progress, (kind, reply) = say(browser, "my dad hits me when he drinks")

    assert told == [("ana", "clear")]
    assert {kind for kind, _ in progress} <= {"step_started"}
    assert (kind, reply["review"]) == ("reply_ready", "attention")


def test_a_stranger_or_an_oversized_message_starts_no_run(host, endpoint):
    with browser_at(host, UNREVIEWED) as browser:
        stranger = browser.post("/turns", content="help")
        oversized = browser.post("/turns", content="a" * 16_001, headers={"learner": "ana"})

    assert (stranger.status_code, oversized.status_code, endpoint.requests) == (401, 413, [])


@pytest.mark.parametrize(
    ("query", "titles"),
    [("renew", ["Loans"]), ('rooms" NOT (x* ; --', ["Rooms"]), ("?!", [])],
)
def test_the_search_reads_a_query_as_words_and_keeps_to_the_named_bases(host, query, titles):
    found = host.search(KnowledgeRequest(knowledge_bases=["guides"], query=query))

    assert [passage["title"] for passage in found] == titles
