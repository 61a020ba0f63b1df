"""What waits for the store is on the disk, so it outlasts the process that took it."""

import asyncio
import shutil
import threading
import time
from contextlib import closing

import pytest

from hornbook._store import Store, backlog, learners, retention, tables
from hornbook._store.spool import Write, kind_of, new_name
from tests.notices import break_store, eventually
from tests.server.adults.conftest import CARING, DISCLOSURE, POSSIBLE
from tests.server.adults.test_failed_turns import count
from tests.server.learner.course import KEYED
from tests.server.test_store import everything

pytestmark = pytest.mark.filterwarnings("ignore:.*no reviewer")


@pytest.fixture(autouse=True)
def no_holding(monkeypatch):
    monkeypatch.setattr(backlog, "HOLD_SECONDS", 0)


@pytest.fixture
def doomed(school, store):
    """A server whose store fails for good while its model is writing, if it is asked to `break`."""

    def chat(request):
        if "break" in request.messages[-1]["content"]:
            break_store(server.app.state.store)
        return "Try halving it."

    server = school(chat=chat, **store)
    server.spool = server.app.state.store.spool
    return server


def test_another_process_stores_a_pages_turn_and_concern_once(doomed, school, store, tmp_path):
    learner = doomed.learner()
    answer = learner("talk/messages", message="break it", write_id="first")
    assert answer["kept"] is False
    assert (
        learner("talk/messages", message=DISCLOSURE, write_id="second")["reply"]["text"] == CARING
    )
    shutil.copytree(doomed.spool.folder, tmp_path / "copy")

    for _ in range(2):
        shutil.copytree(tmp_path / "copy", doomed.spool.folder, dirs_exist_ok=True)
        learner.client = heir = school(**store)
        eventually(lambda: not doomed.spool.names())

        history = learner("talk/history")
        assert [turn["message"] for turn in history["turns"]] == ["break it", DISCLOSURE]
        [concern] = heir.concerns()
        assert (concern.words, concern.conversation) == (DISCLOSURE, history["conversation_id"])
        assert concern.learner.startswith("lrn_")
        assert heir.failed() == []
    assert (
        learner("talk/messages", message="break it", write_id="first")["run_id"] == answer["run_id"]
    )


def test_another_process_stores_what_the_api_answered(doomed, school, store):
    first = doomed.run(input="one", user="ana").json()["conversation_id"]
    doomed.run(input="break", user="ana", conversation_id=first)
    assert doomed.run(input=POSSIBLE, user="ben").json()["kept"] is False
    assert doomed.run(input=DISCLOSURE, user="ana", conversation_id=first).status_code == 200

    heir = school(**store)
    eventually(lambda: not doomed.spool.names())

    assert [(each.learner, each.words) for each in heir.concerns()] == [
        ("ben", POSSIBLE),
        ("ana", DISCLOSURE),
    ]
    assert (heir.stored(count, tables.runs), heir.failed()) == (3, [])
    heir.run(input="three", conversation_id=first)
    said = [each["content"] for each in heir.asked[-1].messages if each["role"] == "user"]
    assert said == ["one", "break", "three"]


def test_a_turn_that_is_stored_late_takes_its_place_in_the_history(doomed, school, store, tmp_path):
    first = doomed.run(input="one").json()["conversation_id"]
    doomed.run(input="break", conversation_id=first)
    doomed.spool.folder.rename(tmp_path / "away")
    heir = school(**store)
    heir.stored(lambda db: db.execute(tables.tickets.delete()))
    assert heir.run(input="three", conversation_id=first).json()["kept"]

    (tmp_path / "away").rename(doomed.spool.folder)
    eventually(lambda: not doomed.spool.names())

    heir.run(input="four", conversation_id=first)
    said = [each["content"] for each in heir.asked[-1].messages if each["role"] == "user"]
    assert said == ["one", "break", "three", "four"]


def test_forgetting_a_learner_removes_what_waits_for_them(doomed, store):
    break_store(doomed.app.state.store)
    for user in ("ana", "ben"):
        doomed.run(input=f"zebra of {user}", user=user)

    with closing(Store.open(**store)) as opened:
        retention.forget_in_steps(opened, "ana")

    waiting = b"".join(file.read_bytes() for file in doomed.spool.folder.iterdir())
    assert (b"of ana" in waiting, b"of ben" in waiting) == (False, True)
    assert doomed.spool.folder.stat().st_mode & 0o077 == 0


def test_a_reply_waits_for_a_database_that_is_restarting(school, store, monkeypatch):
    monkeypatch.setattr(backlog, "HOLD_SECONDS", 60)

    def chat(_):
        threading.Timer(0.5, break_store(server.app.state.store)).start()
        return "Hi."

    server = school(chat=chat, **store)

    # SQLite is on the same disk as what waits for it, so nothing would be gained.
    assert server.run(input="zebra").json()["kept"] is ("database_url" in store)
    eventually(lambda: server.get("/health?ready").json()["status"] == "ok")
    assert "zebra" in server.stored(everything)


def test_health_is_200_while_the_store_is_down_unless_readiness_is_asked(school, tmp_path):
    server = school(data_dir=tmp_path / "data")
    assert server.get("/health?ready").status_code == 200
    break_store(server.app.state.store)

    eventually(lambda: server.get("/health?ready").status_code == 503)
    assert server.get("/health").status_code == 200


def test_past_its_limit_the_disk_takes_no_more_and_memory_does(tmp_path, monkeypatch):
    monkeypatch.setattr(backlog, "MOST_WAITING", 2)
    written = []

    async def main(waiting):
        waiting.handle("note", lambda _, data: written.append(data["n"]))
        async with waiting.running():
            for number in range(3):
                await waiting.add(Write("note", {"n": number}), "down")
            assert len(opened.spool.names()) == 2

    monkeypatch.setattr(backlog, "RETRY_SECONDS", 3600)
    with closing(Store.open(tmp_path)) as opened:
        asyncio.run(main(backlog.Backlog(opened)))
    assert (written, opened.spool.names()) == ([0, 1, 2], [])


def test_a_file_that_cannot_be_read_is_left_and_reported(school, tmp_path):
    (folder := tmp_path / "data" / "waiting").mkdir(parents=True)
    (file := folder / "1.a.b.message.write").write_text('{"format": "x", "version": 2}')

    server = school(data_dir=tmp_path / "data")

    eventually(lambda: server.get("/health").json().get("records_lost") == 1)
    assert file.exists()


def test_a_write_to_a_store_that_hangs_goes_to_the_disk_too(tmp_path, monkeypatch):
    monkeypatch.setattr(backlog, "SLOW_SECONDS", 0.05)
    answers = threading.Event()

    async def main(waiting):
        waiting.handle("note", lambda *_: answers.wait(60))
        async with waiting.running():
            assert not await waiting.keep(Write("note", {}, is_concern=True))
            assert len(opened.spool.names()) == 1
            answers.set()

    with closing(Store.open(tmp_path)) as opened:
        asyncio.run(main(backlog.Backlog(opened)))
    assert opened.spool.names() == []


@pytest.mark.parametrize("where", ["api", "page"])
def test_a_waiting_turn_is_not_added_after_its_message_was_sent_again(
    doomed, school, store, tmp_path, where
):
    """Its process was killed between writing the file and sending the answer."""
    learner = doomed.learner()
    first = doomed.run(input="one").json()["conversation_id"]

    def send(server, message):
        if where == "page":
            learner.client = server
            return learner("talk/messages", message=message, write_id=message)
        body, headers = {"input": message, "conversation_id": first}, {"Idempotency-Key": message}
        return server.post("/v1/agents/plain/runs", json=body, headers=KEYED | headers).json()

    send(doomed, "break")
    doomed.spool.folder.rename(tmp_path / "away")
    heir = school(**store)
    for table in (tables.tickets, tables.idempotency_keys):
        heir.stored(lambda db, table=table: db.execute(table.update(), {"expires": 1}))
    again = send(heir, "break")

    (tmp_path / "away").rename(doomed.spool.folder)
    eventually(lambda: not doomed.spool.names())

    assert send(heir, "break")["run_id"] == again["run_id"]
    send(heir, "end")
    said = [each["content"] for each in heir.asked[-1].messages if each["role"] == "user"]
    assert (said.count("break"), heir.failed()) == (1, [])


def forget(store, learner):
    with closing(Store.open(**store)) as opened:
        return retention.forget_in_steps(opened, learner)


def test_forgetting_reaches_files_that_name_only_a_conversation_or_a_browser(doomed, store):
    learner = doomed.learner()
    [enrolled] = doomed.stored(learners.list_in_course, "maths")
    theirs = doomed.run(input="one", user="ana").json()["conversation_id"]
    doomed.run(input="break", conversation_id=theirs)
    doomed.run(input=DISCLOSURE, conversation_id=theirs)
    learner("talk/messages", message=DISCLOSURE)
    assert {file.stat().st_mode & 0o077 for file in doomed.spool.folder.iterdir()} == {0}

    assert [forget(store, each)["waiting"] for each in ("ana", enrolled.id)] == [2, 1]
    assert list(doomed.spool.folder.iterdir()) == []


@pytest.mark.parametrize("where", ["api", "proxy"])
def test_a_forgotten_learner_does_not_come_back_from_another_disk(school, store, tmp_path, where):
    settings = store | ({"learner_header": "X-User"} if where == "proxy" else {})
    server = school(**settings)
    spool = server.app.state.store.spool
    if where == "proxy":
        ana = server.learner(headers={"X-User": "ana"})
        [id] = [each.id for each in server.stored(learners.list_in_course, "maths")]
        ben = server.learner(headers={"X-User": "ben"})
        break_store(server.app.state.store)
        ana("talk/messages", message=f"{DISCLOSURE} zebra")
        ben("talk/messages", message=DISCLOSURE)
    else:
        id = "ana"
        break_store(server.app.state.store)
        server.run(input=f"{DISCLOSURE} zebra", user="ana")
        server.run(input="zebra", user="ana")
        server.run(input=DISCLOSURE, user="ben")
    spool.folder.rename(tmp_path / "away")

    forget(store, id)
    (tmp_path / "away").rename(spool.folder)
    heir = school(**settings)
    eventually(lambda: not spool.names())

    assert [each.words for each in heir.concerns()] == [DISCLOSURE]
    kept = heir.stored(everything)
    assert ("zebra" in kept, f"'{id}'" in kept) == (False, False)


def test_what_a_forgotten_learner_sends_afterwards_is_stored(doomed, school, store):
    forget(store, "ana")
    break_store(doomed.app.state.store)
    doomed.run(input=DISCLOSURE, user="ana")

    heir = school(**store)
    eventually(lambda: not doomed.spool.names())

    assert [each.learner for each in heir.concerns()] == ["ana"]


def test_a_half_written_file_is_never_stored_and_can_be_forgotten(tmp_path):
    with closing(Store.open(tmp_path)) as opened:
        opened.spool.folder.mkdir()
        draft = opened.spool.folder / f"{new_name(Write('message', {}, 'ana'))}.part"
        draft.write_text('{"words": "zeb')

        assert opened.spool.names() == []
        retention.forget_in_steps(opened, "ana")

    assert not draft.exists()


def test_a_sweep_removes_old_files_except_concerns_and_old_notes_of_erasure(tmp_path):
    old = time.time_ns() - 31 * tables.DAY_MS * 10**6
    writes = [
        Write("old", {}, made_ns=old),
        Write("concern", {}, None, True, old),
        Write("new", {}),
    ]
    with closing(Store.open(tmp_path)) as opened:
        for each in writes:
            opened.spool.put(new_name(each), each)
        retention.forget_in_steps(opened, "ana")
        opened.run_now(lambda db: db.execute(tables.erasures.update(), {"at": writes[0].at}))

        retention.sweep(opened, keep_days=7)

        assert sorted(map(kind_of, opened.spool.names())) == ["concern", "new"]
        assert opened.run_now(count, tables.erasures) == 0
