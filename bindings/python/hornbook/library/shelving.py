"""Making a shelf of the files that were named and of what the store holds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from hornbook._files import unreadable
from hornbook._packages import Package
from hornbook.hosting.settings import Settings
from hornbook.library.admission import with_admission_of
from hornbook.library.agents import NamedFile, agents_of, slug_of_file, unused
from hornbook.library.endpoints import endpoint_in_force
from hornbook.library.shelf import ServedPackage, Shelf
from hornbook.services import Components, MemoryFiles, OpenAIChat, Services
from hornbook.services.knowledge.search import PackageKnowledge
from hornbook.store import Store, library
from hornbook.store.library import Kept, State, Version
from hornbook.store.memories import StoredMemory
from hornbook_kernel.course import read_course
from hornbook_kernel.errors import bad_request
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT


class Shelver:
    def __init__(self, files: Sequence[NamedFile], settings: Settings, store: Store) -> None:
        self._settings = settings
        self._store = store
        self._files: dict[str, NamedFile] = {}
        for named in files:
            self._files[unused(f"file-{slug_of_file(named.file)}", self._files)] = named
        self._memory: Services = {}
        if settings.memory_dir is not None:
            self._memory["memory"] = MemoryFiles(settings.memory_dir)
        elif settings.keeps_conversations:
            self._memory["memory"] = StoredMemory(store)

    def shelf(self, state: State, before: Iterable[ServedPackage]) -> Shelf:
        """A package that has not changed is the same object, and keeps its index."""
        known = {served.id: served for served in before}

        def served(id: str, version: Version, is_saved: bool) -> ServedPackage:
            same = known.get(id)
            if same and (same.content, same.is_saved) == (version, is_saved):
                return same
            return self.served(id, version, is_saved)

        kept = {each.id: each for each in state.packages}
        packages = [served(id, *_of_file(named, kept.get(id))) for id, named in self._files.items()]
        set_aside = []
        for added in (served(k.id, k.version, True) for k in state.packages if not k.file_document):
            if reason := _clash(added, packages):
                set_aside.append((added, reason))
            else:
                packages.append(added)
        endpoint = endpoint_in_force(state.endpoint, self._settings)
        chat: Services = {"chat": OpenAIChat(endpoint.base_url, endpoint.api_key)}
        shared = chat | self._memory | self._settings.services
        models = {**endpoint.models, **self._settings.models}
        return Shelf(tuple(packages), endpoint, models, shared, tuple(set_aside))

    def served(self, id: str, version: Version, is_saved: bool = True) -> ServedPackage:
        """Only a file that the operator named may use the components that they allowed."""
        named, settings = self._files.get(id), self._settings
        beside = named.package.read if named else read_nothing
        package = Package(version.document, partial(self._read, id, version, beside))
        file = named.file if named else Path(f"{id}.viable.zip")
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


def with_package(shelf: Shelf, served: ServedPackage) -> Shelf:
    """The shelf as it would be with this package, or this version of it."""
    others = [each for each in shelf.packages if each.id != served.id]
    if not served.is_from_file and (reason := _clash(served, others)):
        raise bad_request(reason)
    packages = {each.id: each for each in shelf.packages} | {served.id: served}
    return replace(shelf, packages=tuple(packages.values()))


def course_codes(packages: Iterable[ServedPackage]) -> dict[str, str]:
    """Each course's code, by its package's id."""
    codes: dict[str, str] = {}
    for served in packages:
        if course := read_course(served.document, tuple(codes.values())):
            codes[served.id] = course.code
    return codes


def _of_file(named: NamedFile, kept: Kept | None) -> tuple[Version, bool]:
    """Changes made here stand until the file itself changes. It is then the next version."""
    if kept is None:
        return Version(1, named.package.document), False
    if kept.file_document == named.package.document:
        return kept.version, True
    document = with_admission_of(kept.version.document, named.package.document, kept.file_document)
    return Version(kept.version.number + 1, document), False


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
    raise unreadable(path, "The package does not hold this file")
