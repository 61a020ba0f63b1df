"""A teacher's settings as instructions, for an app that does its own prompting."""

from collections.abc import Mapping
from typing import Any

from hornbook._api.arguments import refuse_path
from hornbook_kernel.formats.validation import validate
from hornbook_kernel.teaching import normalise
from hornbook_kernel.teaching.resolving import Teaching, resolve
from hornbook_kernel.values import Map, adopt, as_map, export
from hornbook_kernel.wording import Wording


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
