"""Learners, their browsers, sections and work, and where each piece of evidence came from."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, Text, UniqueConstraint

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("evidence", Column("origin", Text, nullable=False, server_default="gateway"))
    op.add_column("evidence", Column("run", Text, index=True))
    op.create_index("ix_evidence_own", "evidence", ["learner", "activity", "run"])
    op.execute("UPDATE evidence SET origin = 'api' WHERE conversation IS NOT NULL")
    op.create_table(
        "learners",
        *_keys("learner"),
        *(Column(name, Text, nullable=False) for name in ("course", "code")),
        *(Column(name, Text) for name in ("name", "name_key", "section")),
        *(Column(name, Boolean, nullable=False) for name in ("listed", "trying")),
        Column("created_at", BigInteger, nullable=False),
        Column("last_seen_at", BigInteger),
        _time(),
        UniqueConstraint("course", "code", name="uq_learners_code"),
    )
    op.create_table(
        "sections",
        *_keys("course", "id"),
        *(Column(name, Text, nullable=False) for name in ("key", "name", "openings")),
        Column("position", Integer, nullable=False),
    )
    op.create_table(
        "work", *_keys("learner", "place", "part"), Column("content", Text, nullable=False), _time()
    )
    op.create_table("salts", *_keys("id"), Column("salt", Text, nullable=False))
    _create("visitors")
    _create("allowances", Column("used", Integer, nullable=False))
    _create("media", Column("content", LargeBinary, nullable=False))


def _create(name: str, *own: Column[Any]) -> None:
    op.create_table(name, *_keys("id"), *own, Column("learner", Text, index=True), _time())


def _keys(*names: str) -> list[Column[Any]]:
    return [Column(name, Text, primary_key=True) for name in names]


def _time() -> Column[Any]:
    return Column("at", BigInteger, nullable=False, index=True)
