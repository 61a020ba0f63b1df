"""A teacher's settings as a command's --out: they are added to, and never replaced."""

from contextlib import suppress
from pathlib import Path

from hornbook._cli import json_files
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.values import Map


def settings_in(file: str | None) -> Map:
    """The teaching settings that an --out already holds. Any other document is refused."""
    from hornbook_kernel.formats.kinds import recognise

    settings = (json_files.read_object(file) or {}) if file and Path(file).is_file() else {}
    if recognise(settings) != "teaching" or settings.keys() & {"format", "nodes", "teaching"}:
        raise bad_request(f"{file}: This is not a file of teaching settings. Name another --out.")
    return settings


def refuse_settings_overwrite(file: str | None) -> None:
    """Refuse to write a search's results over them."""
    from hornbook_kernel.teaching.settings import normalise

    settings = None
    with suppress(HornbookError):
        settings = normalise(settings_in(file))
    if settings:
        raise bad_request(
            f"{file} holds teaching settings, and was not changed. To add a standard or a skill to "
            "them, give its --code and no --json. Otherwise name another --out."
        )
