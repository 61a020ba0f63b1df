"""A package's versions: downloading, restoring, replacing and removing."""

import asyncio
from collections import Counter
from typing import Final

from starlette.responses import Response

from hornbook._io import contents
from hornbook._pages.pages import counted
from hornbook._store import closing, library, work
from hornbook._store.library import Version
from hornbook.server.console.learner_work import forget
from hornbook.server.console.package_files import (
    MOST_UPLOAD_BYTES,
    download_version,
    uploaded_package,
)
from hornbook.server.console.screens import PACKAGE, ActionResult, Screen
from hornbook.server.console.visits import ConsoleVisit
from hornbook.server.packages.admission import activities_by_key, copy_admission
from hornbook.server.packages.drafts import Draft, draft_of, import_package
from hornbook_kernel.errors import HornbookError, bad_request


async def _show(visit: ConsoleVisit) -> Response:
    history = await visit.console.store.run(library.history, visit.package.id)
    return visit.page("versions", history=history, kept=library.VERSIONS_KEPT)


async def _download(visit: ConsoleVisit) -> Response:
    served, version = visit.package, await _version(visit, visit.request.path_params["number"])
    course = visit.course_of(served)
    stem = course.course.code if course else served.agents[0].slug
    return await download_version(visit, served.id, version, stem)


async def _restore(visit: ConsoleVisit) -> ActionResult:
    earlier = await _version(visit, visit.form.raw("number"))
    # A file that lay beside the package may have gone since.
    package = visit.console.library.opened(visit.package.id, earlier)
    await asyncio.to_thread(contents.read_carried_files, package, contents.ALL_FILES)
    return await _put_in_place(visit, draft_of(earlier), f"Restored version {earlier.number}.")


async def _replace(visit: ConsoleVisit) -> ActionResult:
    """A file may use the components that the operator allowed it, and an upload must not."""
    if visit.package.is_from_file:
        raise bad_request(
            "This package is a file on the server. Whoever runs the server can replace that "
            "file and restart."
        )
    upload = visit.form.upload()
    draft = await asyncio.to_thread(lambda: import_package(uploaded_package(upload), upload.name))
    if visit.package.document.get("course") and not draft.document.get("course"):
        raise bad_request(f"{upload.name} has no course. Add it as a package of its own.")
    return await _put_in_place(visit, draft, f"Replaced with {upload.name}.")


async def _put_in_place(visit: ConsoleVisit, other: Draft, note: str) -> ActionResult:
    if not visit.form.is_on("drop") and (dropped := await _dropped_with_work(visit, other)):
        raise HornbookError(
            "drops_work",
            f"Nothing is changed yet. That version leaves out {'; '.join(dropped)}. Learners "
            "could no longer open that work, and you would still see it on their pages.",
            409,
        )

    def edit(draft: Draft) -> None:
        draft.document = copy_admission(draft.document, other.document)
        draft.files, draft.stored = other.files, other.stored

    return ActionResult(await visit.change(edit, note))


async def _dropped_with_work(visit: ConsoleVisit, other: Draft) -> list[str]:
    """In words, each activity that learners have begun and that the other version lacks."""
    if not (course := visit.course_of(visit.package)):
        return []
    progress = await visit.console.store.read(work.progress, course.course.code)
    begun = Counter(key for own in progress.values() for key in own)
    kept = activities_by_key(other.document)
    return [
        f"“{each.activity.title}”, begun by {counted(begun[key], 'learner')}"
        for key, each in course.activities.items()
        if begun[key] and key not in kept
    ]


async def _remove(visit: ConsoleVisit) -> ActionResult:
    """Its learners go with it, so that no later package finds them under the same address."""
    if visit.package.is_from_file:
        raise bad_request(
            "This package is a file on the server. To remove it, start the server without "
            "that file."
        )
    if not visit.form.is_on("sure"):
        raise bad_request("Tick the box to show that you mean to erase it all.")
    course, store = visit.course_of(visit.package), visit.console.store
    code, slugs = course.course.code if course else "", [a.slug for a in visit.package.agents]
    await forget(visit, await store.run(closing.close, code, slugs))
    await visit.console.library.remove(visit.package.id)
    return ActionResult("The package is removed.", f"{visit.root}/console")


async def _version(visit: ConsoleVisit, number: str) -> Version:
    if not (number.isascii() and number.isdecimal() and len(number) < 10):
        raise HornbookError("version_not_found", "There is no such version.", 404)
    return await visit.console.library.earlier(visit.package, int(number))


_ACTIONS: Final = {"restore": _restore, "replace": _replace, "remove": _remove}
SCREENS: Final = (
    Screen(f"{PACKAGE}/versions", _show, _ACTIONS, MOST_UPLOAD_BYTES),
    Screen(f"{PACKAGE}/versions/{{number}}", _download),
)
