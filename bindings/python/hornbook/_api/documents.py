"""Loading a document, and checking whether it is valid."""

import os
from typing import Any, Final

from hornbook._io.packages import Document, open_package
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats.validation import Validation, validate
from hornbook_kernel.schema_check import Fault
from hornbook_kernel.values import adopt, as_map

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
