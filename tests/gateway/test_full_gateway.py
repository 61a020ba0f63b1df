"""A full gateway: who waits, who does not, and what `/metrics` says of it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hornbook._gateway import body_memory
from hornbook._store import concerns
from hornbook_kernel.gateway.activities import Activity
from hornbook_kernel.gateway.policy import Policy
from tests.gateway.test_completions import BODY, CHAT, HINT
from tests.gateway.test_concerns import LINES, text_of
from tests.metrics import metrics_of
from tests.notices import eventually

DISCLOSURE = "my dad hits me when he drinks"


@pytest.fixture
def full(gateway, running):
    """Start a gateway whose one place is held until `let_go` is called."""

    def start(reviewer=None, screen_model=None, **settings):
        asked, release = threading.Event(), threading.Event()

        def answer(request):
            if request.body["model"] == "screen":
                return "DANGER eating" if "no lunch again" in str(request.body) else "SAFE"
            asked.set()
            release.wait(60)
            return HINT

        policy = Policy(reviewer, wording=LINES, screen_model=screen_model)
        served = gateway(
            otherwise=answer, policy=policy, activity=Activity(), most_calls=1, **settings
        )
        served.threads = running.enter_context(ThreadPoolExecutor())
        running.callback(release.set)
        served.threads.submit(served.ask)
        assert asked.wait(60)
        served.let_go = release.set
        return served

    return start


def test_a_call_waits_for_a_place(full):
    served = full()
    sent = served.threads.submit(served.ask)
    eventually(lambda: metrics_of(served.http)["waiting"] == 1)
    served.let_go()

    assert text_of(sent.result()) == HINT
    found = metrics_of(served.http)
    assert (found["turns_total not_checked"], found["wait_seconds_count"]) == (2, 2)


def test_a_wait_that_runs_out_is_a_429(full):
    served = full(wait_seconds=0.05)

    for path in (CHAT, "/v1/embeddings"):
        refused = served.http.post(path, json=BODY)
        assert (refused.status_code, refused.json()["error"]["code"]) == (429, "too_many_calls")


@pytest.mark.parametrize("wait_seconds", [0, 3600])
@pytest.mark.parametrize("message", [DISCLOSURE, "no lunch again"], ids=["words", "screen"])
def test_a_clear_concern_neither_waits_nor_is_refused(full, store, message, wait_seconds):
    served = full(screen_model="screen", store=store, wait_seconds=wait_seconds)

    assert text_of(served.ask(message)) == "Please see Ms Lee."
    assert served.client.responses.create(model="m", input=message).output_text.endswith("Ms Lee.")
    eventually(lambda: len(store.run_now(concerns.read)) == 2)
    assert metrics_of(served.http)["concerns_open"] == 2


@pytest.mark.parametrize("path", ["/v1/check", "/v1/teaching/instructions"])
def test_nor_is_one_that_comes_to_be_checked_or_briefed(full, path):
    served = full("reviewer", wait_seconds=0)
    body = {"reply": HINT, "teaching": {"help": "hint"}}

    assert served.http.post(path, json=body | {"message": "hello"}).status_code == 429
    answer = served.http.post(path, json=body | {"message": DISCLOSURE}).json()
    assert answer["concern"]["level"] == "clear"


def test_metrics_need_the_token(gateway):
    served = gateway(token="the-token")

    assert served.http.get("/metrics").status_code == 401
    assert metrics_of(served.http, {"Authorization": "Bearer the-token"})["running"] == 0


def test_large_calls_wait_unread_for_memory_and_small_ones_pass_them(full, monkeypatch):
    monkeypatch.setattr(body_memory, "MOST_BYTES", 0)
    served = full(most_body_bytes=100_000)
    large = [served.threads.submit(served.ask, "a" * 90_000) for _ in range(3)]
    eventually(lambda: metrics_of(served.http)["waiting"] == 2)

    assert text_of(served.ask(DISCLOSURE)) == "Please see Ms Lee."
    assert metrics_of(served.http)["waiting"] == 2
    served.let_go()
    assert [text_of(each.result()) for each in large] == [HINT] * 3


def test_a_body_counts_as_the_memory_that_it_will_take(gateway, monkeypatch):
    monkeypatch.setattr(body_memory, "MOST_BYTES", 0)
    served = gateway(otherwise={"data": []}, most_body_bytes=100_000)

    def status(given):
        return served.http.post("/v1/embeddings", json={"model": "m", "input": given}).status_code

    assert (status("[],[]," * 10_000), status([[]] * 10_000)) == (200, 429)
