"""Concerns, unanswered messages, the ages of messages, and the console's safety settings."""

import json
from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, Row, Table, Text, text

revision = "5"
down_revision = "4"

# Inside a JSON string these quotation marks would be escaped, so no one's words can match.
_FLAGGED = text(
    "SELECT id, run, activity, learner, conversation, origin, at, content FROM evidence"
    " WHERE kind = 'run' AND origin <> 'try_out' AND content LIKE :flag"
).bindparams(flag='%"outcome":"attention"%')


def upgrade() -> None:
    concerns = op.create_table(
        "concerns",
        Column("id", Text, primary_key=True),
        Column("activity", Text),
        Column("conversation", Text, index=True),
        Column("source", Text, nullable=False),
        Column("part", Text),
        *(Column(name, Text, nullable=False) for name in ("level", "kinds", "found_by")),
        Column("words", Text),
        Column("closed_at", BigInteger, index=True),
        Column("note", Text),
        Column("notice_due", BigInteger, index=True),
        Column("notice_failures", Integer, nullable=False, server_default="0"),
        Column("notice_error", Text),
        Column("notice_sent_to", Text),
        Column("notified_at", BigInteger),
        Column("learner", Text, index=True),
        Column("at", BigInteger, nullable=False, index=True),
    )
    op.create_table(
        "unanswered",
        Column("id", Text, primary_key=True),
        Column("activity", Text, nullable=False),
        Column("conversation", Text, index=True),
        Column("message", Text, nullable=False),
        Column("given_up_at", BigInteger, nullable=False),
        Column("error", Text),
        Column("learner", Text, index=True),
        Column("at", BigInteger, nullable=False, index=True),
    )
    op.add_column("conversations", Column("ages", Text))
    op.add_column("conversations", Column("oldest", BigInteger, server_default="0"))
    op.add_column("library", Column("safety", Text))
    _list_earlier_concerns(concerns)


def _list_earlier_concerns(concerns: Table) -> None:
    """Each is open, since nothing says that it was dealt with. None is owed a notice."""
    db = op.get_bind()
    for row in db.execute(_FLAGGED).all():
        words = _message_of(row)
        concern = {
            "id": row.run or f"con_{row.id}",
            "source": "gateway" if row.origin == "gateway" else "message",
            "level": "clear",
            "kinds": '["other"]',
            "found_by": "[]",
            "words": None if words is None else json.dumps(words),
        }
        same = {name: getattr(row, name) for name in ("activity", "learner", "conversation", "at")}
        db.execute(concerns.insert(), concern | same)


def _message_of(row: Row[Any]) -> str | None:
    """An Input step gives the message, and a VETTING step is given it."""
    steps = json.loads(row.content)["steps"]
    for kind, side in (("input", "output"), ("vetting", "input")):
        for held in (step.get(side) for step in steps if step.get("nodeType") == kind):
            if isinstance(held, dict) and isinstance(message := held.get("message"), str):
                return message
    return None
