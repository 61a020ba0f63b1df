"""A learner gains the school's student ID. Names are compared as they are read, with no key."""

from alembic import op
from sqlalchemy import Column, Text

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.add_column("learners", Column("student_id", Text))
    with op.batch_alter_table("learners") as learners:
        learners.drop_column("name_key")
