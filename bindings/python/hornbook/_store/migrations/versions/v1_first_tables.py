"""The first tables. A revision never changes once it is released."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    _create(
        "conversations",
        _required("agent", Text),
        _required("turns", Integer),
        _required("tickets_issued", Integer),
        _required("content", Text),
    )
    _create(
        "runs",
        _required("agent", Text),
        Column("conversation", Text, index=True),
        Column("media_folder", Text),
        _required("content", Text),
    )
    _create(
        "idempotency_keys",
        _required("request", Text),
        _required("holder", Text),
        Column("conversation", Text, index=True),
        Column("expires", BigInteger, nullable=False, index=True),
        Column("content", Text),
    )
    _create(
        "evidence",
        _required("kind", Text),
        Column("activity", Text, index=True),
        Column("conversation", Text, index=True),
        _required("content", Text),
        id_type=BigInteger().with_variant(Integer, "sqlite"),
    )
    op.create_table(
        "tickets",
        Column("conversation", Text, primary_key=True),
        Column("number", Integer, primary_key=True, autoincrement=False),
        _required("expires", BigInteger),
    )
    op.create_table(
        "memories",
        Column("learner", Text, primary_key=True),
        Column("at", BigInteger, nullable=False, index=True),
        _required("content", Text),
    )


def _create(name: str, *columns: Column[Any], id_type: Any = Text) -> None:
    op.create_table(
        name,
        Column("id", id_type, primary_key=True),
        *columns,
        Column("learner", Text, index=True),
        Column("at", BigInteger, nullable=False, index=True),
    )


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)
