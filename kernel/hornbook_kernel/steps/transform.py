"""Values: work out named values for later steps."""

from typing import Final

from hornbook_kernel.step_protocol.manifest import Manifest, Templated
from hornbook_kernel.step_protocol.step import StepType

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

STEP: Final = StepType(MANIFEST)
