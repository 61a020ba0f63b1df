"""Indexes with which the teacher's pages read a long history without going through all of it."""

from alembic import op
from sqlalchemy import text

revision = "8"
down_revision = "7"

_COUNTED_RUN = "kind = 'run' AND origin <> 'try_out'"
_STRUGGLING = (
    "kind = 'record' AND origin <> 'try_out' AND run IS NOT NULL"
    """ AND content LIKE '%"flag":"struggling"%'"""
)


def upgrade() -> None:
    op.drop_index("ix_evidence_activity", "evidence")
    op.create_index("ix_evidence_in_order", "evidence", ["activity", "id"])
    for name, columns, condition in (
        ("ix_evidence_runs", ["activity"], text(_COUNTED_RUN)),
        ("ix_evidence_struggling", ["activity", "learner"], text(_STRUGGLING)),
    ):
        op.create_index(
            name, "evidence", columns, sqlite_where=condition, postgresql_where=condition
        )
