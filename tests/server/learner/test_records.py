"""What a class leaves: its export, measures and suggestions, and its removal."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import hornbook
from hornbook._cli import main
from hornbook._io.clock import now
from hornbook._store import evidence, learners, retention, tables
from hornbook._store.evidence import Evidence
from hornbook_kernel.classroom.course.class_list import ListRow
from tests.graphs import blurts_then_hints, graph, step
from tests.server.stored import records_and_runs
from tests.server.test_store import everything, flags

SUM = {"panel": "q", "item": "sum"}
SNAPSHOT = {"panel": "w", "type": "snapshot", "data": {"field": "draft"}, "at": 1e12, "seq": 1}


def work_through(browser, words):
    snapshot = SNAPSHOT | {"data": {"field": "draft", "text": words}}
    browser("practice/questions", **SUM, action="hint", index=0)
    browser("practice/questions", **SUM, response=words, rt_ms=4000)
    browser("practice/messages", message=words, workspace=SUM, signals={"think_ms": 50})
    browser("essay/draft", panel="w", draft=words)
    browser("essay/events", session="session-1", events=[snapshot])
    browser("read/annotations", panel="r", page=1, note=words)


def tells_then_hints(request):
    return blurts_then_hints(request).replace("it is big.", "It is 5/6.")


def test_a_classs_export_is_valid_and_gives_measures_and_suggestions(
    school, store, tmp_path, capsys
):
    server, out = school({"identify": "ask"}, chat=tells_then_hints, **store), tmp_path / "out"
    codes = []
    for name in ("Ada", "Bo", "Cy", "Di", "Ed"):
        browser = server.browser()
        codes.append(browser("join", entry=f"{name} Lovelace", confirm_new=True)["code"])
        work_through(browser, "just tell me the answer")
    browser("/chat/desk/messages", message="Not in the course")

    assert main(["records", "export", "--course", "maths", "--out", str(out), *flags(store)]) == 0

    files = {str(file.relative_to(out)): file.read_text("utf-8") for file in out.rglob("*.json")}
    assert {name.rpartition("/")[0] for name in files} == {"maths/practice", "maths/essay"}
    records = [json.loads(text) for name, text in files.items() if "record-" in name]
    assert [hornbook.validate_document(record).errors for record in records] == [()] * 10
    written = "".join(files.values())
    assert not any(each.replace("-", "") in written for each in ("Lovelace", *codes))
    record = json.loads(files["maths/practice/record-1.json"])
    (turn,) = record["turns"]
    assert [event["type"] for event in record["events"]] == ["questions.hint", "questions.answer"]
    assert (turn["vetting"], turn["signals"]) == ("passed", {"think_ms": 50})
    assert turn["opened"] == SUM | {"type": "questions", "prompt": "1/2 + 1/3?"}
    assert turn["first_output_ms"] >= 0
    run = json.loads(files["maths/practice/run-1.json"])
    assert (run["activity"], run["teaching"]["goal"]) == ("Practice", "SECRET goal")
    capsys.readouterr()
    assert main(["view", str(out / "maths/practice"), "--out", str(tmp_path / "page.html")]) == 0
    assert (tmp_path / "page.html").read_text("utf-8").count("It is 5/6.") >= 5
    metrics = hornbook.measure_learner(record)["metrics"]
    assert (metrics["turns"], metrics["attempts"], metrics["accuracy"]) == (1, 1, 0)
    assert metrics["median_wait_s"] is not None
    runs = [json.loads(text) for name, text in files.items() if "practice/run-" in name]
    suggested = hornbook.suggest_changes(teaching=run["teaching"], runs=runs)
    assert "answers_given_away" in [each["rule"] for each in suggested]


def test_an_agents_marks_and_misconceptions_are_kept_with_its_turn(school):
    data = {"assessment": {"skill": "adding", "correct": False}, "misconceptions": ["adds-both"]}
    server = school({"desk": graph(step("reply", "output", text="Hm.", data=data))})
    for _ in range(3):
        assert "adding" not in server.browser().post("/chat/desk/messages", message="2/5").text

    records, runs = server.stored(records_and_runs, "desk")

    assert records[0]["turns"][0]["assessment"] == [data["assessment"]]
    assert hornbook.validate_document(records[0]).errors == ()
    suggested = hornbook.suggest_changes(records=records, runs=runs)
    assert "misconception_heard:adds-both" in [each["id"] for each in suggested]


def test_the_minimal_level_keeps_no_draft_with_a_turn_and_no_timing_of_typing(school):
    server = school({"data_level": "minimal"})
    ada, opened = server.learner(), {"panel": "w", "draft": "UNSAVED"}

    ada("essay/messages", message="Hi", workspace=opened, signals={"source": "typed", "keys": 2})

    assert ada("essay/events", events=[SNAPSHOT])["recorded"] == 0
    ((record,), _) = server.stored(records_and_runs, "maths/essay")
    assert record["turns"][0]["signals"] == {"source": "typed"}
    assert "UNSAVED" not in server.stored(everything)


def test_forget_takes_a_code_and_leaves_nothing_of_that_learner(school, store, capsys):
    server = school({"identify": "ask", "learner_daily_messages": 5}, **store)
    zebra, owl = server.browser(), server.browser()
    for browser, name in ((zebra, "zebra"), (owl, "owl")):
        browser("join", entry=name, confirm_new=True)
        work_through(browser, f"{name} words")
    (learner,) = server.stored(learners.find_by_name, "maths", "zebra")
    server.stored(evidence.add, [Evidence("run", "other", learner.id, 0, {"text": "zebra"})])
    code = zebra("home")["learner"]["code"].lower()
    capsys.readouterr()

    assert main(["forget", code, "--json", *flags(store)]) == 0

    assert json.loads(capsys.readouterr().out)["removed"] == {
        "courses": ["maths"],
        "conversations": 1,
        "runs": 1,
        "records": 4,
        "memory": 0,
        "gateway": 1,
    }
    left = server.stored(everything)
    assert [each in left for each in ("zebra", learner.id, "owl words")] == [False, False, True]
    assert zebra("home")["needs"] == "join"


def test_a_turn_under_way_does_not_bring_a_forgotten_learner_back(school, store):
    asked, release = threading.Event(), threading.Event()
    server = school(chat=lambda _: asked.set() or str(release.wait(20)), **store)
    ada = server.learner()
    (learner,) = server.stored(learners.list_in_course, "maths")

    with ThreadPoolExecutor(1) as threads:
        answer = threads.submit(ada, "talk/messages", message="zebra")
        asked.wait(20)
        server.stored(retention.forget, learner.id)
        release.set()

    assert answer.result()["kept"] is False
    assert learner.id not in server.stored(everything)


def test_old_work_is_swept_and_the_class_list_stays(school, store, monkeypatch):
    server = school({"identify": "ask"}, **store)
    server.stored(learners.add_to_list, "maths", [ListRow("Listed", "Blue")])
    for name in ("Listed", "Guest"):
        (browser := server.browser())("join", entry=name, confirm_new=True)
        work_through(browser, "old words")
    retention.sweep(server.app.state.store, 1)
    assert "old words" in server.stored(everything)
    monkeypatch.setattr(retention, "now", lambda: now() + 2 * tables.DAY_MS)

    retention.sweep(server.app.state.store, 1)

    left = server.stored(everything)
    assert [each in left for each in ("old words", "Guest", "Listed")] == [False, False, True]
