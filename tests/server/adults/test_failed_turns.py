"""A learner's words outlast a model that fails, a store that fails and a server that dies."""

import asyncio

import pytest
from sqlalchemy import func, select

from hornbook._store import Store, backlog, retention, tables, unanswered
from hornbook._store.concern_tables import unanswered as unanswered_table
from hornbook._store.concerns import Writing
from hornbook._store.spool import Write
from tests.notices import break_store, eventually
from tests.server.adults.conftest import POSSIBLE, down

pytestmark = pytest.mark.filterwarnings("ignore:.*no reviewer")


def count(db, table):
    return db.scalar(select(func.count()).select_from(table))


def test_the_words_are_stored_before_the_model_is_called(school, store):
    seen = []

    def chat(_):
        seen.extend(server.stored(lambda db: db.scalars(select(unanswered_table.c.message)).all()))
        seen.extend(each.level for each in server.concerns())
        return "Hi."

    server = school(chat=chat, **store)
    server.learner()("talk/messages", message=POSSIBLE)

    assert seen == [POSSIBLE, "possible"]
    assert server.stored(count, unanswered_table) == 0
    assert len(server.concerns()) == 1


def test_the_teacher_sees_a_failed_turn_and_why_and_the_learner_does_not(school, store):
    server = school(chat=down, **store)
    refused = server.learner().post("talk/messages", message="<b>what is 2+2</b>")
    server.run(input="and 3+3?", user="ana")

    assert (refused.status_code, "fire" in refused.text) == (502, False)
    page = server.teacher("/console/concerns").follow("no reply (2 in the last day)")
    assert page.texts("article .well") == ["and 3+3?", "<b>what is 2+2</b>"]
    assert all("The model is on fire." in why for why in page.texts(".reason"))
    assert "Maths: Talk" in page.text


def test_a_turn_whose_server_died_shows_once_its_time_is_up(school):
    server = school()
    said = Writing(activity="maths/talk", learner=None, words="hello?", at=1)
    server.stored(unanswered.add, "running", said, 60)
    server.stored(unanswered.add, "dead", said, 0)

    assert [(each.id, each.error["code"]) for each in server.failed()] == [
        ("dead", "server_stopped")
    ]


def test_a_turn_that_could_not_be_stored_is_stored_later_and_health_says_so(school, store):
    faults = []

    def chat(_):
        if not faults:
            faults.append(break_store(server.app.state.store))
        return "[REQUIRES_ATTENTION] Please find your teacher."

    server = school(chat=chat, **store)
    learner = server.learner()
    answer = learner("talk/messages", message="first", write_id="a" * 32)

    assert answer["kept"] is False
    assert server.get("/health").json() == {
        "status": "degraded",
        "store": "unavailable",
        "records_waiting": 1,
        "agents": 3,
    }
    faults[0]()
    eventually(lambda: server.get("/health").json() == {"status": "ok", "agents": 3})
    assert [(each.words, each.found_by) for each in server.concerns()] == [("first", ["marker"])]
    assert [turn["message"] for turn in learner("talk/history")["turns"]] == ["first"]
    assert server.failed() == []


def test_the_next_turn_follows_one_that_was_waiting(school, store, monkeypatch):
    monkeypatch.setattr(backlog, "RETRY_SECONDS", 3600)
    monkeypatch.setattr(backlog, "HOLD_SECONDS", 0)
    server = school(**store)
    learner = server.learner()
    mend = break_store(server.app.state.store, "INSERT INTO runs")
    learner("talk/messages", message="first")
    mend()
    learner("talk/messages", message="second")

    assert "first" in repr(server.asked[-1].messages)
    assert [turn["message"] for turn in learner("talk/history")["turns"]] == ["first", "second"]


def test_a_waiting_turn_does_not_bring_back_a_forgotten_learner(school, store):
    server = school(**store)
    mend = break_store(server.app.state.store, "INSERT INTO runs")
    assert server.run(input=POSSIBLE, user="ana").json()["kept"] is False
    server.stored(retention.forget, "ana")
    mend()

    eventually(lambda: server.get("/health").json()["status"] == "ok")
    assert server.concerns() == []
    assert server.stored(count, tables.runs) == 0


def test_a_full_backlog_keeps_its_concerns_and_one_bad_write_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(backlog, "MOST_IN_MEMORY", 3)
    written = []

    async def main(waiting):
        waiting.handle("bad", lambda db, _: db.exec_driver_sql("SELECT * FROM nowhere"))
        waiting.handle("good", lambda _, data: written.append(data["name"]))
        async with waiting.running():
            await waiting.add(Write("bad", {}, is_concern=True), "down")
            for name in ("concern", "older", "newer"):
                await waiting.add(Write("good", {"name": name}, None, name == "concern"), "down")
        return waiting.lost

    opened = Store.open()
    try:
        assert asyncio.run(main(backlog.Backlog(opened))) == 2
    finally:
        opened.close()
    assert written == ["concern", "newer"]
