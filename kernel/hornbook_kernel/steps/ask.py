"""Ask: put a question to the learner, and go on when the answer comes."""

from typing import Final

from hornbook_kernel.step_protocol.manifest import Manifest, Output, Templated
from hornbook_kernel.step_protocol.step import StepType

MANIFEST: Final = Manifest(
    "ask",
    "Ask user",
    "start",
    summary="End this turn with a question, and pick up here on the next.",
    use="For an exchange with fixed stages. It cannot stand in a For each body or a Parallel path.",
    sentence=("Asks the learner", " {text}"),
    cannot_run_alone="its answer only comes with the next turn",
    setup=(Templated("text", "Question", "What the learner is asked."),),
    outputs=(
        Output("answer", "string", "What the learner said"),
        Output("question", "string", "What was asked"),
    ),
)

STEP: Final = StepType(MANIFEST)
