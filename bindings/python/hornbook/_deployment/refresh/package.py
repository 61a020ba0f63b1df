"""The refresh of a whole package. Nothing is written until every site has been read."""

import hashlib
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Final

from hornbook._deployment.refresh.crawler import Crawler
from hornbook._deployment.refresh.site import SavedPage, SiteRefresh, SiteReport
from hornbook._io import contents
from hornbook._io.folders import write_folder
from hornbook._io.packages import Package, open_package
from hornbook_kernel.errors import bad_request
from hornbook_kernel.formats.kinds import recognise
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import Map, Value, as_list, as_text

_PACKAGE_BYTES: Final = 24 * MIB
_NO_ROOM: Final = "These pages were left out, because the package is full:"


async def refresh(
    source: str, out: Path, delay: float, starting: Callable[[str], None]
) -> list[SiteReport]:
    """Write an unpacked copy with new snapshots. `starting` hears of each site in its turn."""
    package = open_package(contents.document_file(source))
    document: Map = package.document
    if recognise(document) != "course-package":
        raise bad_request(f"{source}: Only a course package has websites to read again.")
    contents.check_document(source, document)
    if out.exists() and not out.is_dir():
        raise bad_request(f"{out} is a file. Give --out a folder.")
    files = contents.read_carried_files(package, contents.FILES)
    room = _PACKAGE_BYTES - sum(map(len, files.values()))
    free_paths = _page_paths({PurePosixPath(path.lower()) for path in files})
    crawler = Crawler(delay)
    reports = []
    for base in contents.objects(document, "knowledge_bases[]"):
        for site in contents.objects(base, "websites[]"):
            starting(as_text(site["url"]))
            work = SiteRefresh(as_text(base["ref"]), site, _old_pages(package, site), crawler, room)
            await work.run()
            saved = {next(free_paths): page for page in work.pages}
            site["snapshot"] = [_entry(path, page) for path, page in saved.items()]
            files |= {path: page.content for path, page in saved.items()}
            room = work.room
            reports.append(work.report)
    _note_omitted_pages(document, reports)
    write_folder(out, files | {contents.MANIFEST: contents.json_bytes(document)})
    return reports


def _page_paths(taken: set[PurePosixPath]) -> Iterator[str]:
    paths = (f"files/page-{number:04}.md" for number in itertools.count(1))
    return (path for path in paths if PurePosixPath(path) not in taken)


def _old_pages(package: Package, site: Map) -> Iterator[SavedPage]:
    """A copy that is missing, or is not what its hash says, is as good as none."""
    room = _PACKAGE_BYTES
    for page in contents.objects(site, "snapshot[]"):
        content = contents.read_if_there(package, as_text(page["path"]))
        if content is None or as_text(page.get("sha256")).lower() not in ("", _sha256(content)):
            continue
        title, read_at = (as_text(page.get(key)) or None for key in ("title", "read_at"))
        yield SavedPage(as_text(page["url"]), title, content, read_at)
        if (room := room - len(content)) < 0:
            return


def _entry(path: str, page: SavedPage) -> Value:
    return {
        "url": page.url,
        "title": page.title,
        "path": path,
        "bytes": len(page.content),
        "sha256": _sha256(page.content),
        "read_at": page.read_at,
    }


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _note_omitted_pages(document: Map, reports: list[SiteReport]) -> None:
    notes = [n for n in as_list(document.get("notes")) if not as_text(n).startswith(_NO_ROOM)]
    notes += [f"{_NO_ROOM} {site.left} of {site.url}" for site in reports if site.left]
    if notes or "notes" in document:
        document["notes"] = notes
