"""Values: work out named values for later steps."""

from typing import Final

from hornbook_kernel.step_protocol.manifest import Manifest, Templated
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType, always
from hornbook_kernel.values import Map, as_map, in_key_order

MANIFEST: Final = Manifest(
    "transform",
    "Values",
    "tools",
    summary="Compute values from templates, with no model.",
    use="Name a result once and read it in later steps. A field can read those above it.",
    sentence=("Computes values for later steps",),
    setup=(Templated("output", "Fields", "Each name with its template.", widget="fields"),),
    starter={"output": {"message": "{{input}}"}},
)


def run(step: Step, scope: Scope) -> Outcome:
    template = step.setting("output", {})
    if not isinstance(template, dict):
        return Outcome(scope.value(template), step.next)
    # A field can read those above it, and its own value from the last visit.
    last_visit = as_map(scope.state.outputs.get(step.id))
    fields: Map = {}
    for name, field in template.items():
        fields[name] = scope.value(field, {step.id: in_key_order(last_visit | fields)})
    return Outcome(fields, step.next)


STEP: Final = StepType(MANIFEST, run=run, may_start_late=always)
