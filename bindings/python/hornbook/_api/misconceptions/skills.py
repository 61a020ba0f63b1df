"""Durable skills, from a fetched copy of the Carnegie Skills Progressions."""

from typing import Any

from hornbook.resources.connectors.carnegie_skills_progressions import CONNECTOR, progressions_of
from hornbook.resources.copies import Folder, find_copy
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.misconceptions.skills import Progressions
from hornbook_kernel.values import Fields, adopt


def find_skills(text: str = "", *, folder: Folder | None = None) -> dict[str, Any]:
    """Search the Carnegie Skills Progressions for skills that match every word of a text.

    The result is `{object, levels, framework, data}`. Raises `HornbookError` with the code
    `resource_not_fetched` unless you have fetched the progressions into `folder`.
    """
    return _progressions(folder).find(Fields({"text": text}, "find_skills").text("text", ""))


def skill_at_level(
    code: str, level: int = 2, *, folder: Folder | None = None
) -> dict[str, Any] | None:
    """Return one of the Carnegie skills at a level from 1 to 4, to use in teaching settings.

    The result goes in the settings' `standard`. It is `None` if no skill has that code. Raises
    `HornbookError` with the code `resource_not_fetched` unless you have fetched the progressions
    into `folder`.
    """
    given = Fields(adopt({"code": code, "level": level}), "skill_at_level")
    return _progressions(folder).at_level(given.text("code"), given.value("level"))


def _progressions(folder: Folder | None) -> Progressions:
    if copy := find_copy(CONNECTOR.id, folder):
        return progressions_of(copy)
    message = (
        "The Carnegie Skills Progressions have not been fetched. "
        f"See `hornbook resources get {CONNECTOR.id}`."
    )
    raise HornbookError("resource_not_fetched", message, 404)
