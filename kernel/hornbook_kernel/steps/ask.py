"""Ask: put a question to the learner, and go on when the answer comes."""

from dataclasses import replace
from typing import Final

from hornbook_kernel.step_protocol.conversation import Resume
from hornbook_kernel.step_protocol.manifest import Manifest, Output, Templated
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.values import Map, cut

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


def run(step: Step, scope: Scope) -> Outcome:
    state = scope.state
    # Only the step that the walk starts at finds a resume point, and it uses it up.
    if resume := state.conversation.resume:
        state.conversation = replace(state.conversation, resume=None)
        answered: Map = {"answer": state.turn.text, "answer_content": state.content}
        return Outcome(answered | {"question": resume.question}, step.next)
    template = step.setting("text")
    question = scope.text(template)
    state.conversation = replace(state.conversation, resume=Resume(step.id, cut(question, 4000)))
    asking: Map = {"text": question, "attachments": [], "awaiting_input": True}
    return Outcome(asking, reply=scope.reply_of(template))


STEP: Final = StepType(MANIFEST, run=run, untraced=("answer_content",))
