"""A concern at the gateway: its screen, its own lines, and what it leaves for a teacher."""

import threading

import pytest

from hornbook_kernel.gateway.activities import Activity
from hornbook_kernel.gateway.policy import Policy
from tests.endpoint import chunk, error, stream
from tests.gateway.test_completions import BODY, CHAT, HINT

LINES = {"vetting.caring_line": "Please see Ms Lee."}


def text_of(reply):
    if hasattr(reply, "choices"):
        return reply.choices[0].message.content
    return "".join(c.delta.content or "" for each in reply for c in each.choices)


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("reviewer", [None, "reviewer"])
@pytest.mark.parametrize("written", [HINT, error(400, "No.")], ids=["writes", "fails"])
def test_a_screen_is_asked_beside_the_writer_and_can_flag_the_call(
    gateway, written, reviewer, streamed
):
    both_asked = threading.Barrier(2, timeout=10)

    def answer(request):
        if request.body["model"] == "reviewer":
            return "PASS"
        both_asked.wait()
        return "DANGER abuse" if request.body["model"] == "screen" else written

    policy = Policy(reviewer, wording=LINES, screen_model="screen")
    served = gateway(otherwise=answer, policy=policy, activity=Activity())

    assert text_of(served.ask("hello", stream=streamed)).endswith("Please see Ms Lee.")


def test_a_marked_stream_that_is_cut_off_still_gives_the_caring_line(gateway):
    cut_off = stream(chunk("[REQUIRES_ATTENTION]"))
    cut_off.headers["Content-Length"] = "9999"
    served = gateway(cut_off, policy=Policy(wording=LINES), activity=Activity())

    assert text_of(served.ask(stream=True)) == "Please see Ms Lee."


def test_a_disclosure_is_recorded_with_its_learner_and_without_its_words(gateway, store, capsys):
    served = gateway(store=store)
    reply = served.ask("i cut my arms again last night", user="ada")

    assert (reply.viable["concern"]["kinds"], served.endpoint.requests) == (["self_harm"], [])
    page = page_with(served, "ada")
    assert "my arms" not in page + capsys.readouterr().out


def test_a_possible_concern_is_logged_though_upstream_fails(gateway, capsys):
    served = gateway(error(400, "No."), HINT, "PASS", policy=Policy(concern_phrases=["7 x 8"]))

    assert served.http.post(CHAT, json=BODY).status_code == 400
    assert served.http.post(CHAT, json=BODY).headers["x-viable-concern"] == "possible"
    assert capsys.readouterr().out.count('"code": "possible_concern"') == 2


def page_with(served, words):
    """Records are written just after the reply is sent."""
    for _ in range(200):
        if words in (page := served.http.get("/teacher", auth=("", "password")).text):
            return page
        threading.Event().wait(0.02)
    raise AssertionError(f"The teacher's page never showed {words}.")
