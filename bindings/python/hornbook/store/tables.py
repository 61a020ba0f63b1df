"""The tables as they are now. Each change to them is a revision in `migrations/versions`.

Times are milliseconds since 1970. Every row that is about a learner has a `learner` column,
which is how `retention.forget` finds it.
"""

import json
import time
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Dialect,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)
from sqlalchemy.dialects import postgresql, sqlite


class Json(TypeDecorator[Any]):
    """JSON as ASCII text. PostgreSQL's own type would reorder keys and refuse some text."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(value, separators=(",", ":"))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else json.loads(value)


def now() -> int:
    return time.time_ns() // 1_000_000


def _about_a_learner() -> list[Column[Any]]:
    return [
        Column("learner", Text, index=True),
        Column("at", BigInteger, nullable=False, index=True),
    ]


METADATA = MetaData()

conversations = Table(
    "conversations",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("agent", Text, nullable=False),
    Column("turns", Integer, nullable=False),
    Column("tickets_issued", Integer, nullable=False),
    Column("content", Json, nullable=False),
    *_about_a_learner(),
)

tickets = Table(
    "tickets",
    METADATA,
    Column("conversation", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("expires", BigInteger, nullable=False),
)

runs = Table(
    "runs",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("agent", Text, nullable=False),
    Column("conversation", Text, index=True),
    Column("media_folder", Text),
    Column("content", Json, nullable=False),
    *_about_a_learner(),
)

idempotency_keys = Table(
    "idempotency_keys",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("request", Text, nullable=False),
    Column("holder", Text, nullable=False),
    Column("conversation", Text, index=True),
    Column("expires", BigInteger, nullable=False, index=True),
    Column("content", Json),
    *_about_a_learner(),
)

evidence = Table(
    "evidence",
    METADATA,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("kind", Text, nullable=False),
    Column("activity", Text, index=True),
    Column("conversation", Text, index=True),
    Column("content", Json, nullable=False),
    *_about_a_learner(),
)

memories = Table(
    "memories",
    METADATA,
    Column("learner", Text, primary_key=True),
    Column("at", BigInteger, nullable=False, index=True),
    Column("content", Json, nullable=False),
)


def insert_unless_present(db: Connection, table: Table, row: dict[str, Any]) -> None:
    dialect = sqlite if db.dialect.name == "sqlite" else postgresql
    db.execute(dialect.insert(table).on_conflict_do_nothing(), row)
