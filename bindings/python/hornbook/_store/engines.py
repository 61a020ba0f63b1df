"""How each kind of database is connected to."""

import sqlite3
from pathlib import Path
from typing import Final

from sqlalchemy import URL, Engine, NullPool, StaticPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from hornbook_kernel.errors import bad_request

POSTGRES_CONNECTIONS: Final = 8
SQLITE_WAIT_SECONDS: Final = 30

_SQLITE_SETTINGS: Final = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "secure_delete = ON",
    # A savepoint keeps copies of pages, which would otherwise go to a temporary file.
    "temp_store = MEMORY",
)


def for_reading(engine: Engine) -> Engine:
    if engine.name == "sqlite":
        options = {"timeout": SQLITE_WAIT_SECONDS, "isolation_level": None}
        return create_engine(engine.url, poolclass=NullPool, connect_args=options)
    return engine.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)


def sqlite_engine(path: Path | None) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path) if path else None),
        poolclass=StaticPool,
        connect_args={
            "check_same_thread": False,
            "timeout": SQLITE_WAIT_SECONDS,
            "isolation_level": None,
        },
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for setting in _SQLITE_SETTINGS:
            connection.execute(f"PRAGMA {setting}")

    return engine


def postgres_engine(database_url: str) -> tuple[Engine, str]:
    try:
        url = make_url(database_url)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise bad_request("The database URL must look like postgresql://user:password@host/name.")
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        pool_size=POSTGRES_CONNECTIONS,
        pool_pre_ping=True,
        # Behind a pooler, the next transaction may run where a prepared statement is unknown.
        connect_args={"connect_timeout": 10, "prepare_threshold": None},
    )
    return engine, url.set(query={}).render_as_string(hide_password=True)
