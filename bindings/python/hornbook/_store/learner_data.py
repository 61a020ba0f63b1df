"""Everything that is kept about one learner, for them or their family to have."""

import base64
import json
from dataclasses import dataclass, field
from typing import Final

from sqlalchemy import Connection, Table, select

from hornbook._store import answers, evidence, learners, sections, transcripts, work
from hornbook._store.tables import METADATA
from hornbook._store.transcripts import Transcript
from hornbook_kernel.values import Map, Value, as_list, as_map, as_maps, as_text, iso_time

FORMAT: Final = "hornbook.learner-data"

_TOLD_ANOTHER_WAY: Final = ("learners", "evidence")
# The first four hold what would let someone in, counts, or copies of replies. A concern holds a
# safeguarding lead's notes, which must not reach a family by accident.
_NOT_GIVEN: Final = ("visitors", "idempotency_keys", "receipts", "allowances", "concerns")


@dataclass(frozen=True)
class ActivityData:
    """A learner's work in one activity."""

    place: str
    events: list[Map]
    transcript: Transcript
    drafts: Map = field(default_factory=dict)
    handed_in: Map = field(default_factory=dict)
    notes: Map = field(default_factory=dict)


def read_activity(db: Connection, place: str, learner: str, before: int | None) -> ActivityData:
    """With one page of turns: the latest, or those before `before`."""
    events = answers.read(db, place, [learner]).get(learner, [])
    transcript = transcripts.of_learner(db, place, learner, before)
    return ActivityData(place, events, transcript, *_written(db, place, learner))


def read_all(db: Connection, learner: str) -> tuple[Map, list[ActivityData]]:
    """The learner's data as one JSON document, and their whole work by activity."""
    records, runs = evidence.Records(), list[Map]()
    places: dict[str, tuple[list[Map], list[Map]]] = {}
    for item in evidence.read(db, learner=learner):
        events, turns = places.setdefault(item.activity or "", ([], []))
        if item.kind == "run":
            runs.append(item.document)
        else:
            events += as_maps(item.document.get("events"))
            turns += as_maps(item.document.get("turns"))
            records.add(item)
    document: Map = {"format": FORMAT, "version": 1, "learner": _describe(db, learner)}
    document |= {"records": [*records.all()], "runs": [*runs]}
    for table in METADATA.sorted_tables:
        if "learner" in table.c and table.name not in _TOLD_ANOTHER_WAY + _NOT_GIVEN:
            document["api_runs" if table.name == "runs" else table.name] = _rows(db, table, learner)
    for part in as_maps(document["work"]):
        places.setdefault(as_text(part["place"]), ([], []))
    by_id = {as_text(run.get("run_id")): run for run in runs}
    return document, [
        ActivityData(place, events, Transcript(turns, by_id), *_written(db, place, learner))
        for place, (events, turns) in places.items()
    ]


def as_bytes(document: Map) -> bytes:
    return json.dumps(document, ensure_ascii=False, indent=2).encode(errors="backslashreplace")


def holds_anything(document: Map) -> bool:
    """Whether `read_all` found the learner, or anything of theirs."""
    return "course" in as_map(document["learner"]) or any(map(as_list, document.values()))


def _written(db: Connection, place: str, learner: str) -> list[Map]:
    return [read(db, place, learner) for read in (work.drafts, work.handed_in, work.notes)]


def _describe(db: Connection, id: str) -> Map:
    """The personal code is left out, since it would let whoever has the file in."""
    for learner in learners.find_by_code_or_id(db, id):
        named = {each.id: each.name for each in sections.list_in_course(db, learner.course)}
        return {
            **{
                key: getattr(learner, key)
                for key in ("id", "name", "student_id", "course", "listed")
            },
            "section": named.get(learner.section or ""),
            "created_at": iso_time(learner.created_at),
            "last_seen_at": iso_time(learner.last_seen_at) if learner.last_seen_at else None,
        }
    return {"id": id}


def _rows(db: Connection, table: Table, learner: str) -> list[Value]:
    rows = db.execute(select(table).filter_by(learner=learner).order_by(table.c.at)).mappings()
    return [
        {
            name: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for name, value in row.items()
            if name not in ("learner", "media_folder")
        }
        | {"at": iso_time(row["at"])}
        for row in rows
    ]
