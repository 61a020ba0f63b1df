"""Note: a remark for whoever reads the graph."""

from typing import Final

from hornbook_kernel.step_protocol.manifest import Flow, Manifest, Setting
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType

MANIFEST: Final = Manifest(
    "note",
    "Note",
    "annotate",
    summary="Leave a remark for other authors.",
    use="Say why the graph is built as it is. No model or learner sees it.",
    sentence=("Holds a remark and does nothing",),
    flow=Flow("none"),
    cannot_run_alone="there is nothing in it to run",
    setup=(Setting("text", "Remark", "Plain text.", widget="textarea"),),
    starter={"text": ""},
)


def run(step: Step, scope: Scope) -> Outcome:
    return Outcome(None, step.next)


STEP: Final = StepType(MANIFEST, run=run)
