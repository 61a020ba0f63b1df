"""The library of a running server: reading what is in force, and changing it."""

import asyncio
import hashlib
import json
import os
import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Final, TypeAlias

from sqlalchemy import Connection

from hornbook._io.agents import load_files, warnings_at_start
from hornbook._io.packages import Package
from hornbook._store import Store, learners, library
from hornbook._store.library import LibraryState, StoredPackage, Version
from hornbook.server.packages.answers import follow_file, revise_answers
from hornbook.server.packages.drafts import (
    Draft,
    draft_of,
    import_package,
    next_version,
    taken_codes,
)
from hornbook.server.packages.endpoints import make_saved_endpoint
from hornbook.server.packages.loader import Check, PackageLoader, course_codes, refuse_clash
from hornbook.server.packages.safety import Safety
from hornbook.server.packages.snapshot import LibrarySnapshot, ServedPackage
from hornbook.server.settings import Settings
from hornbook_kernel.classroom.course import read_course
from hornbook_kernel.classroom.course.links import new_course_code
from hornbook_kernel.errors import HornbookError, bad_request, limit_exceeded
from hornbook_kernel.formats.unused import settings_not_acted_on
from hornbook_kernel.values import Map, as_map, as_text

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
        self._loader = PackageLoader(load_files(paths, warn), settings, store, check)
        self._reading, self._changing = asyncio.Lock(), asyncio.Lock()
        state = store.run_now(library.read_state_if_changed, None)
        assert state is not None
        self.snapshot = self._loader.snapshot(state, ())
        self._revision, self._read_at = state.revision, time.monotonic()
        store.run_now(_follow_files, self.snapshot)
        review_all = self.snapshot.safety.review_all
        for served in self.snapshot.packages:
            for agent in served.agents if served.is_from_file else ():
                for warning in warnings_at_start(agent, self.snapshot.models, review_all):
                    warn(f"{agent.slug}: {warning}")
            if served.is_from_file:
                for unused in settings_not_acted_on(served.document):
                    warn(f"{served.file}: {unused.path}: {unused.message}")
            if not served.is_saved and served.version > 1:
                warn(
                    f"{served.file} has changed, so it replaces the edits that were made in "
                    "the console."
                )
        for each in self.snapshot.set_aside:
            warn(f"`{each.title}`, as saved in the console, is not served. {each.reason}")

    async def now(self) -> LibrarySnapshot:
        """Another replica's change shows within a second. With the store down, nothing changes."""
        if time.monotonic() - self._read_at > _FRESH_SECONDS:
            self._read_at = time.monotonic()
            with suppress(HornbookError):
                await self.latest()
        return self.snapshot

    async def latest(self) -> LibrarySnapshot:
        """`now`, with the store asked every time."""
        async with self._reading:
            state: LibraryState | None = await self._store.run(
                library.read_state_if_changed, self._revision
            )
            if state:
                snapshot = await asyncio.to_thread(
                    self._loader.snapshot, state, self.snapshot.packages
                )
                self.snapshot, self._revision = snapshot, state.revision
        return self.snapshot

    async def add(self, package: Package, name: str, once: str = "") -> ServedPackage:
        """Serve a package from elsewhere. `name` is that of the file it came in.

        Asked again with the same `once` and the same package, it gives the one that it added.
        """
        asked = json.dumps([once or secrets.token_hex(), name, package.document])
        id = hashlib.sha256(asked.encode()).hexdigest()[:12]

        def plan(snapshot: LibrarySnapshot) -> _Write | None:
            if any(served.id == id for served in snapshot.packages):
                return None
            if len(snapshot.packages) >= _MOST_PACKAGES:
                raise limit_exceeded(
                    f"A server can hold up to {_MOST_PACKAGES} packages. Remove one first."
                )
            draft = import_package(package, name)
            # A course that was served from a file until now finds its learners at the old address.
            taken = taken_codes(snapshot).values()
            course = read_course(draft.document, taken)
            if course and not self._store.run_now(learners.list_in_course, course.code):
                written = as_map(draft.document["course"])
                written["code"] = new_course_code(written.get("code"), course.title, taken)
            return self._saving(draft, id, f"Added from {name}.", snapshot)

        return (await self._commit(plan)).package(id)

    async def change(
        self, id: str, edit: Callable[[Draft], object], note: str, base: int | None = None
    ) -> ServedPackage:
        """Save the package's next version, unless the edit changes nothing.

        `edit` runs on a thread, and may run again. `base` is the version that its author saw.
        """

        def plan(snapshot: LibrarySnapshot) -> _Write | None:
            served = snapshot.package(id)
            served.check_version(base)
            edit(draft := draft_of(served.content))
            if draft == draft_of(served.content):
                return None
            save = self._saving(draft, id, note, snapshot)

            def write(db: Connection) -> None:
                if served.named and not served.is_saved:
                    own = StoredPackage(id, served.content, served.named.package.document)
                    library.save(db, own, f"Read from {served.name}.", {})
                save(db)

            return write

        return (await self._commit(plan)).package(id)

    async def mend(self, id: str, package: Package, name: str) -> ServedPackage:
        """Serve this as the next version of an added package that is set aside."""

        def plan(snapshot: LibrarySnapshot) -> _Write:
            if snapshot.aside(id).is_from_file:
                raise bad_request(
                    "This package is a file on the server. Replace that file instead."
                )
            return self._saving(
                import_package(package, name), id, f"Replaced with {name}.", snapshot
            )

        return (await self._commit(plan)).package(id)

    async def remove(self, id: str) -> None:
        """Its versions go too. A file that was named is then served as it is written."""
        snapshot = await self._commit(lambda _: lambda db: library.remove(db, id))
        await self._store.run(_follow_files, snapshot)

    async def set_endpoint(self, base_url: str, key: str | None, models: Mapping[str, str]) -> None:
        def plan(snapshot: LibrarySnapshot) -> _Write:
            saved: Map = make_saved_endpoint(
                snapshot.endpoint, base_url, key, models, self._settings
            )
            return lambda db: library.save_endpoint(db, saved)

        await self._commit(plan)

    async def clear_endpoint(self) -> None:
        await self._commit(lambda _: lambda db: library.save_endpoint(db, None))

    async def set_safety(self, saved: Map) -> None:
        """Raises `HornbookError` for a line or a phrase that cannot be used."""
        await asyncio.to_thread(Safety.in_force, saved, self._settings)
        await self._commit(lambda _: lambda db: library.save_safety(db, saved))

    async def earlier(self, served: ServedPackage, number: int) -> Version:
        if number == served.version:
            return served.content
        return await self._store.run(library.version, served.id, number)

    def opened(self, id: str, version: Version) -> Package:
        """A version's document and files, whether or not it can be served."""
        return self._loader.package(id, version)

    def _saving(self, draft: Draft, id: str, note: str, snapshot: LibrarySnapshot) -> _Write:
        version, contents = next_version(draft, id, snapshot)
        served = self._loader.checked(id, version, snapshot)
        refuse_clash(served, snapshot)
        kept = StoredPackage(id, version, served.named.package.document if served.named else None)

        def write(db: Connection) -> None:
            library.save(db, kept, note, contents)
            code = as_text(as_map(version.document.get("course")).get("code"))
            if served.is_from_file and code:
                follow_file(db, code, version.document)
                return
            for before in (each for each in snapshot.packages if each.id == id):
                revise_answers(db, code, before.document, version.document)

        return write

    async def _commit(self, plan: Callable[[LibrarySnapshot], _Write | None]) -> LibrarySnapshot:
        """Work a change out from the latest snapshot, and again if another replica's came first."""
        async with self._changing:
            for _ in range(_MOST_TRIES):
                snapshot, revision = await self.latest(), self._revision
                write = await asyncio.to_thread(plan, snapshot)
                if write is None or await self._store.run(_write_if_current, revision, write):
                    return await self.latest()
        raise HornbookError("library_busy", "Others are making changes. Try again.", 409)


def _follow_files(db: Connection, snapshot: LibrarySnapshot) -> None:
    codes = course_codes(snapshot.packages)
    for served in snapshot.packages:
        if served.is_from_file and served.id in codes:
            follow_file(db, codes[served.id], served.document)


def _write_if_current(db: Connection, revision: int, write: _Write) -> bool:
    if is_next := library.advance(db, revision):
        write(db)
    return is_next
