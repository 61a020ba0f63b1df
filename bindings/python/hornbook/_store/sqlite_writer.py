"""SQLite's one writer, which commits together the transactions that are waiting for it.

A commit waits for the disk, and that can take ten times as long as a turn's statements. With a
commit each, the disk would limit a server's turns long before the processor did.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any, Final, NamedTuple, TypeAlias

from sqlalchemy import Connection, Engine

from hornbook._store import statements

_GROUP_SECONDS: Final = 0.02
"""No more work joins a group after this long, since the first in it is waiting for the commit."""

_Work: TypeAlias = Callable[[Connection], Any]


class _Job(NamedTuple):
    work: _Work
    done: Future[Any]


class _Outcome(NamedTuple):
    result: object = None
    error: BaseException | None = None


class SqliteWriter:
    def __init__(self, engine: Engine, thread: Executor) -> None:
        self._engine = engine
        self._thread = thread
        self._connection: Connection | None = None
        self._waiting = deque[_Job]()

    def submit(self, work: _Work) -> Future[Any]:
        """The work is kept whole or not at all, and its result is given only after the commit."""
        self._waiting.append(job := _Job(work, Future()))
        self._thread.submit(self._write_group)
        return job.done

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def _write_group(self) -> None:
        if not self._waiting:
            return
        group = [self._waiting.popleft()]
        try:
            outcomes = self._commit(group)
        except BaseException as error:
            outcomes = [_Outcome(error=error)] * len(group)
        for job, outcome in zip(group, outcomes, strict=True):
            if outcome.error is None:
                job.done.set_result(outcome.result)
            else:
                job.done.set_exception(outcome.error)

    def _commit(self, group: list[_Job]) -> list[_Outcome]:
        """Do the group's one job, and add to the group any others that are waiting by then."""
        # The connection is kept, since borrowing it costs more than most work does.
        db = self._connection = self._connection or self._engine.connect()
        with _rolling_back_on_error(db), db.begin():
            # Take the write lock first: a reader that turns writer fails without waiting.
            statements.send(db, "BEGIN IMMEDIATE")
            closes_at = time.monotonic() + _GROUP_SECONDS
            outcomes = [_Outcome(group[0].work(db))]
            while self._waiting and time.monotonic() < closes_at:
                group.append(self._waiting.popleft())
                outcomes.append(_run_in_savepoint(db, group[-1].work))
        return outcomes


@contextmanager
def _rolling_back_on_error(db: Connection) -> Iterator[None]:
    """A failed commit can leave SQLite's transaction open, and with it the write lock."""
    driver: Any = db.connection.dbapi_connection
    try:
        yield
    except BaseException:
        driver.rollback()
        raise


def _run_in_savepoint(db: Connection, work: _Work) -> _Outcome:
    """An error undoes this work alone. If SQLite has undone the whole group, this raises."""
    statements.send(db, "SAVEPOINT job")
    try:
        outcome = _Outcome(work(db))
    except Exception as error:
        driver: Any = db.connection.dbapi_connection
        if not driver.in_transaction:
            raise
        statements.send(db, "ROLLBACK TO job")
        outcome = _Outcome(error=error)
    statements.send(db, "RELEASE job")
    return outcome
