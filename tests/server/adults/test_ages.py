"""`keep_days` goes by each message's age, and a store of revision 3 opens whole."""

import json
import time
from contextlib import closing

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData

from hornbook._store import Store, engines, retention
from hornbook._store.message_ages import Ages, without_old
from hornbook._store.tables import DAY_MS
from hornbook_kernel.step_protocol.conversation import Conversation, Summary
from tests.server.conftest import store  # noqa: F401
from tests.server.test_store import everything

pytestmark = pytest.mark.filterwarnings("ignore:.*no reviewer")

CONVERSATION = "agtc_" + "1" * 32


@pytest.fixture
def wait_days(monkeypatch):
    def wait(days):
        clock, clock_ns = time.time, time.time_ns
        monkeypatch.setattr(time, "time", lambda: clock() + days * 86_400)
        monkeypatch.setattr(time, "time_ns", lambda: clock_ns() + days * DAY_MS * 10**6)

    return wait


def said(*texts):
    return [{"role": role, "content": text} for text in texts for role in ("user", "assistant")]


def test_an_old_message_is_not_sent_shown_or_kept_though_the_chat_goes_on(school, store, wait_days):  # noqa: F811
    server = school(keep_days=30, **store)
    learner = server.learner()
    learner("talk/messages", message="ancient")
    idle = server.run(input="forgotten", user="ana").json()["conversation_id"]
    wait_days(20)
    learner("talk/messages", message="recent")
    server.run(input="lately", conversation_id=idle)
    assert "forgotten" in repr(server.asked[-1].messages)
    wait_days(20)
    learner("talk/messages", message="today")

    sent = [each["content"] for each in server.asked[-1].messages if each["role"] == "user"]
    assert sent == ["recent", "today"]
    assert [turn["message"] for turn in learner("talk/history")["turns"]] == sent
    retention.sweep(server.app.state.store, 30)
    kept = server.stored(everything)
    assert [word in kept for word in ("ancient", "forgotten", "lately")] == [False, False, True]


def test_a_summary_is_as_old_as_the_first_message_that_it_may_tell_of():
    first = Conversation(said("a", "b"), summary=Summary("Of a.", 2)).to_json()
    ages = Ages([10, 10]).after_turn(first, 20)
    # The first turn has since been trimmed away, and only the summary tells of it.
    second = Conversation(said("b", "c"), summary=Summary("Of a.", 0)).to_json()
    ages = ages.after_turn(second, 30)

    assert without_old(second, ages, 10) == (second, Ages([20, 20, 30, 30], 10))
    assert without_old(second, ages, 11) == (second | {"summary": None}, Ages([20, 20, 30, 30]))


def write_revision_3(store, rows):  # noqa: F811
    if "data_dir" in store:
        store["data_dir"].mkdir()
        engine = engines.sqlite_engine(store["data_dir"] / "hornbook.sqlite3")
    else:
        engine, _ = engines.postgres_engine(store["database_url"])
    with engine.begin() as db:
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", "hornbook._store:migrations")
        command.upgrade(config, "3")
        (tables := MetaData()).reflect(db)
        for name, row in rows:
            db.execute(
                tables.tables[name].insert(),
                row | {"content": json.dumps(row["content"], separators=(",", ":"))},
            )
    engine.dispose()


def old_run(at, message, outcome, **about):
    steps = [
        {"nodeType": "input", "output": {"message": message}},
        {"nodeType": "vetting", "output": {"outcome": outcome, "attempt_details": []}},
    ]
    row = {"kind": "run", "activity": "plain", "learner": "ana", "origin": "api", "at": at}
    return "evidence", row | {"content": {"steps": steps[not message :]}} | about


def test_a_store_of_revision_3_lists_its_concerns_and_ages_its_messages(school, store):  # noqa: F811
    days_ago = [retention.now() - days * DAY_MS for days in (60, 40, 5, 4)]
    content = Conversation(said("swept", "ancient", "recent"), summary=Summary("Of old.", 2))
    conversation = {"id": CONVERSATION, "agent": "plain", "learner": "ana", "tickets_issued": 2}
    conversation |= {"turns": 3, "at": days_ago[2], "content": content.to_json()}
    write_revision_3(
        store,
        [
            ("conversations", conversation),
            old_run(days_ago[1], "ancient", "passed", conversation=CONVERSATION, run="agtr_1"),
            old_run(days_ago[2], "recent é", "attention", conversation=CONVERSATION, run="agtr_2"),
            old_run(days_ago[3], "", "attention", origin="gateway"),
            old_run(days_ago[3], "a trial", "attention", origin="try_out", run="agtr_3"),
            old_run(days_ago[3], '"outcome":"attention"', "passed", run="agtr_4"),
        ],
    )
    server = school(**store)

    found = [(each.source, each.words, each.learner, each.closed_at) for each in server.concerns()]
    assert found == [("message", "recent é", "ana", None), ("gateway", None, "ana", None)]
    assert server.teacher("/console/concerns").follow("Read the conversation").status == 200
    with closing(Store.open(**store)) as opened:
        assert "swept" in opened.run_now(everything)
        retention.sweep(opened, 30)
        assert not any(old in opened.run_now(everything) for old in ("swept", "ancient", "Of old"))
    server.run(input="today", conversation_id=CONVERSATION)
    assert [each["content"] for each in server.asked[-1].messages[1:]] == ["recent"] * 2 + ["today"]
