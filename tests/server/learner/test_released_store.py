"""A store of revision 3 opens whole.

Its rows are as the release of that revision wrote them, for one learner on a laptop and a phone.
"""

import json
from pathlib import Path

from alembic import command
from sqlalchemy import column, select, table, text

from tests.server.learner.course import ACTIVITIES, WRITING, activity
from tests.server.test_store import within

ROWS = json.loads(Path(__file__).with_name("store_revision_3.json").read_bytes())
COURSE = {"activities": [*ACTIVITIES, activity("story", WRITING | {"lock_on_submit": False})]}


def as_written(name):
    return table(name, *map(column, ROWS[name][0]))


def fill(db):
    for name, rows in ROWS.items():
        for row in rows:
            # SQLite wrote these as numbers.
            flags = {key: bool(row[key]) for key in ("listed", "trying") if key in row}
            db.execute(as_written(name).insert(), row | flags)
    if db.dialect.name == "postgresql":
        db.execute(text("SELECT setval('evidence_id_seq', (SELECT max(id) FROM evidence))"))


def missing_rows(db):
    """A name's key was made from the name, and is now made when it is needed."""
    missing = []
    for name, rows in ROWS.items():
        columns = [key for key in rows[0] if key != "name_key"]
        found = db.execute(select(table(name, *map(column, columns)))).all()
        missing += [row for row in rows if tuple(row[key] for key in columns) not in found]
    return missing


def test_every_row_is_kept_and_the_learner_goes_on_where_they_were(school, store, monkeypatch):
    upgrade = command.upgrade
    with monkeypatch.context() as patched:
        patched.setattr(command, "upgrade", lambda config, _: upgrade(config, "3"))
        within(store, fill)

    server = school(COURSE, **store)

    assert server.stored(missing_rows) == []
    (laptop := server.browser()).visitor = "laptop" * 4
    laptop("talk/messages", message="And now")
    assert [turn["message"] for turn in laptop("talk/history")["turns"]] == [
        *("On the laptop", "On the phone", "On the laptop again", "And now")
    ]
    assert "On the laptop again" in str(server.asked[-1].messages)
    desk = laptop("/chat/desk/history")["conversation_id"]
    assert len(laptop("/chat/desk/history", conversation_id=desk)["turns"]) == 1
    versions = [
        [(each["draft"], each.get("changed_later")) for each in handed_in.get("w", [])]
        for key in ("essay", "story", "stages")
        for handed_in in [laptop(f"{key}/draft", action="load")["handed_in"]]
    ]
    assert versions == [[("Olé, as handed in.", None)], [("Changed.", True)], []]
    assert laptop("read/annotations", panel="r", action="list")["data"][0]["note"] == "A note"
    assert laptop("alone/questions", panel="q", action="state")["items"]["sum"]["tries"] == 1
    assert laptop("lab/embed", panel="e")["events"][0]["data"] == {"mass": 20}
