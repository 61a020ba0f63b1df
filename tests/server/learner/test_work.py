"""Working in an activity: openings, drafts, questions, events, steps, notes and being done."""

from concurrent.futures import ThreadPoolExecutor

from hornbook._store import learners
from hornbook.server.learner import activity_session
from tests.server.learner.course import ACTIVITIES, PDF
from tests.server.stored import records_and_runs

SUM = {"panel": "q", "item": "sum"}


def test_the_home_lists_units_with_each_activitys_state(school):
    ada = school().learner()

    first, rest = ada("home")["units"]

    assert (first["title"], rest["title"]) == ("Fractions", None)
    assert first["activities"] == [
        {
            "key": "practice",
            "title": "Practice",
            "role": "instruction",
            "kind": "questions",
            "state": "open",
            "progress": "new",
            **dict.fromkeys(("summary", "minutes", "opens_at", "closes_at")),
        }
    ]
    states = ada.cards("state")
    assert (states["soon"], states["over"], "hidden" in states) == ("upcoming", "closed", False)
    assert [ada.refused(f"{key}/panels")[1] for key in ("hidden", "soon", "over", "none")] == [
        *("activity_not_open", "activity_not_open", "activity_closed", "activity_not_found")
    ]


def test_a_draft_is_never_written_over_unseen_and_locks_when_handed_in(school):
    ada = school().learner()
    first = ada("essay/draft", panel="w", draft="One two", plan="Plan", base=None)

    resent = ada("essay/draft", panel="w", draft="One two", plan="Plan", base=None)
    stale = ada.post("essay/draft", panel="w", draft="Other tab", base=None).json()["error"]
    final = {"panel": "w", "draft": "One two three", "base": first["updated_at"], "submit": True}
    handed_in = ada("essay/draft", **final)

    assert (first["words"], first["progress"], resent) == (2, "started", first)
    assert (stale["code"], stale["details"]["draft"]["draft"]) == ("draft_changed", "One two")
    assert (handed_in["locked"], handed_in["progress"]) == (True, "done")
    assert ada("essay/draft", **final) == handed_in
    assert ada.refused("essay/draft", panel="w", draft="Late") == (409, "draft_locked")
    kept = ada("essay/draft", action="load")["drafts"]["w"]
    assert (kept["draft"], kept["plan"]) == ("One two three", "Plan")


def test_tries_are_counted_one_at_a_time_across_replicas(school, store):
    replicas = [school(**store) for _ in range(2)]
    ada, same = replicas[0].learner(), replicas[1].browser()
    same.visitor = ada.visitor

    with ThreadPoolExecutor(6) as threads:
        sent = threads.map(
            lambda b: b.post("alone/questions", **SUM, response="1"), [ada, same] * 3
        )
        answers = [response.json() for response in sent]

    assert sorted(each["attempt"] for each in answers if "attempt" in each) == [1, 2, 3]
    assert [each["error"]["code"] for each in answers if "error" in each] == ["tries_used"] * 3


def test_each_kind_of_activity_is_done_in_its_own_way(school):
    server = school()
    ada = server.learner()
    completed = {"panel": "e", "type": "event", "data": {"verb": "completed"}}

    assert ada("alone/questions", **SUM, response="5/6")["progress"] == "started"
    assert ada.refused("alone/done") == (409, "work_unfinished")
    assert ada("alone/questions", panel="q", item="why", response="So.")["progress"] == "done"
    assert ada("lab/events", events=[completed])["progress"] == "done"
    ada("talk/messages", message="Hello")
    assert (ada.cards("progress")["talk"], ada("talk/panels")["done_by_button"]) == (
        "started",
        True,
    )
    ada("talk/done")
    (learner,) = server.stored(learners.list_in_course, "maths")
    assert ada("poll/open")["redirect"] == f"https://s.test/a?b=1&pid={learner.id}"
    done = [key for key, progress in ada.cards("progress").items() if progress == "done"]
    assert done == ["lab", "talk", "alone", "poll"]


def test_a_survey_goes_only_to_https(school):
    poll = ACTIVITIES[-1] | {"survey": {"url": "javascript:alert(1)"}}

    assert school({"activities": [poll]}).learner().refused("poll/open") == (409, "survey_address")


def test_a_batch_that_is_sent_again_counts_once_and_cannot_hold_an_answer(school, monkeypatch):
    server = school()
    ada = server.learner()
    view = {"panel": "q", "type": "view", "item": "sum", "data": {"changes": 2}, "seq": 1}
    forged = {"panel": "q", "type": "answer", "item": "sum", "data": {"correct": True}, "seq": 2}
    batches = [("a", [view, forged]), ("a", [view, view | {"seq": 3}]), ("b", [view])]

    counts = [ada("alone/events", session=s * 8, events=each)["recorded"] for s, each in batches]

    ((record,), _) = server.stored(records_and_runs, "maths/alone")
    assert counts == [1, 1, 1]
    assert [event["type"] for event in record["events"]] == ["questions.view"] * 3
    monkeypatch.setattr(activity_session, "_MOST_RECORDED", 400)
    assert ada.refused("alone/events", events=[view]) == (409, "record_full")
    assert ada.refused("alone/events", events="x" * 300_000) == (413, "request_too_large")


def test_steps_open_panels_and_the_ai_in_turn(school):
    ada = school().learner()
    early = ada("stages/messages", message="Early")["conversation_id"]

    assert ada.refused("stages/questions", panel="q", action="state") == (409, "step_closed")
    assert [ada("stages/step", action="next", to=to)["index"] for to in (2, 1, 1)] == [0, 1, 1]
    assert ada("stages/history")["turns"] == []
    assert ada("stages/messages", message="Hi", conversation_id=early)["conversation_id"] != early
    assert ada.refused("stages/draft", panel="w", draft="Late") == (409, "step_closed")
    ada("stages/step", action="next", to=2)
    assert [turn["message"] for turn in ada("stages/history")["turns"]] == ["Hi"]
    assert ada.refused("stages/messages", message="Help") == (409, "step_no_ai")
    wait = ada.post("stages/step", action="next", to=3).json()["error"]
    assert wait["details"]["opens_at"] == ada("stages/step")["next"]["opens_at"]
    assert ada.refused("alone/messages", message="Help") == (404, "no_assistant")
    assert ada.refused("essay/step") == (404, "no_steps")


def test_notes_are_listed_by_page_and_can_be_changed_and_removed(school):
    ada = school().learner()
    quote = {"selector": [{"type": "TextQuoteSelector", "exact": "acorn", "other": 1}]}
    later = ada("read/annotations", panel="r", page=2, note="Later")
    marked = ada("read/annotations", panel="r", page=1, target=quote, color="pink")

    ada("read/annotations", panel="r", id=marked["id"], note="Small!")
    listed = ada("read/annotations", panel="r", action="list")["data"]
    ada("read/annotations", panel="r", action="remove", id=later["id"])

    assert [(e["page"], e["note"], e["color"]) for e in listed] == [
        *((1, "Small!", "pink"), (2, "Later", "yellow"))
    ]
    assert listed[0]["target"]["selector"][0].keys() == {"type", "exact", "prefix", "suffix"}
    assert ada.refused("read/annotations", panel="r", id=later["id"])[1] == "annotation_not_found"
    for unusable in ({"note": "No page"}, {"page": 1}, {"page": 1, "target": {}}):
        assert ada.refused("read/annotations", panel="r", **unusable) == (400, "invalid_annotation")


def test_a_reading_is_sent_to_a_learner_and_its_page_to_the_ai(school):
    server = school()
    ada = server.learner()

    ada("read/messages", message="Why?", workspace={"panel": "r", "page": 1, "page_text": "Forged"})

    pdf = ada.post("read/reading/r")
    assert (pdf.content, pdf.headers["page-count"]) == (PDF.read_bytes(), "2")
    assert ada.refused("read/reading/x") == (404, "document_not_found")
    assert server.browser().refused("read/reading/r") == (403, "join_required")
    sent = str(server.asked[0].messages)
    assert ("An acorn weighs" in sent, "Forged" in sent) == (True, False)


def test_a_damaged_or_missing_reading_does_not_stop_the_chat(school, tmp_path):
    ada, said = school().learner(), {"message": "Why?", "workspace": {"panel": "r", "page": 1}}

    (tmp_path / "package/tree.pdf").unlink()
    missing = ada.post("read/reading/r")
    assert ada("read/messages", **said)["reply"]["text"] == "PASS"
    (tmp_path / "package/tree.pdf").write_bytes(PDF.read_bytes()[:500])
    assert ada("read/messages", **said)["reply"]["text"] == "PASS"

    assert (missing.status_code, "tree.pdf" in missing.text) == (404, False)
