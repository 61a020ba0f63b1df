"""Reading and saving the JSON files that options name."""

from typing import Any

from hornbook_kernel.errors import bad_request


def read_object(file: str | None) -> dict[str, Any] | None:
    """The JSON object in the file that an option names, if it names one."""
    from hornbook._io.files import read_json
    from hornbook_kernel.values import kind_of

    if file is None:
        return None
    content = read_json(file)
    if not isinstance(content, dict):
        raise bad_request(f"{file}: Must hold a JSON object, not {kind_of(content)}.")
    return content


def write_json(file: str, data: object) -> None:
    """Save JSON as UTF-8, whole or not at all."""
    import json

    from hornbook._io.files import write_atomically

    text = json.dumps(data, ensure_ascii=False, indent=2) + "\n"
    write_atomically(file, text.encode("utf-8", "backslashreplace"))


def read_teaching(file: str | None) -> dict[str, Any] | None:
    """The settings in a file. A course package gives those of its first activity that has any."""
    from hornbook._api.documents import load
    from hornbook_kernel.formats.agents import find_activity_with_teaching
    from hornbook_kernel.formats.kinds import recognise
    from hornbook_kernel.values import as_map, kind_of

    if file is None:
        return None
    if not isinstance(content := load(file), dict):
        raise bad_request(f"{file}: Must hold a JSON object, not {kind_of(content)}.")
    if (kind := recognise(content)) == "teaching":
        return content
    if activity := find_activity_with_teaching(content):
        return as_map(activity["teaching"])
    raise bad_request(f"{file}: This {kind} file holds no teaching settings.")
