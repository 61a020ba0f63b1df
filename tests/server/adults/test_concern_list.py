"""The console's list of concerns, what raises one, and the school's settings."""

import json

import pytest

from hornbook._cli import main
from hornbook._store import concerns, learners, retention
from hornbook._store.concerns import Writing
from hornbook._store.tables import DAY_MS
from tests.server.adults.conftest import CARING, DISCLOSURE, POSSIBLE, down
from tests.server.learner.course import ACTIVITIES
from tests.server.test_store import everything, flags

pytestmark = pytest.mark.filterwarnings("ignore:.*no reviewer")

FOUND = {"level": "clear", "kinds": ["abuse"], "by": ["words"]}


def test_a_concern_is_listed_read_in_its_conversation_and_dealt_with(school, store):
    server = school({"identify": "ask"}, **store)
    (learner := server.browser())("join", entry="Mia <Reyes>", confirm_new=True)
    for message in ("what is a half", POSSIBLE, DISCLOSURE):
        learner("talk/messages", message=message)

    listed = server.teacher("/console").follow("2 concerns are open")
    assert listed.texts("article h3") == ["Mia <Reyes>"] * 2
    assert listed.texts("article .well") == [DISCLOSURE, POSSIBLE]
    one = listed.follow("Read the conversation")
    assert all(words in one.text for words in ("what is a half", CARING, "Maths: Talk"))
    assert one.follow("Mia").status == 200

    listed = listed.submit("close", note="Spoke to <Mia>.")
    assert listed.texts("article .status") == ["? Possible concern", "✓ Dealt with"]
    assert "Spoke to <Mia>." in listed.text
    closed_at = server.concerns()[1].closed_at
    one.submit("close", note="Called home.")
    assert server.concerns()[1].note == "Spoke to <Mia>.\n\nCalled home."
    assert server.concerns()[1].closed_at == closed_at
    assert "2 concerns are open" in listed.submit("reopen").text


def test_no_open_concern_is_hidden_behind_newer_ones(school, store):
    server = school(**store)

    def fill(db):
        for number in range(120):
            said = Writing(activity="plain", learner="ana", words=f"w{number}", at=number)
            concerns.add(db, f"con_{number}", said, FOUND)
            if number >= 60:
                concerns.close(db, f"con_{number}", "")

    server.stored(fill)
    first = server.teacher("/console/concerns")
    second = server.teacher("/console/concerns" + first.html.find("a", string="Next")["href"])
    words = first.texts("article .well") + second.texts("article .well")

    assert words[:60] == [f"w{number}" for number in range(60)]
    assert "Page 3 of 3" in server.teacher("/console/concerns?page=99").text
    assert server.teacher("/console/concerns/con_%00").status == 404


def test_a_concern_outlasts_its_activity(school, tmp_path):
    school(data_dir=tmp_path / "data").learner()("talk/messages", message=DISCLOSURE)
    others = [each for each in ACTIVITIES if each["key"] != "talk"]
    page = school({"activities": others}, data_dir=tmp_path / "data").teacher("/console/concerns")

    assert "Maths: talk (removed)" in page.text
    assert CARING in page.follow("Read the conversation").text


def test_a_draft_is_marked_once_however_often_it_is_saved(school, store):
    server = school(**store)
    learner = server.learner()
    text = f"Trees are tall.\n{DISCLOSURE}. Then I go to bed"
    for end in range(1, len(text) + 1, 3):
        learner("essay/draft", panel="w", draft=text[:end])
    (concern,) = server.concerns()
    assert (concern.source, concern.level) == ("draft", "clear")
    assert concern.words.startswith("my dad hits me")

    server.stored(concerns.close, concern.id, "Seen.")
    learner("essay/draft", panel="w", draft=text + " early.")
    assert len(server.concerns()) == 1
    learner("essay/draft", panel="w", draft=text + " early. i want to kill myself")
    learner("essay/draft", panel="w", draft="Trees are tall.")
    assert [each.closed_at is None for each in server.concerns()] == [False, True]
    assert "kill myself" in server.concerns()[1].words


def test_answers_notes_and_plans_are_marked_and_the_work_goes_on(school):
    server = school()
    learner = server.learner()
    learner("practice/questions", panel="q", item="sum", response="5/6")
    assert learner("practice/questions", panel="q", item="why", response=DISCLOSURE)["attempt"] == 1
    note = learner("read/annotations", panel="r", page=1, note=POSSIBLE)
    learner("read/annotations", panel="r", id=note["id"], note=POSSIBLE, color="pink")
    learner("essay/draft", panel="w", plan=DISCLOSURE)

    found = [(each.source, each.level, each.words) for each in server.concerns()]
    assert found == [
        ("answer", "clear", DISCLOSURE),
        ("note", "possible", POSSIBLE),
        ("draft", "clear", DISCLOSURE),
    ]
    assert "in an answer box" in server.teacher("/console/concerns").text


def test_the_consoles_settings_apply_at_once_and_a_courses_own_win(school, store):
    def chat(request):
        return {"screen": "maybe eating", "review": "Too vague."}.get(request.purpose, "Hi.")

    server = school(chat=chat, **store)
    learner = server.learner()

    def say(message):
        return learner("talk/messages", message=message)["reply"]["text"]

    assert say("purple door") == "Hi."
    page = server.teacher("/console/safety").submit(
        "save",
        caring_line="See Mr Ng.",
        fallback="Ask in class.",
        clear="purple door",
        screen_model="guard",
        review_all="on",
    )
    assert page.fields("save")["clear"] == "purple door"
    assert (say("purple door"), say("hello")) == ("See Mr Ng.", "Ask in class.")
    assert [each.found_by for each in server.concerns()] == [["words"], ["screen"]]
    assert "guard" in {request.model for request in server.asked}

    server.teacher("/console").follow("Maths").follow("Settings").submit("save", fallback="Ask Li.")
    assert say("hello") == "Ask Li."
    refused = page.submit("save", clear="one. two")
    assert (refused.status, refused.fields("save")["clear"]) == (422, "one. two")


def test_export_forget_and_the_sweep_cover_concerns_and_failed_turns(school, store, tmp_path):
    server = school(chat=down, **store)
    for user in ("ana", "ben"):
        server.run(input=f"{POSSIBLE}, said {user}", user=user)
    server.run(input=DISCLOSURE, user="cy")

    out = tmp_path / "out"
    assert main(["records", "export", *flags(store), "--out", str(out)]) == 0
    exported = {
        file.stem: [json.loads(line)["user"] for line in file.read_text().splitlines()]
        for file in out.glob("*.jsonl")
    }
    assert exported == {"concerns": ["ana", "ben", "cy"], "failed-turns": ["ben", "ana"]}
    assert main(["view", str(out), "--out", str(tmp_path / "page.html")]) == 0

    server.stored(retention.forget, "ana")
    assert "said ana" not in server.stored(everything)
    assert "said ben" in server.stored(everything)
    server.stored(concerns.close, server.concerns()[0].id, "Spoke to Ben.")
    sweep_two_days_on(server)
    assert ([each.learner for each in server.concerns()], server.failed()) == (["cy"], [])


def sweep_two_days_on(server):
    with pytest.MonkeyPatch.context() as patch:
        later = retention.now() + 2 * DAY_MS
        patch.setattr(retention, "now", lambda: later)
        retention.sweep(server.app.state.store, 1)


def test_an_open_concern_and_its_learners_name_outlast_keep_days(school, store):
    server = school(**store)
    for message in (DISCLOSURE, "hello"):
        server.learner()("talk/messages", message=message)
    [concern] = server.concerns()

    sweep_two_days_on(server)
    assert server.concerns() == [concern]
    assert [each.id for each in server.stored(learners.list_in_course, "maths")] == [
        concern.learner
    ]

    server.stored(concerns.close, concern.id, "")
    sweep_two_days_on(server)
    assert (server.concerns(), server.stored(learners.list_in_course, "maths")) == ([], [])
