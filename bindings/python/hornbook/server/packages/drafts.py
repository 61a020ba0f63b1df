"""A package's next version while it is being made, and what must hold before it is saved."""

import copy
import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from hornbook._io import contents
from hornbook._io.agents import agents_of, make_unique, slug_of_file
from hornbook._io.clock import now
from hornbook._io.packages import Package
from hornbook._store.library import Version
from hornbook.server.packages.admission import activities_by_key
from hornbook.server.packages.loader import course_codes
from hornbook.server.packages.snapshot import LibrarySnapshot
from hornbook_kernel.classroom.course import read_course
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT
from hornbook_kernel.formats.validation import validate
from hornbook_kernel.teaching import normalise
from hornbook_kernel.values import Map, Value, as_map, export

_MOST_FAULTS_TOLD: Final = 10


@dataclass
class Draft:
    document: Map
    files: dict[str, bytes] = field(default_factory=dict)
    """New files, by their paths in the document."""
    stored: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each file that the store has already, by its path."""


def draft_of(version: Version) -> Draft:
    return Draft(copy.deepcopy(version.document), stored=dict(version.files))


def import_package(package: Package, name: str) -> Draft:
    """A package from elsewhere. Its chat pages are paused, and show no other site's picture."""
    document = as_map(copy.deepcopy(package.document))
    if document.get("format") != PACKAGE_FORMAT:
        document = contents.wrap_agent(document, slug_of_file(Path(name)) or "agent")
    refuse_new_faults(document, None)
    for agent in contents.objects(document, "agents[]"):
        as_map(agent.get("profile")).pop("avatar_url", None)
        if page := as_map(agent.get("chat_page")):
            page["status"] = "paused"
    return Draft(document, contents.read_carried_files(package, contents.ALL_FILES))


def next_version(
    draft: Draft, id: str, snapshot: LibrarySnapshot
) -> tuple[Version, dict[str, bytes]]:
    """With its new files by SHA-256. Its addresses are written in, so that none ever moves."""
    before = next((served for served in snapshot.packages if served.id == id), None)
    document: Map = export(draft.document)
    refuse_new_faults(document, before.document if before else None)
    codes = taken_codes(snapshot)
    own = codes.pop(id, None)
    if course := read_course(document, tuple(codes.values())):
        as_map(document["course"])["code"] = own or course.code
        for key, activity in activities_by_key(document).items():
            activity["key"] = key
    digests = {path: hashlib.sha256(data).hexdigest() for path, data in draft.files.items()}
    named = {path.replace("\\", "/") for path in contents.paths(document, contents.ALL_FILES)}
    files = {path: sha for path, sha in (draft.stored | digests).items() if path in named}
    held = {each.id: each.content for each in snapshot.packages}
    held |= {each.id: each.content for each in snapshot.set_aside}
    last = held.get(id, Version(0, {}))
    slugs = {} if before and before.is_from_file else _slugs(document, last, snapshot)
    changed = _help_changed(last, document) if before else last.help_changed
    version = Version(last.number + 1, document, files, slugs, changed)
    return version, {digests[path]: draft.files[path] for path in named & digests.keys()}


def taken_codes(snapshot: LibrarySnapshot) -> dict[str, str]:
    """Each course's code by its package's id, whether or not it is served."""
    return course_codes(snapshot.packages) | {each.id: each.code for each in snapshot.set_aside}


def refuse_new_faults(document: Map, before: Map | None) -> None:
    """A file may be served with faults that do no harm, and they do not stop a change to it."""
    faults = validate(document).errors
    if faults and before is not None:
        known = validate(before).errors
        faults = tuple(fault for fault in faults if fault not in known)
    if faults:
        details = [f"{fault.path}: {fault.message}" for fault in faults[:_MOST_FAULTS_TOLD]]
        raise HornbookError("invalid_document", "The package is not valid.", 400, details)


def _help_changed(before: Version, document: Map) -> dict[str, int]:
    was = {key: _help_levels(each) for key, each in activities_by_key(before.document).items()}
    return dict(before.help_changed) | {
        key: now()
        for key, activity in activities_by_key(document).items()
        if _help_levels(activity) != was.get(key)
    }


def _help_levels(activity: Map) -> dict[str, Value]:
    teaching = normalise(activity.get("teaching")) or {}
    settings = {"": teaching, **as_map(teaching.get("sections"))}
    return {whose: level for whose, own in settings.items() if (level := as_map(own).get("help"))}


def _slugs(document: Map, last: Version, snapshot: LibrarySnapshot) -> dict[str, str]:
    """The document keeps its own slugs, since its agents call each other by them."""
    taken = {
        *snapshot.agents,
        *(s for each in snapshot.set_aside for s in each.content.slugs.values()),
    }
    slugs: dict[str, str] = {}
    for agent in agents_of(Package(document, lambda _: b""), Path()):
        ref = agent.ref or ""
        slugs[ref] = slug = last.slugs.get(ref) or make_unique(agent.slug, taken)
        taken.add(slug)
    return slugs
