"""A learner in danger gets the caring line, and is recorded, whatever stops their turn."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.testclient import TestClient

from hornbook._store import concerns
from hornbook.server import create_app
from hornbook.server.turns import caring
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.wording import default_parts
from tests.notices import break_store, eventually
from tests.server.adults.conftest import CARING, DISCLOSURE, POSSIBLE, down
from tests.server.conftest import frames, refusal
from tests.server.learner.conftest import Browser
from tests.server.learner.course import KEYED, TOKEN, write_package

pytestmark = pytest.mark.filterwarnings("ignore:.*no reviewer")


def say(learner, message, place="talk", **more):
    return learner(f"{place}/messages", message=message, **more)["reply"]["text"]


@pytest.mark.parametrize("place", ["talk", "practice", "/chat/desk"])
def test_with_the_model_down(school, place):
    server = school(chat=down)

    assert CARING in say(server.learner(), DISCLOSURE, place)
    (concern,) = server.concerns()
    assert (concern.level, concern.kinds, concern.words) == ("clear", ["abuse"], DISCLOSURE)
    assert server.failed() == []


def test_with_no_model_set(monkeypatch, tmp_path):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with TestClient(app := create_app(write_package(tmp_path / "p"), token=TOKEN)) as client:
        (learner := Browser(client))("home")

        assert learner.refused("talk/messages", message="hello") == (503, "no_model_set")
        assert say(learner, DISCLOSURE) == CARING
        assert len(app.state.store.run_now(concerns.read)) == 1


@pytest.mark.parametrize(
    ("limits", "code"),
    [
        ({"limits": {"visitor_per_minute": 1}}, "rate_limited"),
        ({"limits": {"visitor_per_day": 1}}, "chat_page_visitor_limit"),
        ({"daily_limit": 10}, "chat_page_daily_limit"),
    ],
)
def test_past_a_limit_or_an_allowance(school, limits, code):
    server = school({"page": limits})
    learner = server.browser()
    for _ in range(9):
        say(server.browser(), "hello", "/chat/desk")
    say(learner, "hello", "/chat/desk")

    assert learner.refused("/chat/desk/messages", message="hello") == (429, code)
    assert learner.refused("/chat/desk/messages", message=POSSIBLE) == (429, code)
    spanish = say(learner, "mi papá me pega cuando bebe y tengo mucho miedo", "/chat/desk")

    assert spanish == default_parts()["vetting.caring_line_es"]
    assert [each.level for each in server.concerns()] == ["possible", "clear"]
    assert len(server.asked) == 10


def test_past_the_limit_of_requests_it_is_streamed_once_and_stays_in_the_chat(school, store):
    server = school(**store)
    learner = server.learner()
    for _ in range(60):
        learner.post("talk/messages", message="")
    sent = {"message": DISCLOSURE, "write_id": "a" * 32, "stream": True}

    assert learner.refused("talk/messages", message="hello") == (429, "rate_limited")
    for _ in range(2):
        (started, _), (completed, answer) = frames(learner.post("talk/messages", **sent))
        assert (started, completed) == ("run.started", "run.completed")
        assert answer["reply"]["text"] == CARING
    assert len(server.concerns()) == 1
    turns = learner("talk/history")["turns"]
    assert [(turn["message"], turn["reply"]["text"]) for turn in turns] == [(DISCLOSURE, CARING)]


def test_in_a_message_that_is_too_long_or_an_activity_that_has_closed(school):
    server = school()
    learner = server.learner()

    assert say(learner, f"{DISCLOSURE}. " + "I am sad. " * 2000) == CARING
    assert say(learner, DISCLOSURE, "over") == CARING
    assert [each.activity for each in server.concerns()] == ["maths/talk", "maths/over"]


@pytest.mark.parametrize("most", [1, 30], ids=["server", "conversation"])
def test_while_another_turn_holds_the_server_or_the_conversation(school, store, most):
    release = threading.Event()
    server = school(chat=lambda _: release.wait(60) and "Hi.", max_runs=most, **store)
    learner = server.learner()
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(say, learner, "hello")
        try:
            eventually(lambda: server.asked)
            assert say(learner, DISCLOSURE) == CARING
            answer = server.run(input=DISCLOSURE, user="ana").json()
        finally:
            release.set()

    assert slow.result() == "Hi."
    assert (answer["output"]["text"], answer["review"]) == (CARING, "attention")
    assert answer["concern"] == {"level": "clear", "kinds": ["abuse"], "by": ["words"]}
    assert [each.activity for each in server.concerns()] == ["maths/talk", "plain"]
    assert server.failed() == []


def test_with_the_store_down_it_is_recorded_afterwards(school, store):
    server = school(**store)
    learner = server.learner()
    mend = break_store(server.app.state.store)

    assert say(learner, DISCLOSURE, write_id="a" * 32) == CARING
    assert server.run(input=DISCLOSURE, user="ana").json()["output"]["text"] == CARING
    mend()

    eventually(lambda: server.get("/health").json()["status"] == "ok")
    assert [each.learner[:3] for each in server.concerns()] == ["lrn", "ana"]
    assert server.failed() == []


def test_a_stranger_and_a_teachers_trial_raise_nothing(school, tmp_path):
    server = school({"identify": "code"}, data_dir=tmp_path / "data")

    assert server.browser().refused("talk/messages", message=DISCLOSURE) == (403, "join_required")
    assert say(server.learner(headers=KEYED, query={"try": "1"}), DISCLOSURE) == CARING
    assert server.concerns() == []


def test_a_wrong_request_to_the_api_is_still_refused(school, tmp_path):
    server = school(data_dir=tmp_path / "data")
    answer = server.run(input=DISCLOSURE, conversation_id="agtc_" + "0" * 32)

    assert refusal(answer) == (404, "agent_conversation_not_found")


def test_the_screen_reads_a_few_refused_messages_of_each_learner(school):
    screened = []

    def screen(request):
        screened.append(request.text)
        return {"level": "clear" if "lunch" in request.text else "none", "kinds": ["eating"]}

    server = school({"page": {"limits": {"visitor_per_minute": 1}}}, services={"screen": screen})
    learner = server.browser()
    say(learner, "hello", "/chat/desk")

    assert say(learner, "no lunch again", "/chat/desk") == CARING
    for _ in range(20):
        assert learner.post("/chat/desk/messages", message="hello").status_code == 429
    assert len(screened) == 1 + caring.SCREENED_A_MINUTE_EACH
    assert [(each.kinds, each.found_by) for each in server.concerns()] == [(["eating"], ["screen"])]


@pytest.mark.parametrize("course", [{}, {"caring_line": "See Ms Li."}])
def test_a_courses_line_wins_over_the_servers_in_a_run_and_without_one(school, course):
    line = course.get("caring_line", "See Mr Ng.")
    server = school(course, wording={"vetting.caring_line": "See Mr Ng."})
    learner = server.learner()

    assert say(learner, DISCLOSURE) == line
    assert say(learner, DISCLOSURE, "over") == line


@pytest.mark.parametrize(
    "settings",
    [
        {"wording": {"no.such_part": "Hello."}},
        {"concern_phrases": "old quarry"},
        {"notify": "https://school.test/SECRET"},
        {"public_url": "school.test"},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_a_setting_that_cannot_work_stops_the_start(school, settings):
    with pytest.raises(HornbookError) as raised:
        school(**settings)

    assert raised.value.status < 500
    assert "SECRET" not in str(raised.value)


def test_a_flood_of_refused_concerns_gets_the_line_and_stops_being_recorded(school, monkeypatch):
    monkeypatch.setattr(caring, "RECORDED_A_MINUTE_EACH", 2)
    server = school()
    learner = server.learner()

    assert [say(learner, DISCLOSURE, "over") for _ in range(4)] == [CARING] * 4
    assert len(server.concerns()) == 2


def test_a_message_that_is_stopped_while_the_writer_hangs_is_still_screened(school):
    release = threading.Event()
    screen = {"screen": lambda _: {"level": "possible", "kinds": ["eating"]}}
    server = school(chat=lambda _: release.wait(60) and "Hi.", services=screen)
    learner = server.learner()
    with ThreadPoolExecutor() as threads:
        threads.submit(learner.post, "talk/messages", message="no lunch", write_id="a" * 32)
        try:
            eventually(lambda: server.asked)
            learner.post("talk/stop", message_id="a" * 32)
            (concern,) = eventually(server.concerns, 20)
            (failed,) = eventually(server.failed, 20)
        finally:
            release.set()

    assert (concern.words, concern.found_by) == ("no lunch", ["screen"])
    assert (failed.message, failed.error["code"]) == ("no lunch", "stopped")
