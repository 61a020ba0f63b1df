"""Notes that someone was forgotten, against which waiting writes are checked."""

from alembic import op
from sqlalchemy import BigInteger, Column, Text

revision = "9"
down_revision = "8"


def upgrade() -> None:
    op.create_table(
        "erasures",
        Column("id", Text, primary_key=True),
        Column("at", BigInteger, nullable=False),
    )
