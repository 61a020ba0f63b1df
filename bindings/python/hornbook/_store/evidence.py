"""Runs and learners' records, as `view` and `suggest` read them.

Each is filed under an activity: an agent's slug, a gateway's id, or `<course code>/<key>`.
A record is kept in pieces, one for each turn or batch of events.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final, Literal, Self

from sqlalchemy import ColumnElement, Connection, select

from hornbook._io.clock import now
from hornbook._store.statements import Statement, insert, named
from hornbook._store.tables import IS_STRUGGLING, evidence
from hornbook_kernel.values import Map, Value, as_list, as_text

_LONGEST_ACTIVITY: Final = 120
IS_COUNTED: Final = evidence.c.origin != "try_out"

_c: Final = evidence.c
_EVENT_PIECES: Final = Statement(
    select(_c.content)
    .filter_by(**named("learner", "activity"), run=None)
    .where(_c.origin != "gateway")
    .order_by(_c.id)
)
_TURN_PIECE: Final = Statement(
    select(_c.id, _c.content)
    .filter_by(**named("run", "activity", "learner"), kind="record")
    .with_for_update()
)
_REPLACE: Final = Statement(evidence.update().filter_by(**named("id")).values(named("content")))
_FIND_RUN: Final = Statement(select(_c.id).filter_by(**named("run")).limit(1))


@dataclass(frozen=True)
class Evidence:
    kind: Literal["run", "record"]
    activity: str | None
    learner: str | None
    at: int
    document: Map

    @classmethod
    def record(
        cls,
        place: str,
        learner: str,
        group: str | None,
        events: Sequence[Value] = (),
        turns: Sequence[Map] = (),
    ) -> Self:
        record: Map = {"user": learner, **({"learner_group": group} if group else {})}
        record["activity"] = place.rpartition("/")[2][:_LONGEST_ACTIVITY]
        record |= {"events": [*events], "turns": [*turns]}
        return cls("record", place, learner, now(), record)


@dataclass(frozen=True)
class Origin:
    origin: Literal["gateway", "api", "page", "try_out"]
    """What a teacher leaves in trying a course out is read back only by that try-out."""
    conversation: str | None = None
    run: str | None = None


_GATEWAY: Final = Origin("gateway")


class Records:
    """The pieces put together: a record for each activity, learner and group."""

    def __init__(self) -> None:
        self._records: dict[tuple[str | None, ...], Map] = {}

    def add(self, item: Evidence) -> None:
        piece = item.document
        whose = (item.activity, item.learner, as_text(piece.get("learner_group")))
        if (record := self._records.setdefault(whose, piece)) is not piece:
            for key in ("events", "turns"):
                as_list(record[key]).extend(as_list(piece[key]))

    def all(self) -> list[Map]:
        return list(self._records.values())


def add(db: Connection, items: Iterable[Evidence], origin: Origin = _GATEWAY) -> None:
    for item in items:
        about = {"activity": item.activity, "learner": item.learner, **vars(origin)}
        insert(db, evidence, {"kind": item.kind, "at": item.at, "content": item.document} | about)


def read(
    db: Connection, activity: str | None = None, learner: str | None = None
) -> Iterator[Evidence]:
    """All of it, or one activity's, oldest first. Read it before the transaction ends."""
    query = select(evidence).where(IS_COUNTED).order_by(evidence.c.id)
    for column, wanted in ((evidence.c.activity, activity), (evidence.c.learner, learner)):
        query = query if wanted is None else query.where(column == wanted)
    for row in db.execute(query.execution_options(yield_per=500)):
        yield Evidence(row.kind, row.activity, row.learner, row.at, row.content)


def read_batch(
    db: Connection, most: int, *wanted: ColumnElement[bool]
) -> Iterator[tuple[int, Evidence]]:
    """Give the oldest rows that are wanted, each with its id. Read them inside the transaction."""
    query = select(_c.id, _c.kind, _c.activity, _c.learner, _c.at, _c.content).where(*wanted)
    for id, *row in db.execute(query.order_by(_c.id).limit(most)):
        yield id, Evidence(*row)


def activities(db: Connection) -> list[str | None]:
    """In order. Each is found by one step through the index, however many rows it has."""
    first = select(_c.activity).where(IS_COUNTED).order_by(_c.activity).limit(1)
    names: list[str | None] = list(db.scalars(first.where(_c.activity.is_(None))))
    name = db.scalar(first.where(_c.activity.is_not(None)))
    while name is not None:
        names.append(name)
        name = db.scalar(first.where(_c.activity > name))
    return sorted(names, key=lambda name: name or "")


def events_of(db: Connection, place: str, learner: str) -> list[Map]:
    pieces = _EVENT_PIECES.rows(db, learner=learner, activity=place)
    return [event for [piece] in pieces for event in piece["events"]]


def struggling(db: Connection, places: Sequence[str]) -> set[tuple[str, str]]:
    """Each learner and activity with a turn that is flagged so, found without reading the turns."""
    flagged = select(_c.learner, _c.activity).where(_c.activity.in_(places), IS_STRUGGLING)
    rows = db.execute(flagged.distinct())
    return {(row.learner, row.activity) for row in rows}


def turns_of(db: Connection, conversations: Sequence[str], most: int, since: int = 0) -> list[Map]:
    """The latest, oldest first."""
    c = evidence.c
    pieces = select(c.content).where(c.conversation.in_(conversations), c.kind == "record")
    pieces = pieces.where(evidence.c.at >= since)
    latest = list(db.scalars(pieces.order_by(evidence.c.id.desc()).limit(most)))
    return [piece["turns"][0] for piece in reversed(latest)]


def turns_around(db: Connection, conversation: str, at: int, most: int) -> list[Map]:
    """Up to `most` turns that ended before this time, and as many since, oldest first."""
    c = evidence.c
    pieces = select(c.content).filter_by(conversation=conversation, kind="record").limit(most)
    before = list(db.scalars(pieces.where(c.at < at).order_by(c.id.desc())))
    since = db.scalars(pieces.where(c.at >= at).order_by(c.id))
    return [piece["turns"][0] for piece in (*reversed(before), *since)]


def amend_turn(db: Connection, place: str, learner: str, run: str, changes: Map) -> bool:
    """Whether this learner has such a turn."""
    for id, piece in _TURN_PIECE.rows(db, run=run, activity=place, learner=learner):
        piece["turns"][0] |= changes
        _REPLACE.run(db, id=id, content=piece)
        return True
    return False


def has_run(db: Connection, run: str) -> bool:
    return _FIND_RUN.value(db, run=run) is not None


def page_run(db: Connection, run: str) -> Map | None:
    own = select(evidence.c.content).filter_by(run=run, kind="run")
    found: Map | None = db.scalar(own.where(evidence.c.origin != "api"))
    return found
