"""Input: the learner's message and the conversation so far."""

from typing import Final

from hornbook_kernel.step_protocol.manifest import Choice, Manifest, Output, Setting
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.steps.input_summary import summarize
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, as_text, cut

MANIFEST: Final = Manifest(
    "input",
    "Input",
    "start",
    summary="Begin with what the learner sent.",
    use="Make it the entry. Reaching it again gives the same message, never a new one.",
    sentence=("Takes the learner's message",),
    cannot_run_alone="it does nothing but hand the message on",
    option=(
        Setting("guidance", "Guidance", "Tells a tester what to type.", widget="textarea"),
        Setting("example", "Example", "A message to offer a tester.", widget="textarea"),
        Choice(
            "history",
            "Long history",
            "Drop the oldest messages, or fold them into a summary.",
            ("recent", "summarize"),
            default="recent",
        ),
    ),
    outputs=(
        Output("message", "string", "The message"),
        Output("history", "list", "The conversation so far"),
        Output("history_summary.summary", "string", "Summary", {"is": {"history": "summarize"}}),
    ),
)


def run(step: Step, scope: Scope) -> Task[Outcome]:
    report: Map = {}
    if step.setting("history") == "summarize":
        report["history_summary"] = yield from summarize(scope)
    state = scope.state
    output: Map = {"message": state.turn.text, "content": state.content, "history": state.history}
    return Outcome(output | report, step.next)


def shorten(output: Map, preview: Map) -> Map:
    texts = [key for key in ("message", "content") if isinstance(output[key], str)]
    report = {key: output[key] for key in output if key == "history_summary"}
    return preview | report | {key: cut(as_text(output[key]), 4000) for key in texts}


STEP: Final = StepType(MANIFEST, run=run, shorten=shorten)
