"""Runs and learners' records, as `view` and `suggest` read them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, select

from hornbook.store.tables import evidence


@dataclass(frozen=True)
class Evidence:
    kind: Literal["run", "record"]
    activity: str | None
    learner: str | None
    at: int
    document: dict[str, Any]


def add(db: Connection, items: Iterable[Evidence], conversation: str | None = None) -> None:
    for item in items:
        about = {"activity": item.activity, "learner": item.learner, "conversation": conversation}
        db.execute(
            evidence.insert(), {"kind": item.kind, "at": item.at, "content": item.document} | about
        )


def read(db: Connection, activity: str | None = None) -> Iterator[Evidence]:
    """All of it, or one activity's, oldest first. Read it before the transaction ends."""
    query = select(evidence).order_by(evidence.c.id).execution_options(yield_per=500)
    for row in db.execute(
        query if activity is None else query.where(evidence.c.activity == activity)
    ):
        yield Evidence(row.kind, row.activity, row.learner, row.at, row.content)


def activities(db: Connection) -> list[str | None]:
    return sorted(db.scalars(select(evidence.c.activity).distinct()), key=lambda name: name or "")
