"""What can be said of a document with no model: whether it is valid, and what it instructs."""

import os
from collections.abc import Mapping
from typing import Any, Final

from hornbook._api.arguments import refuse_path
from hornbook._io.packages import Document, open_package
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats.validation import Validation, validate
from hornbook_kernel.schema_check import Fault
from hornbook_kernel.teaching import Teaching, normalise, resolve
from hornbook_kernel.values import Map, adopt, as_map, export
from hornbook_kernel.wording import Wording

_TESTS: Final = "agent-tests"


def load(document: Document) -> Any:
    return open_package(document).document


def validate_document(document: Any, kind: str | None = None) -> Validation:
    """Check a document against its format, and return the errors and warnings.

    `document` is JSON data or the path of a file. Its kind is recognised unless you give `kind`:
    `agent`, `course-package`, `graph`, `learning-events`, `teaching`, `component` or `agent-tests`.
    An invalid document raises nothing: look at the result's `valid`.
    """
    is_path = isinstance(document, str | os.PathLike)
    return validate_data(load(document) if is_path else document, kind)


def validate_data(content: Any, kind: str | None) -> Validation:
    if kind == _TESTS or (kind is None and _looks_like_tests(content)):
        return _validate_tests(content)
    return validate(content, kind, as_intended=True)


def _looks_like_tests(content: Any) -> bool:
    fields = as_map(content)
    return fields.get("format") == f"viable.{_TESTS}" or (
        "cases" in fields and "format" not in fields
    )


def _validate_tests(content: Any) -> Validation:
    """The cases are read as `hornbook test` reads them, so the two never disagree."""
    from hornbook_kernel.agent_tests.cases import read_cases

    cases = adopt(content)
    try:
        read_cases(cases)
    except HornbookError as error:
        return Validation(_TESTS, (Fault("$.cases", error.message),), ())
    return Validation(_TESTS, (), ())


def teaching_context(
    settings: Mapping[str, Any] | None,
    section: str | None = None,
    *,
    wording: Mapping[str, str] | None = None,
) -> Teaching | None:
    """Turn a teacher's settings into instructions for a model.

    With a `section`, that section's own help level and note apply. Returns `None` if the settings
    ask for nothing.
    """
    refuse_path("settings", settings)
    return resolve(adopt(settings), section, Wording(dict(wording or {})))


def teaching_instructions(settings: Map, section: str | None) -> dict[str, Any]:
    """What the gateway and the MCP server answer to an app that does its own prompting."""
    teaching = teaching_context(settings, section)
    return {
        "instructions": (teaching.text or None) if teaching else None,
        "settings": export(teaching.context) if teaching else None,
        "watch_for": export(as_map(normalise(settings)).get("watch_for")),
        "errors": validate(settings, "teaching").to_json()["errors"],
    }
