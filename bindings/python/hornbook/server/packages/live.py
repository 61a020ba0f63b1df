"""The library of a running server: reading what is in force, and changing it."""

import asyncio
import os
import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, Final, TypeAlias

from sqlalchemy import Connection

from hornbook._io.agents import load_files, warnings_at_start
from hornbook._io.packages import Package
from hornbook._store import Store, library
from hornbook._store.library import Kept, State, Version
from hornbook.server.packages.drafts import Draft, draft_of, imported, next_version
from hornbook.server.packages.endpoints import to_save
from hornbook.server.packages.shelf import ServedPackage, Shelf
from hornbook.server.packages.shelving import Check, Shelver, refuse_clash
from hornbook.server.settings import Settings
from hornbook_kernel.errors import HornbookError, bad_request, limit_exceeded

_FRESH_SECONDS: Final = 1
_MOST_TRIES: Final = 5
_MOST_PACKAGES: Final = 200

_Write: TypeAlias = Callable[[Connection], None]


class Library:
    def __init__(
        self,
        paths: Iterable[str | os.PathLike[str]],
        settings: Settings,
        store: Store,
        warn: Callable[[str], None],
        check: Check = lambda _: None,
    ) -> None:
        """Raises `HornbookError` if a file that is named cannot be served."""
        self._settings = settings
        self._store = store
        self._shelver = Shelver(load_files(paths, warn), settings, store, check)
        self._reading, self._changing = asyncio.Lock(), asyncio.Lock()
        state = store.run_now(library.state_unless, None)
        assert state is not None
        self.shelf = self._shelver.shelf(state, ())
        self._revision, self._read_at = state.revision, time.monotonic()
        for served in self.shelf.packages:
            for agent in served.agents if served.is_from_file else ():
                for warning in warnings_at_start(agent, self.shelf.models):
                    warn(f"{agent.slug}: {warning}")
            if not served.is_saved and served.version > 1:
                warn(f"{served.file} has changed, and replaces what was edited in the console.")
        for each in self.shelf.set_aside:
            warn(f"`{each.title}`, as saved in the console, is not served. {each.reason}")

    async def now(self) -> Shelf:
        """Another replica's change shows within a second. With the store down, nothing changes."""
        if time.monotonic() - self._read_at > _FRESH_SECONDS:
            self._read_at = time.monotonic()
            with suppress(HornbookError):
                await self.latest()
        return self.shelf

    async def latest(self) -> Shelf:
        """`now`, with the store asked every time."""
        async with self._reading:
            state: State | None = await self._store.run(library.state_unless, self._revision)
            if state:
                shelf = await asyncio.to_thread(self._shelver.shelf, state, self.shelf.packages)
                self.shelf, self._revision = shelf, state.revision
        return self.shelf

    async def add(self, package: Package, name: str) -> ServedPackage:
        """Serve a package from elsewhere. `name` is that of the file it came in."""
        id = secrets.token_hex(6)

        def plan(shelf: Shelf) -> _Write:
            if len(shelf.packages) >= _MOST_PACKAGES:
                raise limit_exceeded(f"A server holds {_MOST_PACKAGES} packages. Remove one first.")
            return self._saving(imported(package, name), id, f"Added from {name}.", shelf)

        return (await self._commit(plan)).package(id)

    async def change(
        self, id: str, edit: Callable[[Draft], object], note: str, base: int | None = None
    ) -> ServedPackage:
        """Save the package's next version, unless the edit changes nothing.

        `edit` runs on a thread, and may run again. `base` is the version that its author saw.
        """

        def plan(shelf: Shelf) -> _Write | None:
            served = shelf.package(id)
            if base not in (None, served.version):
                message = f"This was changed elsewhere, and is now at version {served.version}."
                raise HornbookError("package_changed", message, 409)
            edit(draft := draft_of(served.content))
            if draft == draft_of(served.content):
                return None
            save = self._saving(draft, id, note, shelf)

            def write(db: Connection) -> None:
                if served.named and not served.is_saved:
                    own = Kept(id, served.content, served.named.package.document)
                    library.save(db, own, f"Read from {served.name}.", {})
                save(db)

            return write

        return (await self._commit(plan)).package(id)

    async def mend(self, id: str, package: Package, name: str) -> ServedPackage:
        """Serve this as the next version of an added package that is set aside."""

        def plan(shelf: Shelf) -> _Write:
            if shelf.aside(id).is_from_file:
                raise bad_request("This package is a file on the server. Replace that instead.")
            return self._saving(imported(package, name), id, f"Replaced with {name}.", shelf)

        return (await self._commit(plan)).package(id)

    async def remove(self, id: str) -> None:
        """Its versions go too. A file that was named is then served as it is written."""
        await self._commit(lambda _: lambda db: library.remove(db, id))

    async def set_endpoint(self, base_url: str, key: str | None, models: Mapping[str, str]) -> None:
        def plan(shelf: Shelf) -> _Write:
            saved: dict[str, Any] = to_save(shelf.endpoint, base_url, key, models, self._settings)
            return lambda db: library.save_endpoint(db, saved)

        await self._commit(plan)

    async def clear_endpoint(self) -> None:
        await self._commit(lambda _: lambda db: library.save_endpoint(db, None))

    async def earlier(self, served: ServedPackage, number: int) -> Version:
        if number == served.version:
            return served.content
        return await self._store.run(library.version, served.id, number)

    def opened(self, id: str, version: Version) -> Package:
        """A version's document and files, whether or not it can be served."""
        return self._shelver.package(id, version)

    def _saving(self, draft: Draft, id: str, note: str, shelf: Shelf) -> _Write:
        version, contents = next_version(draft, id, shelf)
        served = self._shelver.checked(id, version, shelf)
        refuse_clash(served, shelf)
        kept = Kept(id, version, served.named.package.document if served.named else None)
        return lambda db: library.save(db, kept, note, contents)

    async def _commit(self, plan: Callable[[Shelf], _Write | None]) -> Shelf:
        """Work a change out from the latest shelf, and again if another replica's came first."""
        async with self._changing:
            for _ in range(_MOST_TRIES):
                shelf, revision = await self.latest(), self._revision
                write = await asyncio.to_thread(plan, shelf)
                if write is None or await self._store.run(_unless_overtaken, revision, write):
                    return await self.latest()
        raise HornbookError("library_busy", "Others are making changes. Try again.", 409)


def _unless_overtaken(db: Connection, revision: int, write: _Write) -> bool:
    if is_next := library.advance(db, revision):
        write(db)
    return is_next
