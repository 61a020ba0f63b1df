"""A stored package that is not served: why, and downloading, mending or removing it."""

import asyncio
from typing import Final

from starlette.responses import Response

from hornbook.server.console.package_files import (
    MOST_UPLOAD_BYTES,
    download_version,
    uploaded_package,
)
from hornbook.server.console.screens import Done, Screen
from hornbook.server.console.visits import Visit
from hornbook.server.packages.shelf import SetAside

_PATH: Final = "/console/not-served/{id}"


async def _show(visit: Visit) -> Response:
    return visit.page("set_aside", aside=_aside(visit))


async def _download(visit: Visit) -> Response:
    aside = _aside(visit)
    return await download_version(visit, aside.id, aside.content, aside.code or aside.id)


async def _mend(visit: Visit) -> Done:
    aside, upload = _aside(visit), visit.form.upload()
    package = await asyncio.to_thread(uploaded_package, upload)
    served = await visit.desk.library.mend(aside.id, package, upload.name)
    return Done(f"“{served.title}” is served again.", visit.address_of(served))


async def _remove(visit: Visit) -> Done:
    """Its learners stay, since their course's code may be another package's by now."""
    await visit.desk.library.remove(_aside(visit).id)
    return Done("Its saved versions are erased.", f"{visit.root}/console")


def _aside(visit: Visit) -> SetAside:
    return visit.shelf.aside(visit.request.path_params["id"])


SCREENS: Final = (
    Screen(_PATH, _show, {"mend": _mend, "remove": _remove}, MOST_UPLOAD_BYTES),
    Screen(f"{_PATH}/download", _download),
)
