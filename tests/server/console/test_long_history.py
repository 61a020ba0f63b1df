"""The teacher's pages on an activity with more history than one page covers."""

import asyncio

import pytest
from sqlalchemy import event

from hornbook._store import evidence, learners, periods
from hornbook._store.evidence import Evidence, Origin
from hornbook.server.console import learner_work
from hornbook_kernel.trace_records import make_review_step
from tests.server.console.teachers import PRACTICE_PAGE, TOKEN

PLACE = "same-size-pieces/practice-with-hints"


def add_turns(db, whose, origin="page", **fields):
    for learner in whose:
        run = Evidence("run", PLACE, learner, 1_700_000_000_000, {"steps": []})
        turn = {"message": "Why?", "moment": "stuck", **fields}
        record = Evidence.record(PLACE, learner, None, turns=[turn])
        evidence.add(db, [run, record], Origin(origin, None, "agtr_1"))


def stuck_turns(page):
    [count] = page.texts("#moments li .aside")
    return int(count.split()[0])


@pytest.fixture
def short_periods(monkeypatch):
    monkeypatch.setattr(periods, "MOST_TURNS", 5)
    monkeypatch.setattr(periods, "_ROWS_A_STEP", 4)


def test_a_history_that_fits_is_shown_whole_with_no_notice(teacher, short_periods, monkeypatch):
    monkeypatch.setattr(periods, "MOST_LEARNERS", 2)
    teacher.add()
    teacher.client.app.state.store.run_now(add_turns, "abcde")

    page = teacher.at(PRACTICE_PAGE)
    assert (stuck_turns(page), page.texts("#period")) == (5, [])


def test_a_long_history_is_shown_in_periods_that_add_up_to_the_whole(on_either, short_periods):
    on_either.add()
    stored = on_either.client.app.state.store.run_now
    stored(add_turns, "ab" * 3)
    stored(add_turns, "zz", "try_out")
    stored(add_turns, "cd" * 3)

    latest = on_either.at(PRACTICE_PAGE)
    earlier = latest.follow("Earlier")
    first = earlier.follow("Earlier")
    assert "the latest 5 of 12 turns" in latest.texts("#period")[0]
    assert "covers 2 of 12 turns" in first.texts("#period")[0]
    assert list(map(stuck_turns, (latest, earlier, first))) == [5, 5, 2]
    assert "Earlier" not in first.texts("#period a")
    assert first.follow("Latest").texts("#period") == latest.texts("#period")
    whole = latest.follow("The whole history")
    assert (stuck_turns(whole), whole.texts("#period")) == (12, [])
    assert "4 learners took part" in whole.text
    downloaded = latest.follow("Download the records").response.json()
    assert len(downloaded["runs"]) == 12
    assert {e["user"]: len(e["turns"]) for e in downloaded["records"]} == dict.fromkeys("abcd", 3)
    assert on_either.at(f"{PRACTICE_PAGE}&history=old").status == 400


@pytest.mark.parametrize(("limit", "most"), [("MOST_LEARNERS", 2), ("MOST_ROWS", 4)])
def test_a_period_also_ends_at_so_many_learners_or_rows(
    teacher, short_periods, monkeypatch, limit, most
):
    monkeypatch.setattr(periods, limit, most)
    teacher.add()
    teacher.client.app.state.store.run_now(add_turns, "abcdef")

    page = teacher.at(PRACTICE_PAGE)
    assert "the latest 2 of 6 turns" in page.text
    assert page.follow("Earlier").texts(".learners h3") != page.texts(".learners h3")


def test_reading_stops_when_the_browser_leaves(teacher, short_periods, monkeypatch):
    teacher.add()
    teacher.client.app.state.store.run_now(add_turns, "a" * 400)
    steps, read_step = [], periods.read_step
    monkeypatch.setattr(periods, "read_step", lambda *given: steps.append(1) or read_step(*given))
    path, _, query = f"{PRACTICE_PAGE}&history=all".partition("?")
    scope = {"type": "http", "method": "GET", "path": path, "query_string": query.encode()}
    scope |= {"headers": [(b"authorization", f"Bearer {TOKEN}".encode())], "scheme": "http"}
    sent = []

    async def receive():
        while not steps:
            await asyncio.sleep(0)
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    teacher.client.portal.call(teacher.client.app, scope, receive, send)

    assert sent[0]["status"] == 499
    assert 0 < len(steps) < 20


def test_progress_is_in_pages_and_finds_who_struggled_by_an_index(on_either, monkeypatch):
    monkeypatch.setattr(learner_work, "LEARNERS_A_PAGE", 2)
    course, store = on_either.add(), on_either.client.app.state.store
    ada, _, cy = (store.run_now(learners.create, "same-size-pieces", e).id for e in "ABC")
    store.run_now(add_turns, [cy], flag="struggling")
    store.run_now(add_turns, [ada], message='"flag":"struggling"')
    asked = []
    event.listen(store._reading_engine, "before_cursor_execute", lambda *e: asked.append(e[2:4]))

    first = course.follow("Progress")
    assert [row[:2] for row in first.rows()] == [["A", "Not started"], ["B", "Not started"]]
    assert [row[:2] for row in first.follow("Next").rows()] == [["C", "Not started Struggling"]]
    if not store.is_remote:
        query, values = next(each for each in asked if "struggling" in each[0])
        plan = store.run_now(
            lambda db: db.exec_driver_sql(f"EXPLAIN QUERY PLAN {query}", values).all()
        )
        assert "ix_evidence_struggling" in repr(plan)


def test_a_served_page_says_that_its_marks_are_of_the_latest_replies(teacher, monkeypatch):
    monkeypatch.setattr("hornbook._pages.class_summary._MOST_IN_TALLY", 2)
    teacher.add()
    review = {"outcome": "passed", "content": "Why?", "attempt_details": []}
    run = Evidence("run", PLACE, "a", 1, {"steps": [make_review_step(review, "Hi")]})
    teacher.client.app.state.store.run_now(evidence.add, [run] * 3, Origin("page"))

    assert "The latest 2 replies" in teacher.at(PRACTICE_PAGE).text
