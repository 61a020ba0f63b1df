"""Reading all of a store's evidence for a command, a few hundred rows at a time.

Each batch has a short transaction of its own. So memory stays level, Ctrl-C is heard at once,
and a server that shares the store can go on clearing its log.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Final

from sqlalchemy import ColumnElement, Connection, func, select

from hornbook._store.database import Store
from hornbook._store.evidence import IS_COUNTED, Evidence, Records, read_batch
from hornbook._store.tables import evidence
from hornbook_kernel.values import as_text

_BATCH: Final = 500


class Scan:
    """The evidence that the store held when this was made, of one activity or of all."""

    def __init__(self, store: Store, activity: str | None = None) -> None:
        self._store = store
        self._wanted = [IS_COUNTED]
        if activity is not None:
            self._wanted.append(evidence.c.activity == activity)
        extent = select(func.count(), func.coalesce(func.max(evidence.c.id), 0))
        row = store.read_now(lambda db: db.execute(extent.where(*self._wanted)).one())
        self.count: int = row[0]
        self._wanted.append(evidence.c.id <= row[1])

    def __iter__(self) -> Iterator[tuple[int, Evidence]]:
        """Give each row's id and its evidence, oldest first."""
        last = 0
        while batch := self._store.read_now(_read_batch, *self._wanted, evidence.c.id > last):
            yield from batch
            last = batch[-1][0]


def whole_documents(
    store: Store, rows: Iterable[tuple[int, Evidence]], advance: Callable[[], None] = lambda: None
) -> Iterator[Evidence]:
    """Give each run as it comes, and then each record with its pieces put together.

    The pieces are read again, so that only one record is held at a time. `advance` is called once
    for each row.
    """
    pieces: dict[tuple[str | None, str | None, str], list[int]] = {}
    for row_id, item in rows:
        if item.kind == "run":
            yield item
            advance()
        else:
            group = as_text(item.document.get("learner_group"))
            pieces.setdefault((item.activity, item.learner, group), []).append(row_id)
    for (activity, learner, _), ids in pieces.items():
        records = Records()
        for item in _read_pieces(store, ids, activity, learner):
            records.add(item)
            advance()
        for record in records.all():
            yield replace(item, document=record)


def _read_pieces(
    store: Store, ids: Sequence[int], activity: str | None, learner: str | None
) -> Iterator[Evidence]:
    """Read these rows again, in order. One that has been removed since is left out.

    SQLite may have given a removed row's id to a new row, which can be anyone's.
    """
    for start in range(0, len(ids), _BATCH):
        for _, item in store.read_now(_read_batch, evidence.c.id.in_(ids[start : start + _BATCH])):
            if (item.kind, item.activity, item.learner) == ("record", activity, learner):
                yield item


def _read_batch(db: Connection, *wanted: ColumnElement[bool]) -> list[tuple[int, Evidence]]:
    return list(read_batch(db, _BATCH, *wanted))
