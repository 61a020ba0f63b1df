"""Receipts for the pages' writes, ended sessions, and a list of each draft's handed-in versions."""

import json

from alembic import op
from sqlalchemy import BigInteger, Column, Text, column, select, table

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.create_table(
        "receipts",
        Column("id", Text, primary_key=True),
        Column("conversation", Text, index=True),
        Column("content", Text, nullable=False),
        Column("learner", Text, index=True),
        Column("at", BigInteger, nullable=False, index=True),
    )
    op.create_table(
        "ended_sessions",
        Column("id", Text, primary_key=True),
        Column("expires", BigInteger, nullable=False),
    )
    _keep_handed_in_drafts()


def _keep_handed_in_drafts() -> None:
    """Until now a draft had one text, so what was handed in is known only if it has not changed."""
    work = table("work", *map(column, ("learner", "place", "part", "content", "at")))
    db = op.get_bind()
    for row in db.execute(select(work).where(work.c.part.like("draft:%"))).mappings().all():
        draft = json.loads(row["content"])
        if draft["submitted_at"] is None:
            continue
        version = {key: draft[key] for key in ("plan", "draft", "words", "submitted_at")}
        if draft["updated_at"] != draft["submitted_at"]:
            version["changed_later"] = True
        part = row["part"].replace("draft:", "handed_in:", 1)
        db.execute(work.insert(), {**row, "part": part, "content": json.dumps([version])})
