"""Clearing the copies that a database keeps of deleted rows, without holding up a live server."""

import time
from contextlib import suppress
from typing import Any, Final

from sqlalchemy import Connection, Table, select
from sqlalchemy.exc import OperationalError

from hornbook._store.engines import SQLITE_WAIT_SECONDS
from hornbook._store.tables import METADATA

_READER_WAIT_MS: Final = 50
_LOCK_WAIT_SECONDS: Final = 5
_BRIEF_LOCK_WAIT_MS: Final = 200
_LOCK_TRIES: Final = 25


def empty_sqlite_log(db: Connection) -> bool:
    """False if a reader still needs the log. No writer can go on meanwhile, so this is brief."""
    send = db.exec_driver_sql
    send(f"PRAGMA busy_timeout = {_READER_WAIT_MS}")
    try:
        return not send("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
    finally:
        send(f"PRAGMA busy_timeout = {SQLITE_WAIT_SECONDS * 1000}")


def vacuum_postgres(db: Connection, may_rewrite: bool) -> bool:
    """Whether the tables' files were written anew, which locks them and so needs an idle database.

    Either way no query can reach a deleted row afterwards. `ANALYZE` renews the planner's samples.
    """
    send = db.exec_driver_sql
    about_learners = [table for table in METADATA.sorted_tables if "learner" in table.c]
    tables = ", ".join(table.name for table in about_learners)
    for table in about_learners:
        _drop_samples_if_empty(db, table)
    if not (may_rewrite and _is_only_client(db)):
        send(f"VACUUM (ANALYZE, TRUNCATE false) {tables}")
        return False
    # If a server starts just now, its requests would queue behind a wait for the lock.
    send(f"SET lock_timeout = '{_LOCK_WAIT_SECONDS}s'")
    try:
        send(f"VACUUM (FULL, ANALYZE) {tables}")
    finally:
        send("RESET lock_timeout")
    return True


def _drop_samples_if_empty(db: Connection, table: Table) -> None:
    """`ANALYZE` leaves an empty table's old samples, which `pg_stats` shows with their text.

    Giving a column its own type again drops them. That locks the table, so it waits only briefly.
    """
    sampled = "SELECT attname FROM pg_stats WHERE schemaname = current_schema AND tablename = %s"
    names = set(db.exec_driver_sql(sampled, (table.name,)).scalars())
    if not names or db.scalar(select(table.c.at).limit(1)) is not None:
        return
    changes = ", ".join(
        f'ALTER "{column.name}" TYPE {column.type.compile(db.dialect)}'
        for column in table.c
        if column.name in names
    )
    # Statements that are sent together are one transaction, even through a pooler.
    both = f"SET LOCAL lock_timeout = {_BRIEF_LOCK_WAIT_MS}; ALTER TABLE {table.name} {changes}"
    for _ in range(_LOCK_TRIES - 1):
        with suppress(OperationalError):
            db.exec_driver_sql(both)
            return
        time.sleep(_BRIEF_LOCK_WAIT_MS / 1000)
    db.exec_driver_sql(both)


def _is_only_client(db: Connection) -> bool:
    """A pooler hides its other clients. It shows itself by naming a process that is not ours."""
    clients = db.exec_driver_sql(
        "SELECT pid FROM pg_stat_activity"
        " WHERE datname = current_database() AND usesysid IS NOT NULL"
    )
    driver: Any = db.connection.driver_connection
    return list(clients.scalars()) == [driver.info.backend_pid]
