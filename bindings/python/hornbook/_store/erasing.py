"""Clearing the copies that a database keeps of deleted rows, without holding up a live server."""

from typing import Any, Final

from sqlalchemy import Connection

from hornbook._store.engines import SQLITE_WAIT_SECONDS
from hornbook._store.tables import METADATA

_READER_WAIT_MS: Final = 50
_LOCK_WAIT_SECONDS: Final = 5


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
    tables = ", ".join(table.name for table in METADATA.sorted_tables if "learner" in table.c)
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


def _is_only_client(db: Connection) -> bool:
    """A pooler hides its other clients. It shows itself by naming a process that is not ours."""
    clients = db.exec_driver_sql(
        "SELECT pid FROM pg_stat_activity"
        " WHERE datname = current_database() AND usesysid IS NOT NULL"
    )
    driver: Any = db.connection.driver_connection
    return list(clients.scalars()) == [driver.info.backend_pid]
