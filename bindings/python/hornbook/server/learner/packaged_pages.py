"""An embed panel's page that comes in the package. It runs with no origin and no network."""

import hashlib
import secrets
from typing import Final

from starlette.responses import Response

from hornbook._http.responses import json_response
from hornbook._io.text import decode_text
from hornbook.server.learner.downloads import INERT, no_such_file, open_file_ref
from hornbook.server.learner.refusals import NO_STORE
from hornbook.server.learner.visits import LearnerVisit
from hornbook_kernel.values import as_text

# The sandbox holds even when the page is opened outside its frame.
_POLICY: Final = (
    "sandbox allow-scripts allow-forms allow-pointer-lock; default-src 'none'; "
    "script-src 'unsafe-inline' 'unsafe-eval' data: blob:; style-src 'unsafe-inline' data:; "
    "img-src data: blob:; media-src data: blob:; font-src data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)


async def give_address(visit: LearnerVisit) -> Response:
    """A frame cannot say whose it is, so only a learner who has the panel open is told where."""
    ref = await visit.server.store.run(open_file_ref, visit, "embed")
    digest = _digest(await visit.server.files.content(visit.activity.source, ref))
    panel = visit.request.path_params["panel"]
    address = f"{visit.root}/course/{visit.activity.place}/embed/{panel}/{digest}"
    return json_response({"object": "workspace.embed_page", "url": address}, 200, NO_STORE)


async def send_page(visit: LearnerVisit) -> Response:
    served, asked = visit.activity, visit.request.path_params
    for panel in served.workspace.panels:
        ref = as_text(panel.settings.get("file_ref"))
        if ref and (panel.id, panel.type) == (asked["panel"], "embed"):
            content = await visit.server.files.content(served.source, ref)
            if secrets.compare_digest(_digest(content).encode(), asked["digest"].encode()):
                headers = INERT | {"Content-Security-Policy": _POLICY}
                return Response(decode_text(content, "replace"), 200, headers, "text/html")
    raise no_such_file()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
