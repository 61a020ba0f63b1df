"""What can be said of a document with no model: whether it is valid, and what it instructs."""

import os
from collections.abc import Mapping
from typing import Any

from hornbook._io.packages import Document, open_package
from hornbook_kernel.formats.validation import Validation, validate
from hornbook_kernel.teaching import Teaching, normalise, resolve
from hornbook_kernel.values import Map, adopt, as_map, export
from hornbook_kernel.wording import Wording


def load(document: Document) -> Any:
    return open_package(document).document


def validate_document(document: Any, kind: str | None = None) -> Validation:
    """Check JSON data, or the file at a path, against its format.

    The kind is recognised unless given: `agent`, `course-package`, `graph`, `learning-events`,
    `teaching` or `component`. An invalid document is a result, not an exception.
    """
    is_path = isinstance(document, str | os.PathLike)
    return validate(load(document) if is_path else document, kind, as_intended=True)


def teaching_context(
    settings: Mapping[str, Any] | None,
    section: str | None = None,
    *,
    wording: Mapping[str, str] | None = None,
) -> Teaching | None:
    """A teacher's settings as instructions for a model. `None` if they say nothing."""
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
