"""Component: call a method that someone else wrote, sending only what it declares."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.components.address import entry_address
from hornbook_kernel.components.call import CALLABLE_KINDS, call, checked_request
from hornbook_kernel.components.manifest import manifest_faults, versioned_id
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import Choice, Manifest, Output, Setting, Templated
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.step_protocol.trace_form import excerpt
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, cut

_RECORDED_INPUTS: Final = 8000
_MESSAGE_LENGTH: Final = 500
_CONTINUES: Final[Map] = {"is": {"on_error": "continue"}}

MANIFEST: Final = Manifest(
    "component",
    "Component",
    "tools",
    summary="Call an outside method described by a component manifest.",
    use="Read the manifest's `receives` and `sends_to` first: they say what data goes where.",
    sentence=("Calls a component",),
    setup=(
        Setting("manifest", "Manifest", "The component's own, in full.", widget="json"),
        Templated(
            "inputs", "Inputs", "What it is sent.", widget="fields", when={"set": "manifest"}
        ),
    ),
    recovery=(
        Choice("on_error", "On failure", "Whether to go on.", ("stop", "continue"), default="stop"),
    ),
    outputs=(
        Output("output", "any", "Its answer"),
        Output("flags", "list", "What it marked for attention"),
        Output("component", "string", "Its id and version"),
        Output("status", "string", "completed or failed", _CONTINUES),
        Output("error", "any", "Why it failed", _CONTINUES),
    ),
)


def check(config: Map) -> Iterator[str]:
    manifest = config.get("manifest")
    if not isinstance(manifest, dict):
        yield checks.must("manifest", "a component's manifest, as an object")
        return
    if faults := manifest_faults(manifest):
        yield from faults
        return
    if manifest["slot"] != "step":
        yield f"`manifest` has the `slot` {manifest['slot']}, and a graph needs the slot step."
    yield from _check_runs(as_map(manifest["runs"]), as_list(manifest["sends_to"]))
    inputs = config.get("inputs")
    if not isinstance(inputs, dict | None):
        yield checks.must("inputs", "an object of fields and their templates")
    elif extra := [key for key in as_map(inputs) if key not in as_list(manifest["receives"])]:
        yield f"`inputs` has {', '.join(extra)}, which the manifest's `receives` does not list."
    yield from checks.declared(MANIFEST, config, "on_error")


def _check_runs(runs: Map, sends_to: list[Value]) -> Iterator[str]:
    if runs["kind"] not in CALLABLE_KINDS:
        yield f"In `manifest`, `runs.kind` must be http or mcp, not {runs['kind']}."
    elif runs["kind"] == "http":
        try:
            entry_address(as_text(runs.get("entry")), sends_to)
        except HornbookError as refusal:
            yield f"In `manifest`, {refusal.message}"


def run(step: Step, scope: Scope) -> Task[Outcome]:
    manifest, inputs = as_map(step.setting("manifest")), scope.value(step.setting("inputs", {}))
    name = versioned_id(manifest)
    scope.acted_on = {
        "component": name,
        "entry": as_map(manifest["runs"])["entry"],
        "inputs": excerpt(inputs, _RECORDED_INPUTS),
    }
    try:
        answer = yield from call(checked_request(manifest, inputs, "step"), scope.ask)
    except HornbookError as error:
        if step.setting("on_error") != "continue" or not error.code.startswith("component_"):
            raise
        failure: Map = {"code": error.code, "message": cut(error.message, _MESSAGE_LENGTH)}
        output: Map = {"output": None, "flags": [], "component": name, "status": "failed"}
        return Outcome(output | {"error": failure}, step.next, survived=error.message)
    return Outcome(as_map(answer) | {"component": name, "status": "completed"}, step.next)


STEP: Final = StepType(MANIFEST, check=check, run=run)
