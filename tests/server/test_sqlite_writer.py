"""Transactions that wait for SQLite's writer share a commit, and each is still whole."""

import asyncio
import threading
from contextlib import closing

import pytest
from sqlalchemy import event, select

from hornbook._store import Store, sqlite_writer, statements, tables


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_writer, "_GROUP_SECONDS", 3600)
    with closing(Store.open(tmp_path)) as opened:
        yield opened


def add(name, then=lambda _: None):
    def work(db):
        statements.insert(db, tables.salts, {"id": name, "salt": ""})
        then(db)
        return name

    return work


def fail(_):
    raise ValueError


def stored(store):
    return set(store.read_now(lambda db: db.scalars(select(tables.salts.c.id)).all()))


def together(store, *works):
    """Give each one's result, or its error's code or type."""
    all_are_waiting = threading.Event()

    def first(db):
        all_are_waiting.wait(60)
        return works[0](db)

    async def main():
        tasks = [asyncio.create_task(store.run(work)) for work in (first, *works[1:])]
        await asyncio.sleep(0)
        all_are_waiting.set()
        return await asyncio.gather(*tasks, return_exceptions=True)

    return [e if isinstance(e, str) else getattr(e, "code", type(e)) for e in asyncio.run(main())]


def test_waiting_transactions_share_one_commit(opened):
    commits = []
    event.listen(opened._sqlite_writer._connection, "commit", commits.append)

    assert together(opened, *map(add, "abc")) == ["a", "b", "c"]
    assert (stored(opened), len(commits)) == ({"a", "b", "c"}, 1)


def test_one_that_fails_is_undone_alone(opened):
    works = [add("a", fail), add("b"), add("c", fail), add("d", add("b")), add("e")]

    assert together(opened, *works) == [ValueError, "b", ValueError, "store_unavailable", "e"]
    assert stored(opened) == {"b", "e"}


def test_when_sqlite_undoes_a_whole_group_none_of_it_is_said_to_be_stored(opened):
    """A full disk does this too."""

    def undo_all(db):
        statements.send(db, "INSERT OR ROLLBACK INTO salts VALUES ('a', '')")

    told = together(opened, add("a"), add("b"), undo_all, add("d"))

    assert (told, stored(opened)) == ([*["store_unavailable"] * 3, "d"], {"d"})


def test_no_result_is_given_if_the_commit_fails(opened):
    dialect = opened._engine.dialect
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dialect, "do_commit", lambda db: db.execute("SELECT * FROM no_disk"))
        assert together(opened, add("a"), add("b")) == ["store_unavailable"] * 2

    assert (together(opened, add("c")), stored(opened)) == (["c"], {"c"})
