"""`/console`: the packages that are served, and adding one."""

import asyncio
from functools import cache
from importlib.resources import as_file
from typing import Final

from starlette.responses import Response

from hornbook._io.contents import FILES, read_carried_files
from hornbook._io.packaged import EXAMPLES
from hornbook._io.packages import Package, open_package
from hornbook._store.concerns import count_open
from hornbook.server.console.package_files import MOST_UPLOAD_BYTES, uploaded_package
from hornbook.server.console.screens import ActionResult, Screen, see_other
from hornbook.server.console.visits import ConsoleVisit
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT


async def _show(visit: ConsoleVisit) -> Response:
    concerns = await visit.console.store.read(count_open)
    return visit.page("home", examples=await asyncio.to_thread(_examples), concerns=concerns)


async def _add_example(visit: ConsoleVisit) -> ActionResult:
    examples = await asyncio.to_thread(_examples)
    name = visit.form.choice("example", "The example", examples)
    return await add_package(visit, examples[name], name)


async def _add_upload(visit: ConsoleVisit) -> ActionResult:
    upload = visit.form.upload()
    return await add_package(visit, await asyncio.to_thread(uploaded_package, upload), upload.name)


async def add_package(visit: ConsoleVisit, package: Package, name: str) -> ActionResult:
    added = await visit.console.library.add(package, name, visit.form.raw("once"))
    return ActionResult(f"Added “{added.title}”.", visit.address_of(added))


@cache
def _examples() -> dict[str, Package]:
    with as_file(EXAMPLES) as folder:
        opened = {file.name: open_package(file) for file in sorted(folder.glob("*.json"))}
        return {
            name: Package(package.document, read_carried_files(package, FILES).__getitem__)
            for name, package in opened.items()
            if package.document.get("format") == PACKAGE_FORMAT
        }


async def _without_slash(visit: ConsoleVisit) -> Response:
    return see_other(f"{visit.root}/console")


_ACTIONS: Final = {"example": _add_example, "upload": _add_upload}
SCREENS: Final = (
    Screen("/console", _show, _ACTIONS, MOST_UPLOAD_BYTES),
    Screen("/console/", _without_slash),
)
