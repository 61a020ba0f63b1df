"""What is sent as a file: a reading, a cited file, and a turn's audio and pictures."""

import re
from typing import Final
from urllib.parse import quote

from sqlalchemy import Connection
from starlette.responses import Response

from hornbook._store import media
from hornbook._store.retention import retention_cutoff
from hornbook.server.learner.activity_session import ActivitySession
from hornbook.server.learner.attachments import MEDIA_TYPES
from hornbook.server.learner.files import file_entry
from hornbook.server.learner.refusals import NO_STORE
from hornbook.server.learner.visits import LearnerVisit
from hornbook.server.packages.snapshot import ServedPackage
from hornbook_kernel.classroom.workspace import open_panel
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import as_text

INERT: Final = NO_STORE | {
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_MEDIA_NAME: Final = re.compile(r"[0-9a-f]{32}\.([a-z0-9]+)")
_RANGE: Final = re.compile(r"bytes=([0-9]{0,12})-([0-9]{0,12})")


def open_file_ref(db: Connection, visit: LearnerVisit, kind: str) -> str:
    """The file of the panel that the address names, if the learner has that panel open."""
    session, name = ActivitySession(db, visit), visit.request.path_params["panel"]
    if all((each.id, each.type) != (name, kind) for each in session.workspace.panels):
        raise no_such_file()
    if ref := open_panel(session.workspace, session.place, name).settings.get("file_ref"):
        return as_text(ref)
    raise no_such_file()


async def reading(visit: LearnerVisit) -> Response:
    ref = await visit.server.store.run(open_file_ref, visit, "reading")
    files, source = visit.server.files, visit.activity.source
    content, count = await files.content(source, ref), (await files.pdf(source, ref)).page_count
    headers = INERT | ({"Page-Count": str(count)} if count else {})
    return Response(content, 200, headers, "application/pdf")


async def whole_file(visit: LearnerVisit, source: ServedPackage, ref: str) -> Response:
    """Nothing but a PDF is shown in place, so that no file can act as one of this site's pages."""
    content = await visit.server.files.content(source, ref)
    kind, how = ("application/pdf", "inline")
    if not content.startswith(b"%PDF-"):
        kind, how = ("text/plain", "attachment")
    name = quote(as_text(file_entry(source, ref).get("name")), safe="", errors="replace")
    headers = INERT | {"Content-Disposition": f"{how}; filename*=UTF-8''{name}"}
    return Response(content, 200, headers, kind)


async def send_turn_media(visit: LearnerVisit) -> Response:
    """Its address is the only secret. Safari plays audio only from a server that takes ranges."""
    name = _MEDIA_NAME.fullmatch(visit.request.path_params["name"])
    since = retention_cutoff(visit.server.settings.keep_days)
    content = await visit.server.store.run(media.read, name[0], since) if name else None
    if name is None or content is None:
        raise no_such_file()
    kind, size, headers = MEDIA_TYPES[name[1]], len(content), INERT | {"Accept-Ranges": "bytes"}
    asked = _RANGE.fullmatch(visit.request.headers.get("range", ""))
    if not (asked and any(asked.groups())):
        return Response(content, 200, headers, kind)
    first = int(asked[1]) if asked[1] else max(0, size - int(asked[2]))
    last = min(int(asked[2]), size - 1) if all(asked.groups()) else size - 1
    if first > last:
        return Response(None, 416, headers | {"Content-Range": f"bytes */{size}"})
    headers |= {"Content-Range": f"bytes {first}-{last}/{size}"}
    return Response(content[first : last + 1], 206, headers, kind)


def no_such_file() -> HornbookError:
    return HornbookError("document_not_found", "There is no such file.", 404)
