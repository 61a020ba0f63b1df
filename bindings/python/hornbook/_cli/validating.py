"""The work of `hornbook validate`. It is apart from the options, so that it needs no Typer."""

from typing import Final

from hornbook._api.documents import validate_data
from hornbook._cli.printing import complain, say, say_json
from hornbook._io.packages import open_package
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats.validation import Validation

_TAKEN_FOR_TEACHING: Final = (
    "  No other kind was recognised, so it was read as teaching settings. If it is something else, "
    "use --kind."
)


def validate_files(files: list[str], kind: str | None = None, as_json: bool = False) -> bool:
    """Print what is found in each file, and give whether all of them are valid."""
    entries = []
    for file in files:
        try:
            document = open_package(file).document
        except HornbookError as error:
            complain(str(error))
            failure = {"code": error.code, "message": str(error)}
            entries.append({"file": file, "valid": False, "error": failure})
            continue
        validation = validate_data(document, kind)
        entries.append({"file": file} | validation.to_json())
        if not as_json:
            _show(file, validation)
            if kind is None and validation.kind == "teaching" and not validation.valid:
                complain(_TAKEN_FOR_TEACHING)
    if as_json:
        say_json(entries)
    return all(entry["valid"] for entry in entries)


def _show(file: str, validation: Validation) -> None:
    if validation.valid:
        say(f"{file}: valid {validation.kind}")
    else:
        complain(f"{file}: not a valid {validation.kind}")
    for error in validation.errors:
        complain(f"  {error.path}: {error.message}")
    for warning in validation.warnings:
        complain(f"  warning: {warning.path}: {warning.message}")
