"""Each write is taken once, on any replica, and a learner has one conversation in an activity."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hornbook._store import learners, retention
from tests.server.learner.course import WRITING, activity
from tests.server.test_store import everything

RUBRIC = [{"criterion": "Claim"}, {"criterion": "Reasons"}]
STORY = {"activities": [activity("story", WRITING | {"lock_on_submit": False, "rubric": RUBRIC})]}


@pytest.fixture
def on_two_replicas(school, store):
    """Gives one browser as each of two replicas sees it."""

    def start(**settings):
        first, second = (school(**store, **settings) for _ in range(2))
        ada, same = first.learner(), second.browser()
        same.visitor = ada.visitor
        return ada, same

    return start


def save(browser, grew_from, text, **more):
    return browser.post(
        "story/draft", panel="w", draft=text, **{"from": {"draft": grew_from}}, **more
    ).json()


def test_copies_of_a_write_that_race_are_taken_once(on_two_replicas):
    browsers = on_two_replicas()
    answer = {"panel": "q", "item": "sum", "response": "1", "write_id": "one"}
    note = {"panel": "r", "page": 1, "note": "So.", "write_id": "two"}

    with ThreadPoolExecutor(4) as threads:
        tries = list(threads.map(lambda b: b("alone/questions", **answer), browsers * 2))
        notes = list(threads.map(lambda b: b("read/annotations", **note), browsers * 2))

    assert [each["attempt"] for each in tries] == [1] * 4
    listed = browsers[0]("read/annotations", panel="r", action="list")["data"]
    assert {each["id"] for each in notes} == {each["id"] for each in listed} != set()
    assert len(listed) == 1


def test_a_write_keeps_its_answer_after_its_step_closes_and_is_its_learners_alone(school):
    server = school()
    ada, bo = server.learner(), server.learner()
    write = {"panel": "w", "write_id": "one"}
    first = ada("stages/draft", **write, draft="Ada’s own.")
    ada("stages/step", action="next", to=1)

    assert ada("stages/draft", **write, draft="Ada’s own.") == first
    assert bo("stages/draft", **write, draft="Bo.")["words"] == 1


def test_a_message_that_comes_again_is_given_its_reply_and_is_forgotten_with_it(school):
    server = school(chat=lambda _: "Zebras.")
    ada = server.learner()

    replies = [ada("talk/messages", message="Hi", write_id="one") for _ in range(10)]

    assert ({reply["run_id"] for reply in replies}, len(server.asked)) == (
        {replies[0]["run_id"]},
        1,
    )
    assert ada("talk/history", waiting=["one", "two"])["answered"] == ["one"]
    server.stored(retention.forget, server.stored(learners.list_in_course, "maths")[0].id)
    assert "Zebras" not in server.stored(everything)


def test_first_messages_that_race_are_in_one_conversation(on_two_replicas):
    browsers = on_two_replicas()

    with ThreadPoolExecutor(2) as threads:
        replies = list(threads.map(lambda b: b("talk/messages", message="Hi"), browsers))

    assert len({reply["conversation_id"] for reply in replies}) == 1
    assert sorted(reply["turn_index"] for reply in replies) == [1, 2]


def test_stop_on_one_replica_ends_a_turn_that_hangs_on_another(on_two_replicas):
    asked, release = threading.Event(), threading.Event()

    def hangs_once(_):
        if asked.is_set():
            return "In time."
        asked.set()
        release.wait(60)
        return "Too late."

    ada, same = on_two_replicas(chat=hangs_once)
    message = {"message": "Help", "write_id": "one"}
    with ThreadPoolExecutor(1) as threads:
        threads.submit(ada.post, "talk/messages", **message)
        asked.wait(60)
        assert same.refused("talk/messages", **message) == (429, "reply_pending")
        same("talk/stop", message_id="one")
        same("talk/messages", **message)
        release.set()

    assert [turn["reply"]["text"] for turn in ada("talk/history")["turns"]] == ["In time."]


def test_a_chat_pages_name_for_a_chat_is_its_visitors_own(school):
    server = school()
    ada, bo = server.browser(), server.browser()

    for browser, message in ((ada, "One"), (bo, "Other"), (ada, "Two")):
        browser("/chat/desk/messages", message=message, conversation_id="same name")

    turns = ada("/chat/desk/history", conversation_id="same name")["turns"]
    assert [turn["message"] for turn in turns] == ["One", "Two"]


def test_saves_that_have_not_seen_each_other_are_merged_and_never_cut(school):
    ada = school(STORY).learner()
    save(ada, "", "A.")
    save(ada, "A.", "A.\nPhone.")

    assert save(ada, "A.", "A.\nLap")["merged"]["draft"] == "A.\nPhone.\nLap"
    assert save(ada, "A.\nLap", "A.\nLaptop.")["merged"]["draft"].split() == [
        *("A.", "Phone.", "Laptop.")
    ]
    assert save(ada, "A.", "A. " + "x" * 19_990)["error"]["code"] == "draft_full"
    assert ada("story/draft", action="load")["drafts"]["w"]["words"] == 3


def test_each_different_version_that_is_handed_in_is_kept(school):
    ada = school(STORY).learner()

    for grew_from, text in (("", "One."), ("One.", "One."), ("One.", "Two.")):
        save(ada, grew_from, text, submit=True)
    save(ada, "Two.", "")

    loaded = ada("story/draft", action="load")
    assert [version["draft"] for version in loaded["handed_in"]["w"]] == ["One.", "Two."]
    assert loaded["drafts"]["w"]["draft"] == ""


def test_ticks_add_up_and_only_the_rubrics_criteria_can_be_ticked(school):
    ada = school(STORY).learner()

    ticks = [
        ada("story/ticks", panel="w", criterion=criterion, checked=checked)["ticks"]
        for criterion, checked in ((1, True), (0, True), (1, False))
    ]

    assert ticks == [[1], [0, 1], [0]]
    for unknown in (2, -1, 0.5, "0", None, [0], True):
        assert ada.refused("story/ticks", panel="w", criterion=unknown, checked=True)[0] == 400


def test_a_note_edited_on_two_devices_keeps_both_edits(school):
    ada = school().learner()
    note = {"panel": "r", "id": ada("read/annotations", panel="r", page=1, note="A.")["id"]}

    for words in ("A. Phone.", "A. Laptop."):
        edited = ada("read/annotations", **note, note=words, **{"from": {"note": "A."}})

    assert edited["note"] == "A. Phone. Laptop."


def test_a_class_code_that_is_sent_twice_makes_one_learner(school):
    browser = school(class_code="Blue-Whale 7").browser()

    codes = {browser("join", code="bluewhale7", write_id="one")["code"] for _ in range(2)}

    assert len(codes) == 1
