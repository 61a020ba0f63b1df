"""For a course that is served from a file, the package that its answers were marked against."""

from alembic import op
from sqlalchemy import Column, Text

revision = "7"
down_revision = "6"


def upgrade() -> None:
    op.create_table(
        "marked_courses",
        Column("code", Text, primary_key=True),
        Column("document", Text, nullable=False),
    )
