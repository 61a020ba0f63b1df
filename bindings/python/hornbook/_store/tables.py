"""The tables as they are now. Each change to them is a revision in `migrations/versions`.

Times are milliseconds since 1970. Every row that is about a learner has a `learner` column,
which is how `retention.forget` finds it.
"""

import json

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Dialect,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    bindparam,
    func,
    select,
    text,
)
from sqlalchemy.schema import SchemaItem

from hornbook._store.statements import Statement

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class JsonText(TypeDecorator[object]):
    """JSON as ASCII text. PostgreSQL's own type would reorder keys and refuse some text."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: object, dialect: Dialect) -> str | None:
        return None if value is None else _encode(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> object:
        return None if value is None else json.loads(value)


def _about_a_learner() -> list[SchemaItem]:
    return [
        Column("learner", Text, index=True),
        Column("at", BigInteger, nullable=False, index=True),
    ]


DAY_MS = 24 * 60 * 60 * 1000
METADATA = MetaData()

conversations = Table(
    "conversations",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("agent", Text, nullable=False),
    Column("turns", Integer, nullable=False),
    Column("tickets_issued", Integer, nullable=False),
    Column("content", JsonText, nullable=False),
    Column("ages", JsonText),
    Column("oldest", BigInteger, server_default="0"),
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
    Column("content", JsonText, nullable=False),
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
    Column("content", JsonText),
    *_about_a_learner(),
)

# A query can use a partial index only if it has the index's condition, word for word.
IS_COUNTED_RUN = text("kind = 'run' AND origin <> 'try_out'")
# Inside a JSON string these quotation marks would be escaped, so no one's words can match.
IS_STRUGGLING = text(
    "kind = 'record' AND origin <> 'try_out' AND run IS NOT NULL"
    """ AND content LIKE '%"flag":"struggling"%'"""
)

evidence = Table(
    "evidence",
    METADATA,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("kind", Text, nullable=False),
    Column("activity", Text),
    Column("conversation", Text, index=True),
    Column("origin", Text, nullable=False, server_default="gateway"),
    Column("run", Text, index=True),
    Column("content", JsonText, nullable=False),
    *_about_a_learner(),
    # Without this, SQLite reads a whole class's events to find one learner's.
    Index("ix_evidence_own", "learner", "activity", "run"),
    Index("ix_evidence_in_order", "activity", "id"),
    Index(
        "ix_evidence_runs", "activity", sqlite_where=IS_COUNTED_RUN, postgresql_where=IS_COUNTED_RUN
    ),
    Index(
        "ix_evidence_struggling",
        "activity",
        "learner",
        sqlite_where=IS_STRUGGLING,
        postgresql_where=IS_STRUGGLING,
    ),
)

memories = Table(
    "memories",
    METADATA,
    Column("learner", Text, primary_key=True),
    Column("at", BigInteger, nullable=False, index=True),
    Column("content", JsonText, nullable=False),
)

learners = Table(
    "learners",
    METADATA,
    Column("learner", Text, primary_key=True),
    Column("course", Text, nullable=False),
    Column("code", Text, nullable=False),
    Column("name", Text),
    Column("student_id", Text),
    Column("section", Text),
    Column("listed", Boolean, nullable=False),
    Column("trying", Boolean, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("last_seen_at", BigInteger),
    Column("at", BigInteger, nullable=False, index=True),
    UniqueConstraint("course", "code", name="uq_learners_code"),
)

visitors = Table("visitors", METADATA, Column("id", Text, primary_key=True), *_about_a_learner())

sections = Table(
    "sections",
    METADATA,
    Column("course", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("key", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("openings", JsonText, nullable=False),
)

work = Table(
    "work",
    METADATA,
    Column("learner", Text, primary_key=True),
    Column("place", Text, primary_key=True),
    Column("part", Text, primary_key=True),
    Column("content", JsonText, nullable=False),
    Column("at", BigInteger, nullable=False, index=True),
)

allowances = Table(
    "allowances",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("used", Integer, nullable=False),
    *_about_a_learner(),
)

media = Table(
    "media",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
    *_about_a_learner(),
)

receipts = Table(
    "receipts",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("conversation", Text, index=True),
    Column("content", JsonText, nullable=False),
    *_about_a_learner(),
)

ended_sessions = Table(
    "ended_sessions",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("expires", BigInteger, nullable=False),
)

erasures = Table(
    "erasures",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("at", BigInteger, nullable=False),
)

salts = Table(
    "salts", METADATA, Column("id", Text, primary_key=True), Column("salt", Text, nullable=False)
)


_LOCK_NAME = Statement(
    select(func.pg_advisory_xact_lock(func.hashtext(bindparam("name", type_=Text))))
)


def lock_name(db: Connection, name: str) -> None:
    """Wait for other transactions that gave this name. In SQLite all of them take turns."""
    if db.dialect.name == "postgresql":
        _LOCK_NAME.run(db, name=name)
