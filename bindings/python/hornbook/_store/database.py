"""Opening the database, bringing it up to date, and running transactions off the event loop."""

import asyncio
import hashlib
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Concatenate, Final, ParamSpec, TypeVar

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from platformdirs import user_state_path
from sqlalchemy import (
    Connection,
    Engine,
    text,
)
from sqlalchemy.exc import SQLAlchemyError

from hornbook._store import erasing
from hornbook._store.engines import (
    POSTGRES_CONNECTIONS,
    SQLITE_WAIT_SECONDS,
    for_reading,
    postgres_engine,
    sqlite_engine,
)
from hornbook._store.spool import Spool
from hornbook._store.sqlite_writer import SqliteWriter
from hornbook_kernel.errors import HornbookError

_P = ParamSpec("_P")
_T = TypeVar("_T")

_FILE_NAME: Final = "hornbook.sqlite3"
_SPOOL_NAME: Final = "waiting"
_READERS: Final = 2
_ERASE_AGAIN_SECONDS: Final = 0.5
_MIGRATION_LOCK: Final = 0x686F726E


class Store:
    def __init__(self, engine: Engine, description: str, spool: Spool | None = None) -> None:
        self._engine = engine
        self._failure_types = (SQLAlchemyError, engine.dialect.loaded_dbapi.Error)
        self.is_remote = engine.name != "sqlite"
        self.spool = spool
        """Where writes wait while the database is down. A store in memory has no such place."""
        self.description = description
        """Where the data is, with no password."""
        self.on_fault: Callable[[], None] = lambda: None
        """Called, on any thread, each time that the database fails."""
        # SQLite has one writer at a time, and taking turns here is quicker than its own waiting.
        workers = 1 if engine.name == "sqlite" else POSTGRES_CONNECTIONS
        self._threads = ThreadPoolExecutor(workers, "hornbook-store")
        self._sqlite_writer = None if self.is_remote else SqliteWriter(engine, self._threads)
        self._reading_engine, self._reading_threads = engine, self._threads
        if engine.name != "sqlite" or engine.url.database:
            self._reading_engine = for_reading(engine)
            self._reading_threads = ThreadPoolExecutor(_READERS, "hornbook-store-reader")
        try:
            # A command that opens a live server's store must not lock it just to read the scripts.
            if self.run_now(_revision) != _newest_revision():
                self.run_now(_migrate)
        except HornbookError:
            self.close()
            raise

    @classmethod
    def open(
        cls,
        data_dir: str | os.PathLike[str] | None = None,
        database_url: str | None = None,
        create: bool = True,
    ) -> "Store":
        """PostgreSQL at the URL, else SQLite in the folder, else SQLite in memory."""
        if database_url:
            engine, description = postgres_engine(database_url)
            return cls(engine, description, _spool_for_postgres(engine, data_dir))
        if data_dir is None:
            return cls(sqlite_engine(None), "memory")
        path = Path(data_dir, _FILE_NAME)
        if not create and not cls.holds(data_dir):
            raise _unavailable(str(data_dir), f"it holds no {_FILE_NAME}")
        try:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.touch(0o600)
        except OSError as error:
            raise _unavailable(str(data_dir), error.strerror) from None
        return cls(sqlite_engine(path), str(path), Spool(Path(data_dir, _SPOOL_NAME).absolute()))

    @staticmethod
    def holds(folder: str | os.PathLike[str]) -> bool:
        return Path(folder, _FILE_NAME).is_file()

    async def run(
        self,
        function: Callable[Concatenate[Connection, _P], _T],
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _T:
        """Call the function in one transaction. A database's failure is `store_unavailable`."""
        loop = asyncio.get_running_loop()
        ended = asyncio.Event()

        def wake(_: object) -> None:
            with suppress(RuntimeError):  # The loop has closed, so nobody is waiting.
                loop.call_soon_threadsafe(ended.set)

        # What was asked for is carried out, even if the asker is cancelled while it waits.
        done = self._submit(lambda db: function(db, *args, **kwargs))
        done.add_done_callback(wake)
        await ended.wait()
        with self._failures():
            return done.result()

    def run_now(
        self,
        function: Callable[Concatenate[Connection, _P], _T],
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _T:
        """`run`, for a caller that waits."""
        with self._failures():
            return self._submit(lambda db: function(db, *args, **kwargs)).result()

    async def read(
        self,
        function: Callable[Concatenate[Connection, _P], _T],
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _T:
        """`run` for a function that only reads. However long it takes, no writer waits for it."""
        done = self._reading_threads.submit(self._look, lambda db: function(db, *args, **kwargs))
        return await asyncio.wrap_future(done)

    def read_now(
        self,
        function: Callable[Concatenate[Connection, _P], _T],
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _T:
        """`read`, for a caller that waits."""
        return self._reading_threads.submit(
            self._look, lambda db: function(db, *args, **kwargs)
        ).result()

    def erase_deleted(self, may_rewrite: bool = False) -> bool:
        """Put deleted rows beyond every query. Gives whether their bytes have left the files too.

        In SQLite they always have. PostgreSQL has to write its tables anew for that, which is done
        only with `may_rewrite`, and only if nothing else is connected to the database.
        """
        if self._engine.name != "sqlite":
            return self._outside_transaction(erasing.vacuum_postgres, may_rewrite)
        give_up_at = time.monotonic() + SQLITE_WAIT_SECONDS
        while not self._threads.submit(
            self._outside_transaction, erasing.empty_sqlite_log
        ).result():
            if time.monotonic() > give_up_at:
                raise _unavailable(
                    self.description,
                    "another program is still reading old copies of the data. Try again",
                )
            time.sleep(_ERASE_AGAIN_SECONDS)
        return True

    def close(self) -> None:
        for threads in (self._reading_threads, self._threads):
            threads.shutdown()
        if self._sqlite_writer:
            self._sqlite_writer.close()
        for engine in (self._reading_engine, self._engine):
            engine.dispose()

    def _submit(self, work: Callable[[Connection], _T]) -> Future[_T]:
        if self._sqlite_writer:
            return self._sqlite_writer.submit(work)
        return self._threads.submit(self._transact_remotely, work)

    def _transact_remotely(self, work: Callable[[Connection], _T]) -> _T:
        with self._engine.begin() as connection:
            return work(connection)

    def _look(self, work: Callable[[Connection], _T]) -> _T:
        with self._failures(), self._reading_engine.connect() as connection:
            if self._engine.name == "sqlite":
                connection.exec_driver_sql("BEGIN")
            return work(connection)

    def _outside_transaction(self, work: Callable[..., bool], *args: object) -> bool:
        engine = self._engine.execution_options(isolation_level="AUTOCOMMIT")
        with self._failures(), engine.connect() as connection:
            return work(connection, *args)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except CommandError:
            raise _unavailable(self.description, "a newer Hornbook has written to it") from None
        except self._failure_types as error:
            self.on_fault()
            # Past its first line, a driver's message may quote a row.
            told = getattr(error, "orig", None) if isinstance(error, SQLAlchemyError) else error
            cause = str(told or type(error).__name__).partition("\n")[0]
            raise _unavailable(self.description, cause) from None


def _spool_for_postgres(engine: Engine, data_dir: str | os.PathLike[str] | None) -> Spool:
    """Each database has a folder of its own, so that no write can reach another's store."""
    url = engine.url
    place = [url.host, url.port, url.database, *map(url.query.get, ("host", "port", "options"))]
    name = f"{_SPOOL_NAME}-{hashlib.sha256(repr(place).encode()).hexdigest()[:12]}"
    return Spool(Path(data_dir or user_state_path("hornbook"), name).absolute())


def _migrate(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        # Replicas that start together take turns.
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
    command.upgrade(_migrations(connection), "head")


def _revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


@cache
def _newest_revision() -> str | None:
    return ScriptDirectory.from_config(_migrations(None)).get_current_head()


def _migrations(connection: Connection | None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "hornbook._store:migrations")
    return config


def _unavailable(where: str, cause: str | None) -> HornbookError:
    return HornbookError("store_unavailable", f"The store at {where} cannot be used: {cause}.", 503)
