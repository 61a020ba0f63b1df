"""Runs, to be read back by their ids."""

import re
from collections.abc import Sequence
from typing import Final

from sqlalchemy import Connection, select

from hornbook._io.clock import now
from hornbook._store.statements import insert
from hornbook._store.tables import runs
from hornbook_kernel.values import Map

ID: Final = re.compile(r"agtr_[0-9a-f]{32}")


def add(db: Connection, run: Map, learner: str | None, media_folder: str | None) -> None:
    about = {"id": run["id"], "agent": run["agent"], "conversation": run["conversation_id"]}
    about |= {"learner": learner, "media_folder": media_folder, "content": run, "at": now()}
    insert(db, runs, about)


def read(db: Connection, id: str, agent: str, since: int) -> Map | None:
    run: Map | None = db.scalar(
        select(runs.c.content).filter_by(id=id, agent=agent).where(runs.c.at >= since)
    )
    return run


def exists(db: Connection, id: str) -> bool:
    return db.scalar(select(runs.c.id).filter_by(id=id)) is not None


def by_id(db: Connection, ids: Sequence[str]) -> dict[str, Map]:
    """Those of these runs that are still kept."""
    rows = db.execute(select(runs.c.id, runs.c.content).where(runs.c.id.in_(ids)))
    return {row.id: row.content for row in rows}


def keep_newest(db: Connection, count: int) -> None:
    newest = select(runs.c.id).order_by(runs.c.at.desc()).limit(count)
    db.execute(runs.delete().where(runs.c.id.not_in(newest)))
