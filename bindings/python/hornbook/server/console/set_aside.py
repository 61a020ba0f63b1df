"""A stored package that is not served: why, and downloading, mending or removing it."""

import asyncio
from typing import Final

from starlette.responses import Response

from hornbook.server.console.package_files import (
    MOST_UPLOAD_BYTES,
    download_version,
    uploaded_package,
)
from hornbook.server.console.screens import ActionResult, Screen
from hornbook.server.console.visits import ConsoleVisit
from hornbook.server.packages.snapshot import SetAside

_PATH: Final = "/console/not-served/{id}"


async def _show(visit: ConsoleVisit) -> Response:
    return visit.page("set_aside", aside=_find_set_aside(visit))


async def _download(visit: ConsoleVisit) -> Response:
    aside = _find_set_aside(visit)
    return await download_version(visit, aside.id, aside.content, aside.code or aside.id)


async def _mend(visit: ConsoleVisit) -> ActionResult:
    aside, upload = _find_set_aside(visit), visit.form.upload()
    package = await asyncio.to_thread(uploaded_package, upload)
    served = await visit.console.library.mend(aside.id, package, upload.name)
    return ActionResult(f"“{served.title}” is served again.", visit.address_of(served))


async def _remove(visit: ConsoleVisit) -> ActionResult:
    """Its learners stay, since their course's code may be another package's by now."""
    await visit.console.library.remove(_find_set_aside(visit).id)
    return ActionResult("Its saved versions are erased.", f"{visit.root}/console")


def _find_set_aside(visit: ConsoleVisit) -> SetAside:
    return visit.snapshot.aside(visit.request.path_params["id"])


SCREENS: Final = (
    Screen(_PATH, _show, {"mend": _mend, "remove": _remove}, MOST_UPLOAD_BYTES),
    Screen(f"{_PATH}/download", _download),
)
