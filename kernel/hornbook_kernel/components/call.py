"""One call to a component: what is refused, what is sent, and what is kept (spec/components.md)."""

from collections.abc import Callable, Iterable
from typing import Final

from hornbook_kernel.components.address import entry_address
from hornbook_kernel.components.manifest import manifest_faults, pin, versioned_id
from hornbook_kernel.components.slots import read_answer
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ComponentRequest, Request
from hornbook_kernel.schema_check import quoted
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, export, kind_of

SECONDS: Final = 30
CALLABLE_KINDS: Final = ("http", "mcp")
FIELDS: Final = (
    *("reply", "learner_message", "conversation", "guideline", "answer_key", "reference"),
    *("teaching_settings", "learning_events", "case", "teacher_text"),
)
"""All that a manifest's `receives` can list."""

_READ_RECORDS: Final = ("detector", "measure")


def checked_request(
    manifest: Value, payload: Value, slot: str | None, seconds: int = SECONDS
) -> ComponentRequest:
    """Check a manifest and a payload, and build the request. Raises `component_refused`.

    The component must fill `slot`, unless that is None.
    """
    checked = checked_manifest(manifest, slot)
    runs, url = as_map(checked["runs"]), None
    if runs["kind"] not in CALLABLE_KINDS:
        name, kind = versioned_id(checked), runs["kind"]
        raise _refused(f"{name} is of the kind {kind}, and only http and mcp can be called.")
    if runs["kind"] == "http":
        url = entry_address(as_text(runs["entry"]), as_list(checked["sends_to"]))
    return ComponentRequest(
        manifest=checked,
        pin=pin(checked),
        url=url,
        payload=_received(checked, payload),
        timeout_ms=1000 * seconds,
    )


def call(request: ComponentRequest, ask: Callable[[Request], Task[Value]]) -> Task[Value]:
    """Call the component, and read its answer by the rules of its slot."""
    return read_answer(request, (yield from ask(request)))


def checked_manifest(manifest: Value, slot: str | None) -> Map:
    """Check that a manifest is valid and fills `slot`, unless that is None.

    Raises `component_refused`.
    """
    if not isinstance(manifest, dict):
        raise _refused(f"A component's manifest must be an object, not {kind_of(manifest)}.")
    if faults := manifest_faults(manifest):
        raise _refused("The component's manifest is not valid.", faults)
    if slot not in (None, manifest["slot"]):
        name = versioned_id(manifest)
        raise _refused(f"{name} fills the slot {manifest['slot']}, and this needs the slot {slot}.")
    return manifest


def _received(manifest: Map, payload: Value) -> Map:
    if not isinstance(payload, dict):
        raise _refused(f"A component's payload must be an object, not {kind_of(payload)}.")
    for key in payload:
        if key not in FIELDS:
            raise _refused(
                f"No component may receive {quoted(key)}. The fields are {', '.join(FIELDS)}."
            )
    # A plain copy, in which no sealed key is left to find.
    sent: Map = export(
        {key: payload[key] for key in payload if key in as_list(manifest["receives"])}
    )
    record = sent.get("learning_events")
    if manifest["slot"] in _READ_RECORDS and isinstance(record, dict):
        sent["learning_events"] = {key: as_list(record.get(key)) for key in ("events", "turns")}
    return sent


def _refused(message: str, details: Iterable[str] = ()) -> HornbookError:
    return HornbookError("component_refused", message, details=details)
