"""Reading the activity files that an operator names."""

from pathlib import Path

from hornbook._api.documents import load
from hornbook._io.files import add_file_name, unreadable_error
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.formats.agents import slug_of
from hornbook_kernel.formats.kinds import recognise
from hornbook_kernel.gateway.activities import (
    PSEUDONYM_RULE,
    Activity,
    is_pseudonym,
    read_activities,
)


def activities_in_file(file: Path) -> list[tuple[str, Activity]]:
    """Each with its id: the file's name or, in a package, the slug of its title."""
    document = load(file)
    try:
        found = read_activities(document)
    except HornbookError as error:
        raise add_file_name(file, error) from None
    is_package = recognise(document) == "course-package"
    return [(slug_of(each.title) if is_package else file.stem, each) for each in found]


def activities_in_folder(folder: Path) -> dict[str, Activity]:
    try:
        files = sorted(folder.iterdir())
    except OSError as error:
        raise unreadable_error(folder, error.strerror) from None
    found: dict[str, Activity] = {}
    for file in files:
        if file.suffix.lower() != ".json" or file.name.startswith("."):
            continue
        for name, activity in activities_in_file(file):
            if not is_pseudonym(name):
                raise bad_request(f"{file}: An activity's id is {PSEUDONYM_RULE}. Rename the file.")
            if name in found:
                raise bad_request(f"{file}: There is already an activity with the id `{name}`.")
            found[name] = activity
    if not found:
        raise bad_request(
            f"{folder}: This folder holds no activity. Put each activity in a file called "
            "NAME.json."
        )
    return found
