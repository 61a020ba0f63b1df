"""Concerns: what a learner wrote that an adult should see, and whether one has dealt with it.

A concern holds its own copy of the words, so it outlasts the activity and any later edit.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Final, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, func, select

from hornbook._io.clock import now
from hornbook._store.concern_tables import concerns
from hornbook._store.statements import insert_unless_present
from hornbook_kernel.concerns import KINDS
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_list, iso_time

PAGE_SIZE: Final = 50

_c: Final = concerns.c
_OPEN: Final = _c.closed_at.is_(None)
_NEEDS_NOTICE: Final = {"notice_failures": 0, "notice_sent_to": None, "notified_at": None}


@dataclass(frozen=True, kw_only=True)
class Writing:
    """Something that a learner wrote, and where."""

    activity: str | None
    learner: str | None
    words: str | None
    """None where a gateway keeps no text."""
    at: int
    source: Literal["message", "answer", "draft", "note", "gateway"] = "message"
    conversation: str | None = None
    part: str | None = None
    """Which answer box, draft or set of notes it is."""


@dataclass(frozen=True, kw_only=True)
class StoredConcern(Writing):
    id: str
    level: str
    kinds: list[str]
    found_by: list[str]
    closed_at: int | None
    note: str | None
    notice_error: str | None
    notified_at: int | None

    def to_json(self) -> Map:
        return {
            "id": self.id,
            "at": iso_time(self.at),
            "activity": self.activity,
            "user": self.learner,
            "conversation_id": self.conversation,
            "source": self.source,
            "concern": {"level": self.level, "kinds": [*self.kinds], "by": [*self.found_by]},
            "words": self.words,
            "dealt_with_at": None if self.closed_at is None else iso_time(self.closed_at),
            "note": self.note,
        }


class OpenConcerns(NamedTuple):
    place: str | None
    total: int
    latest: int


class ConcernPage(NamedTuple):
    concerns: list[StoredConcern]
    number: int
    pages: int
    open: int


def add(db: Connection, id: str, writing: Writing, found: Mapping[str, Value]) -> None:
    """Record a result's `concern`. Under an id that is known, it adds to what was found before."""
    first = {"id": id, "level": found["level"], "kinds": [], "found_by": [], "notice_due": now()}
    insert_unless_present(db, concerns, vars(writing) | first)
    row = db.execute(select(concerns).filter_by(id=id).with_for_update()).one()
    changes: dict[str, object] = {
        "kinds": [kind for kind in KINDS if kind in (*row.kinds, *as_list(found["kinds"]))],
        "found_by": list(dict.fromkeys([*row.found_by, *as_list(found["by"])])),
    }
    if found["level"] == "clear" != row.level:
        # Whoever dealt with it, or was told of it, knew only of a possible concern.
        changes |= {"level": "clear", "closed_at": None, "notice_due": now(), **_NEEDS_NOTICE}
    db.execute(concerns.update().filter_by(id=id), changes)


def add_for_work(db: Connection, writing: Writing, found: Mapping[str, Value]) -> None:
    """A piece of work has at most one open concern, which gathers each passage that raised it."""
    same = {name: getattr(writing, name) for name in ("learner", "activity", "source", "part")}
    row = db.execute(select(_c.id, _c.words).filter_by(**same).where(_OPEN)).first()
    if row and (passage := writing.words or "") not in row.words:
        words = "\n".join(
            [*(line for line in row.words.split("\n") if line not in passage), passage]
        )
        db.execute(concerns.update().filter_by(id=row.id), {"words": words})
    add(db, row.id if row else new_id(), writing, found)


def new_id(key: str | None = None) -> str:
    """A message that is sent again under one key, a digest, is one concern."""
    return f"con_{key[:24] if key else secrets.token_hex(12)}"


def close(db: Connection, id: str, note: str) -> None:
    """If a colleague has just dealt with it, their note is kept and this one follows it."""
    before = get(db, id, lock=True)
    notes = [before.note] if before.note else []
    if note and note not in (before.note or "").split("\n\n"):
        notes.append(note)
    changes = {"closed_at": before.closed_at or now(), "note": "\n\n".join(notes) or None}
    db.execute(concerns.update().filter_by(id=id), changes | {"notice_due": None})


def reopen(db: Connection, id: str) -> None:
    db.execute(concerns.update().filter_by(id=get(db, id).id), {"closed_at": None})


def get(db: Connection, id: str, lock: bool = False) -> StoredConcern:
    query = _query().where(_c.id == id)
    if id.isascii() and id.isprintable():
        for concern in _read(db, query.with_for_update() if lock else query):
            return concern
    message = (
        "There is no such concern. It may have been erased with its learner, or because it was old."
    )
    raise HornbookError("concern_not_found", message, 404)


def page(db: Connection, number: int) -> ConcernPage:
    """Open concerns come first, clear before possible and oldest first. Then the latest closed."""
    total, closed = db.execute(select(func.count(), func.count(_c.closed_at))).one()
    pages = max(1, -(-total // PAGE_SIZE))
    number = min(max(1, number), pages)
    query = _query().order_by(_c.closed_at.desc().nulls_first(), _c.level, _c.at, _c.id)
    rows = _read(db, query.offset((number - 1) * PAGE_SIZE).limit(PAGE_SIZE))
    return ConcernPage(rows, number, pages, total - closed)


def count_open(db: Connection) -> list[OpenConcerns]:
    counted = select(_c.activity, func.count(), func.max(_c.at)).where(_OPEN)
    return [OpenConcerns(*row) for row in db.execute(counted.group_by(_c.activity))]


def read(db: Connection, *conditions: ColumnElement[bool]) -> list[StoredConcern]:
    """Oldest first."""
    return _read(db, _query().where(*conditions).order_by(_c.at, _c.id))


def _query() -> Select[*tuple[object, ...]]:
    return select(*(_c[field.name] for field in fields(StoredConcern)))


def _read(db: Connection, query: Select[*tuple[object, ...]]) -> list[StoredConcern]:
    return [StoredConcern(**row) for row in db.execute(query).mappings()]
