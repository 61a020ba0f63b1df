"""What is served at one moment. A change to the library makes a new snapshot."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hornbook._io.agents import NamedFile, ServedAgent, by_slug
from hornbook._io.packages import Package
from hornbook._store.library import Version
from hornbook.server.packages.endpoints import Endpoint
from hornbook.server.packages.safety import Safety
from hornbook.services import Services
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, as_map, as_text


@dataclass(frozen=True, eq=False)
class ServedPackage:
    id: str
    content: Version
    file: Path
    """Where it was read from or, for one that was added, a name for it."""
    package: Package
    agents: tuple[ServedAgent, ...]
    services: Services
    """Its own, so that its knowledge is indexed once."""
    named: NamedFile | None
    """The file as the server was given it, whatever has been changed since."""
    is_saved: bool
    """A file's own version reaches the store only when the next one does."""

    @property
    def version(self) -> int:
        return self.content.number

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def document(self) -> Map:
        return self.content.document

    @property
    def is_from_file(self) -> bool:
        return self.named is not None

    @property
    def title(self) -> str:
        return _title(self.document) or self.name

    def check_version(self, seen: int | None) -> None:
        """Raises `package_changed` if a change was made from an earlier version than this."""
        if seen not in (None, self.version):
            message = (
                f"Someone else changed this, and it is now at version {self.version}. Your "
                "changes are not saved yet. Check the page as it is now, and save again."
            )
            raise HornbookError("package_changed", message, 409)


@dataclass(frozen=True)
class SetAside:
    """A stored package that is not served. Nothing here relies on its document being valid."""

    id: str
    content: Version
    reason: str
    is_from_file: bool
    is_at_fault: bool
    """Otherwise it is sound, and another package has its address."""

    @property
    def title(self) -> str:
        return _title(self.content.document) or self.id

    @property
    def code(self) -> str:
        """Its course's, which every saved version has written in."""
        return as_text(as_map(self.content.document.get("course")).get("code"))


def _title(document: Map) -> str:
    titles = (as_map(document.get("course")).get("title"), *map(document.get, ("title", "name")))
    return next(filter(None, map(as_text, titles)), "")


@dataclass(frozen=True, eq=False)
class LibrarySnapshot:
    packages: tuple[ServedPackage, ...]
    endpoint: Endpoint
    models: Mapping[str, Value]
    shared: Services
    """What every package is served with, over its own services."""
    safety: Safety
    set_aside: tuple[SetAside, ...] = ()

    @cached_property
    def agents(self) -> dict[str, ServedAgent]:
        return by_slug(agent for served in self.packages for agent in served.agents)

    @property
    def has_model(self) -> bool:
        return self.endpoint.source != "none"

    @property
    def has_screen(self) -> bool:
        return bool(self.shared.get("screen") or (self.safety.screen_model and self.has_model))

    def services(self, agent: ServedAgent) -> Services:
        return self.holding(agent).services | self.shared

    def holding(self, agent: ServedAgent) -> ServedPackage:
        return next(served for served in self.packages if served.package is agent.package)

    def package(self, id: str) -> ServedPackage:
        for served in self.packages:
            if served.id == id:
                return served
        raise _not_found()

    def aside(self, id: str) -> SetAside:
        for each in self.set_aside:
            if each.id == id:
                return each
        raise _not_found()


def _not_found() -> HornbookError:
    return HornbookError("package_not_found", "There is no such package.", 404)
