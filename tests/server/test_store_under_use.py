"""The store behind a pooler, through a restart, and while much is being removed from it."""

import asyncio
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psycopg
import pytest
from sqlalchemy import event, func, make_url, select, text

from hornbook._cli import main
from hornbook._io.clock import now
from hornbook._store import Store, backlog, idempotency, retention, tables
from hornbook._store.idempotency import Claim
from tests.needs import missing
from tests.notices import eventually
from tests.server.test_store import everything, within

pytestmark = pytest.mark.filterwarnings("ignore:.*no reviewer")


@pytest.fixture
def pooled(postgres):
    """The new database's URL through the PgBouncer whose query HORNBOOK_PGBOUNCER gives."""
    if not (query := os.environ.get("HORNBOOK_PGBOUNCER")):
        missing("HORNBOOK_PGBOUNCER does not name a PgBouncer in transaction mode")
    return f"{postgres.partition('?')[0]}?{query}"


def count(db, table):
    return db.scalar(select(func.count()).select_from(table))


def turns_stored(db):
    return db.scalar(select(func.sum(tables.conversations.c.turns)))


def files_of_tables(db):
    return db.scalar(text("SELECT pg_relation_filenode('evidence')"))


def test_every_turn_is_kept_behind_pgbouncer(serve, pooled):
    client = serve(database_url=pooled)

    def converse(learner):
        answers, thread = [], {"conversation": True}
        for _ in range(8):
            answers.append(client.run("tutor", input="a", user=learner, **thread).json())
            thread = {"conversation_id": answers[-1].get("conversation_id")}
        return [answer.get("kept") for answer in answers]

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(converse, "abcdef")) == [[True] * 8] * 6
    assert client.app.state.store.run_now(turns_stored) == 48


@contextmanager
def database_down(url):
    """As in a restart, every connection is cut and no new one is taken."""
    name = make_url(url).database
    with psycopg.connect(os.environ["HORNBOOK_POSTGRES"], autocommit=True) as server:
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        cut = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s"
        server.execute(cut, [name])
        yield
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def test_turns_that_are_answered_while_the_database_restarts_are_stored_after_it(
    serve, postgres, monkeypatch
):
    monkeypatch.setattr(backlog, "HOLD_SECONDS", 0.5)
    asked, release = threading.Semaphore(0), threading.Event()

    async def chat(request):
        if request.messages[-1]["content"] == "wait":
            asked.release()
            while not release.is_set():
                await asyncio.sleep(0.01)
        return f"{len(request.messages)} so far"

    client = serve(chat=chat, database_url=postgres)
    ids = [client.run("tutor", input="a").json()["conversation_id"] for _ in range(16)]
    with ThreadPoolExecutor(16) as threads:
        sent = [threads.submit(client.run, "tutor", input="wait", conversation_id=id) for id in ids]
        assert all(asked.acquire(timeout=60) for _ in ids)
        with database_down(postgres):
            release.set()
            answers = [each.result().json() for each in sent]

    assert {(each["output"]["text"], each["kept"]) for each in answers} == {("3 so far", False)}
    eventually(lambda: client.app.state.store.run_now(turns_stored) == 32)
    # A failed probe is remembered for a second.
    eventually(lambda: client.get("/health").json()["status"] == "ok")


def test_a_claim_that_could_not_be_renewed_is_lost_only_to_its_own_key(store):
    running, other, again = Claim.of("a", 1), Claim.of("b", 1), Claim.of("a", 1)
    with closing(Store.open(**store)) as opened:
        opened.run_now(idempotency.claim, running)
        opened.run_now(
            lambda db: db.execute(tables.idempotency_keys.update(), {"expires": now() - 1})
        )

        opened.run_now(idempotency.claim, other)
        assert opened.run_now(idempotency.not_held, [running, other]) == []
        opened.run_now(idempotency.claim, again)
        assert opened.run_now(idempotency.not_held, [running, other, again]) == [running]


@pytest.mark.parametrize("how", ["sweep", "forget"])
def test_much_is_removed_in_short_transactions(store, how, monkeypatch):
    monkeypatch.setattr(retention, "_ROWS_A_SEARCH", 500)
    rows = [{"kind": "run", "content": {}, "learner": "ada", "at": 1}] * 1100
    rows.append({"kind": "run", "content": {}, "learner": "bo", "at": now()})
    parts = [
        {"learner": learner, "place": "p", "part": part, "content": {}, "at": at}
        for learner, at in (("ada", 1), ("bo", now()))
        for part in "xy"
    ]
    sizes = []

    def note(connection, cursor, statement, *_):
        if statement.startswith("DELETE FROM evidence") and cursor.rowcount:
            sizes.append((connection.get_transaction(), cursor.rowcount))

    with closing(Store.open(**store)) as opened:
        opened.run_now(lambda db: db.execute(tables.evidence.insert(), rows))
        opened.run_now(lambda db: db.execute(tables.work.insert(), parts))
        event.listen(opened._engine, "after_cursor_execute", note)
        if how == "sweep":
            retention.sweep(opened, 1)
        else:
            assert retention.forget_in_steps(opened, "ada")["gateway"] == 1100

        assert [opened.run_now(count, each) for each in (tables.evidence, tables.work)] == [1, 2]
    assert max(size for _, size in sizes) == retention.ROWS_A_STEP
    assert len({transaction for transaction, _ in sizes}) == len(sizes)


def test_writes_go_on_while_erasing_waits_for_an_export(tmp_path):
    reading, done = threading.Event(), threading.Event()
    row = {"kind": "run", "content": "zebra", "learner": "ada", "at": 1}

    def export(db):
        count(db, tables.evidence)
        reading.set()
        done.wait(60)

    with closing(Store.open(tmp_path)) as store, ThreadPoolExecutor() as threads:
        store.run_now(lambda db: db.execute(tables.evidence.insert(), row))
        threads.submit(store.read_now, export)
        reading.wait(60)
        retention.forget_in_steps(store, "ada")
        erasing = threads.submit(store.erase_deleted)
        for _ in range(20):
            store.run_now(lambda db: db.execute(tables.evidence.insert(), row | {"content": "owl"}))
        assert not erasing.done()
        done.set()

        assert erasing.result()
        assert b"zebra" not in b"".join(file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize("way", ["postgres", "pooled"])
def test_forget_rewrites_no_table_under_a_live_server_and_says_so(serve, way, request, capsys):
    store = {"database_url": request.getfixturevalue(way)}
    serve(**store).run("echo", input="zebra", user="ada")
    before = within(store, files_of_tables)

    assert main(["forget", "ada", "--database-url", store["database_url"]]) == 0

    assert "files until that space is reused" in capsys.readouterr().err
    assert within(store, files_of_tables) == before
    assert "zebra" not in within(store, everything)


@pytest.mark.parametrize("others", [[], ["bo"]])
def test_forget_leaves_nothing_in_the_planners_samples(serve, postgres, others):
    client = serve(database_url=postgres)
    for user in ["zebra-ada"] * 3 + others * 3:
        client.run("echo", input=f"words of {user}", user=user)
    store = client.app.state.store

    def samples(db):
        return repr(db.execute(text("SELECT * FROM pg_stats WHERE schemaname = 'public'")).all())

    store.erase_deleted()
    assert "words of zebra" in store.run_now(samples)

    assert main(["forget", "zebra-ada", "--database-url", postgres]) == 0

    assert "zebra" not in store.run_now(samples)
    assert client.run("echo", input="again", user="cy").json()["kept"]
