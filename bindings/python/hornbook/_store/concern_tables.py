"""The tables of what an adult should see: concerns, and messages that have had no reply."""

from sqlalchemy import BigInteger, Column, Integer, Table, Text

from hornbook._store.tables import METADATA, JsonText

concerns = Table(
    "concerns",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("activity", Text),
    Column("conversation", Text, index=True),
    Column("source", Text, nullable=False),
    Column("part", Text),
    Column("level", Text, nullable=False),
    Column("kinds", JsonText, nullable=False),
    Column("found_by", JsonText, nullable=False),
    Column("words", JsonText),
    Column("closed_at", BigInteger, index=True),
    Column("note", JsonText),
    Column("notice_due", BigInteger, index=True),
    Column("notice_failures", Integer, nullable=False, server_default="0"),
    Column("notice_error", Text),
    Column("notice_sent_to", JsonText),
    Column("notified_at", BigInteger),
    Column("learner", Text, index=True),
    Column("at", BigInteger, nullable=False, index=True),
)

unanswered = Table(
    "unanswered",
    METADATA,
    Column("id", Text, primary_key=True),
    Column("activity", Text, nullable=False),
    Column("conversation", Text, index=True),
    Column("message", JsonText, nullable=False),
    Column("given_up_at", BigInteger, nullable=False),
    Column("error", JsonText),
    Column("learner", Text, index=True),
    Column("at", BigInteger, nullable=False, index=True),
)
