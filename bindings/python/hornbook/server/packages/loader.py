"""Making a snapshot of the files that were named and of what the store holds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from hornbook._io.agents import NamedFile, agents_of, make_unique, slug_of_file, warnings_at_start
from hornbook._io.files import unreadable_error
from hornbook._io.packages import Package
from hornbook._store import Store, library
from hornbook._store.library import LibraryState, StoredPackage, Version
from hornbook._store.memories import StoredMemory
from hornbook.server.packages.admission import copy_admission
from hornbook.server.packages.endpoints import endpoint_in_force
from hornbook.server.packages.safety import Safety
from hornbook.server.packages.snapshot import LibrarySnapshot, ServedPackage, SetAside
from hornbook.server.settings import Settings
from hornbook.services import Components, MemoryFiles, OpenAIChat, Services
from hornbook.services.knowledge.search import PackageKnowledge
from hornbook_kernel.classroom.course import read_course
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT

Check: TypeAlias = Callable[[LibrarySnapshot], object]
"""Raises `HornbookError` for a snapshot whose pages cannot be made."""


class PackageLoader:
    def __init__(
        self, files: Sequence[NamedFile], settings: Settings, store: Store, check: Check
    ) -> None:
        self._check = check
        self._settings = settings
        self._store = store
        self._files: dict[str, NamedFile] = {}
        for named in files:
            self._files[make_unique(f"file-{slug_of_file(named.file)}", self._files)] = named
        self._memory: Services = {}
        if settings.memory_dir is not None:
            self._memory["memory"] = MemoryFiles(settings.memory_dir)
        elif settings.keeps_conversations:
            self._memory["memory"] = StoredMemory(store)

    def snapshot(self, state: LibraryState, before: Iterable[ServedPackage]) -> LibrarySnapshot:
        """A stored package that cannot be served is set aside. A named file's own fault is raised.

        A package that has not changed is the same object, and keeps its index.
        """
        snapshot, known = self._bare(state), {served.id: served for served in before}

        def load(id: str, version: Version, is_saved: bool) -> ServedPackage:
            same = known.get(id)
            if same and (same.content, same.is_saved) == (version, is_saved):
                return same
            return self.checked(id, version, snapshot, is_saved)

        stored = {each.id: each for each in state.packages}
        added = [each.id for each in state.packages if not each.file_document]
        packages: list[ServedPackage] = []
        set_aside: list[SetAside] = []
        for id in (*self._files, *added):
            named, kept = self._files.get(id), stored.get(id)
            if kept is None:
                packages.append(load(id, Version(1, self._files[id].package.document), False))
                continue
            try:
                served = load(id, *_current_version(kept, named))
            except Exception as error:  # What another release stored may fail in any reader.
                if named:
                    load(id, Version(1, named.package.document), False)
                set_aside.append(SetAside(id, kept.version, _fault(error, id), bool(named), True))
                continue
            if not named and (reason := _clash(served, packages)):
                set_aside.append(SetAside(id, kept.version, reason, False, False))
            else:
                packages.append(served)
        return replace(snapshot, packages=tuple(packages), set_aside=tuple(set_aside))

    def checked(
        self, id: str, version: Version, snapshot: LibrarySnapshot, is_saved: bool = True
    ) -> ServedPackage:
        """Raises `HornbookError` if its agents could never run, or its pages cannot be made."""
        served = self._served(id, version, is_saved)
        for agent in served.agents:
            warnings_at_start(agent, snapshot.models)
        self._check(replace(snapshot, packages=(served,)))
        return served

    def package(self, id: str, version: Version) -> Package:
        """Its document and files, whether or not it can be served."""
        beside = named.package.read if (named := self._files.get(id)) else read_nothing
        return Package(version.document, partial(self._read, id, version, beside))

    def _bare(self, state: LibraryState) -> LibrarySnapshot:
        endpoint = endpoint_in_force(state.endpoint, self._settings)
        chat: Services = {"chat": OpenAIChat(endpoint.base_url, endpoint.api_key)}
        shared = chat | self._memory | self._settings.services
        models = {**endpoint.models, **self._settings.models}
        safety = Safety.in_force(state.safety, self._settings)
        return LibrarySnapshot((), endpoint, models, shared, safety)

    def _served(self, id: str, version: Version, is_saved: bool) -> ServedPackage:
        """Only a file that the operator named may use the components that they allowed."""
        named, settings, package = self._files.get(id), self._settings, self.package(id, version)
        file = named.file if named else _file_for(id)
        allowed = settings.allow_components if named else ()
        services: Services = {"component": Components(allow=allowed, folder=file.parent)}
        if settings.knowledge or version.document.get("format") == PACKAGE_FORMAT:
            services["search_knowledge"] = PackageKnowledge(package, settings.knowledge)
        slugs = {a.ref: a.slug for a in named.agents if a.ref} if named else version.slugs
        agents = tuple(agents_of(package, file, slugs))
        return ServedPackage(id, version, file, package, agents, services, named, is_saved)

    def _read(self, id: str, version: Version, beside: Callable[[str], bytes], path: str) -> bytes:
        if (sha256 := version.files.get(path.replace("\\", "/"))) is None:
            return beside(path)
        content = self._store.read_now(library.file, id, sha256)
        return read_nothing(path) if content is None else content


def refuse_clash(served: ServedPackage, snapshot: LibrarySnapshot) -> None:
    others = [each for each in snapshot.packages if each.id != served.id]
    if not served.is_from_file and (reason := _clash(served, others)):
        raise bad_request(reason)


def course_codes(packages: Iterable[ServedPackage]) -> dict[str, str]:
    """Each course's code, by its package's id."""
    codes: dict[str, str] = {}
    for served in packages:
        if course := read_course(served.document, tuple(codes.values())):
            codes[served.id] = course.code
    return codes


def _current_version(kept: StoredPackage, named: NamedFile | None) -> tuple[Version, bool]:
    """Changes made here stand until the file itself changes. It is then the next version."""
    if named is None or kept.file_document == named.package.document:
        return kept.version, True
    document = copy_admission(kept.version.document, named.package.document, kept.file_document)
    return Version(kept.version.number + 1, document), False


def _file_for(id: str) -> Path:
    return Path(f"{id}.viable.zip")


def _fault(error: Exception, id: str) -> str:
    if not isinstance(error, HornbookError):
        return f"This release of Hornbook cannot read it ({type(error).__name__})."
    return str(error).removeprefix(f"{_file_for(id)}: ")


def _clash(added: ServedPackage, others: Sequence[ServedPackage]) -> str | None:
    """Under another address it would lose its links, and its learners their work."""
    slugs = {agent.slug for served in others for agent in served.agents}
    for agent in added.agents:
        if agent.slug in slugs:
            return f"Another package has an agent with the slug `{agent.slug}`."
    course = read_course(added.document)
    if course and course.code in course_codes(others).values():
        return f"Another package has a course with the code `{course.code}`."
    return None


def read_nothing(path: str) -> bytes:
    raise unreadable_error(path, "The package does not hold this file")
