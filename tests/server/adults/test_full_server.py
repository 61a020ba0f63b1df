"""A full server: who waits, who does not, and what `/metrics` says of it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.metrics import metrics_of
from tests.notices import break_store, eventually
from tests.server.adults.conftest import CARING, DISCLOSURE, down
from tests.server.conftest import frames, refusal
from tests.server.learner.course import KEYED

pytestmark = pytest.mark.filterwarnings("ignore:.*no reviewer")


@pytest.fixture
def full(school):
    """Start a server whose one place is held until `let_go` is called."""
    with ExitStack() as running:

        def start(**settings):
            release = threading.Event()
            server = school(chat=lambda _: release.wait(60) and "Hi.", max_runs=1, **settings)
            threads = running.enter_context(ThreadPoolExecutor())
            running.callback(release.set)
            threads.submit(server.run, input="first")
            eventually(lambda: server.asked)

            def queue(function, *args, **body):
                sent = threads.submit(function, *args, **body)
                eventually(lambda: metrics_of(server, KEYED)["waiting"] == 1)
                return sent

            server.queue, server.let_go = queue, release.set
            return server

        yield start


def test_a_page_is_told_that_it_waits_and_is_then_answered(full):
    server = full()
    sent = server.queue(server.learner().post, "talk/messages", message="hello", stream=True)
    server.let_go()

    events = frames(sent.result())
    assert [data["waiting"] for name, data in events if name == "run.waiting"] == [True, False]
    assert events[-1][1]["reply"]["text"] == "Hi."


def test_an_apps_stream_begins_when_it_has_a_place(full):
    server = full()
    sent = server.queue(server.run, input="hello", stream=True)
    server.let_go()

    names = [name for name, _ in frames(sent.result())]
    assert (names[0], names[-1], "run.waiting" in names) == ("run.started", "run.completed", False)


def test_a_wait_that_runs_out_is_a_429_that_leaves_no_failed_turn(full):
    server = full(max_wait=1)

    assert refusal(server.run(input="hello", stream=True)) == (429, "rate_limit_exceeded")
    name, data = frames(server.learner().post("talk/messages", message="hello", stream=True))[-1]
    assert (name, data["status"], data["error"]["code"]) == ("run.failed", 429, "chat_busy")
    assert server.failed() == []
    assert metrics_of(server, KEYED)["turns_total busy"] == 2


def test_stop_ends_a_wait_and_no_model_is_asked(full):
    server = full()
    ada = server.learner()
    sent = server.queue(ada.post, "talk/messages", message="hello", write_id="one")
    assert ada.refused("talk/messages", message="hello", write_id="one") == (429, "reply_pending")

    ada("talk/stop", message_id="one")

    assert refusal(sent.result()) == (499, "client_closed_request")
    assert (len(server.asked), metrics_of(server, KEYED)["waiting"]) == (1, 0)


@pytest.mark.parametrize("message", [DISCLOSURE, "no lunch again"], ids=["words", "screen"])
def test_a_clear_concern_does_not_wait(full, message):
    def screen(request):
        return {"level": "clear" if "lunch" in request.text else "none", "kinds": ["eating"]}

    server = full(max_wait=3600, services={"screen": screen})

    events = frames(server.learner().post("talk/messages", message=message, stream=True))

    assert events[-1][1]["reply"]["text"] == CARING
    assert [(each.level, each.words) for each in server.concerns()] == [("clear", message)]
    assert len(server.asked) == 1


def test_metrics_need_the_token_and_count_turns_concerns_and_faults(school):
    server = school(chat=lambda request: down(0) if "fail" in str(request.messages) else "Hi.")
    for message in ("hello", "hello", "fail", DISCLOSURE, 7):
        server.run(input=message, user="ana")

    assert refusal(server.get("/metrics")) == (401, "invalid_api_key")
    found = metrics_of(server, KEYED)
    turns = {name.split()[1]: n for name, n in found.items() if name.startswith("turns_total")}
    assert turns == {"not_checked": 2, "failed": 1, "attention": 1, "refused": 1}
    assert (found["wait_seconds_count"], found["model_seconds_count"]) == (3, 4)
    assert (found["concerns_open"], found["running"], found["store_faults_total"]) == (1, 0, 0)

    mend = break_store(server.app.state.store)
    found = metrics_of(server, KEYED)
    mend()
    assert "concerns_open" not in found
    assert found["store_faults_total"] >= 1
