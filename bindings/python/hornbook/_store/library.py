"""Packages and their versions, and the saved model endpoint.

Every change first calls `advance` with the revision that it was worked out from, so of two
replicas that change the library at once, one finds that it must start again.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final

from sqlalchemy import Connection, Row, select

from hornbook._io.clock import now
from hornbook._store.library_tables import library, package_files, package_versions, packages
from hornbook._store.statements import insert_unless_present
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_map

VERSIONS_KEPT: Final = 30


@dataclass(frozen=True)
class Version:
    number: int
    document: Map
    files: Mapping[str, str] = field(default_factory=dict)
    """The SHA-256 of each file that is in the store, by its path."""
    slugs: Mapping[str, str] = field(default_factory=dict)
    """By ref, the slug that each agent of an added package is served under."""
    help_changed: Mapping[str, int] = field(default_factory=dict)
    """When each activity's help levels were last changed, by its key."""


@dataclass(frozen=True)
class StoredPackage:
    id: str
    version: Version
    file_document: Map | None
    """What the file held when it was last changed here. None for a package that was added."""


@dataclass(frozen=True)
class LibraryState:
    revision: int
    packages: list[StoredPackage]
    endpoint: Map | None
    safety: Map | None


@dataclass(frozen=True)
class VersionSummary:
    number: int
    at: int
    note: str


def read_state_if_changed(db: Connection, revision: int | None) -> LibraryState | None:
    """None if the library is still at this revision."""
    row = db.execute(select(library)).one()
    if row.revision == revision:
        return None
    v = package_versions.c
    current = (v.package == packages.c.id) & (v.number == packages.c.version)
    rows = db.execute(select(packages, package_versions).where(current).order_by(packages.c.place))
    kept = [StoredPackage(each.id, _version(each), each.file_document) for each in rows]
    return LibraryState(row.revision, kept, row.endpoint, row.safety)


def document_of_course(db: Connection, code: str) -> Map:
    """The package of this course. It is empty for a file that was never changed in the console."""
    state = read_state_if_changed(db, None)
    documents = (each.version.document for each in (state.packages if state else ()))
    return next((each for each in documents if as_map(each.get("course")).get("code") == code), {})


def advance(db: Connection, revision: int) -> bool:
    moved = library.update().filter_by(revision=revision).values(revision=revision + 1)
    return bool(db.execute(moved).rowcount)


def save(db: Connection, kept: StoredPackage, note: str, contents: Mapping[str, bytes]) -> None:
    """Make this the package's version. `contents` has its new files, by SHA-256."""
    own, version = {"package": kept.id}, kept.version
    head = {"version": version.number, "file_document": kept.file_document}
    place = db.scalar(select(library.c.revision))
    insert_unless_present(db, packages, head | {"id": kept.id, "place": place})
    db.execute(packages.update().filter_by(id=kept.id), head)
    content = {key: getattr(version, key) for key in ("document", "slugs", "help_changed")}
    about = {"number": version.number, "at": now(), "note": note, "files": version.files}
    db.execute(package_versions.insert(), own | about | {"content": content})
    for sha256, data in contents.items():
        insert_unless_present(db, package_files, own | {"sha256": sha256, "content": data})
    old = package_versions.c.number <= version.number - VERSIONS_KEPT
    if db.execute(package_versions.delete().filter_by(**own).where(old)).rowcount:
        lists = db.scalars(select(package_versions.c.files).filter_by(**own))
        used = {sha256 for files in lists for sha256 in files.values()}
        unused = package_files.c.sha256.not_in(used)
        db.execute(package_files.delete().filter_by(**own).where(unused))


def remove(db: Connection, package: str) -> None:
    db.execute(packages.delete().filter_by(id=package))
    for table in (package_versions, package_files):
        db.execute(table.delete().filter_by(package=package))


def history(db: Connection, package: str) -> list[VersionSummary]:
    """Newest first."""
    v = package_versions.c
    query = select(v.number, v.at, v.note).filter_by(package=package).order_by(v.number.desc())
    return [VersionSummary(*row) for row in db.execute(query)]


def version(db: Connection, package: str, number: int) -> Version:
    row = db.execute(select(package_versions).filter_by(package=package, number=number)).first()
    if row is None:
        message = f"There is no version {number}. The newest {VERSIONS_KEPT} are kept."
        raise HornbookError("version_not_found", message, 404)
    return _version(row)


def file(db: Connection, package: str, sha256: str) -> bytes | None:
    content: bytes | None = db.scalar(
        select(package_files.c.content).filter_by(package=package, sha256=sha256)
    )
    return content


def save_endpoint(db: Connection, endpoint: Map | None) -> None:
    db.execute(library.update().values(endpoint=endpoint))


def save_safety(db: Connection, safety: Map) -> None:
    db.execute(library.update().values(safety=safety))


def _version(row: Row[*tuple[object, ...]]) -> Version:
    return Version(row.number, files=row.files, **row.content)
