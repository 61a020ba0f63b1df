"""Loop: go round a number of times, or while a test holds."""

from typing import Final

from hornbook_kernel.step_protocol.manifest import Flow, Manifest, Output, Part, Setting, Whole
from hornbook_kernel.step_protocol.step import StepType

MANIFEST: Final = Manifest(
    "loop",
    "Loop",
    "logic",
    summary="Repeat some steps by count or by test.",
    use="Lead `continue` through the steps and back here, and `done` onward.",
    sentence=("Goes round", " {count} times", " while {while}"),
    flow=Flow("branches", ("continue", "done")),
    cannot_run_alone="it only counts passes through other steps",
    setup=(
        Whole("count", "Passes", "A plain number. It wins over the test.", 1, 24),
        Setting("while", "Test", "Checked before a pass.", widget="expr", when={"unset": "count"}),
    ),
    option=(Setting("var", "Counter", "The variable that holds the pass number."),),
    parts=(Part("@loop"),),
    outputs=(Output("iteration", "number", "Visits so far"),),
    starter={"count": 3},
)

STEP: Final = StepType(MANIFEST)
