"""Input: the learner's message and the conversation so far."""

from typing import Final

from hornbook_kernel.step_protocol.manifest import Choice, Manifest, Output, Setting
from hornbook_kernel.step_protocol.step import StepType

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

STEP: Final = StepType(MANIFEST)
