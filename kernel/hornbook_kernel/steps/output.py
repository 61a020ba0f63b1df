"""Reply: what the learner receives. It ends the run."""

from typing import Final

from hornbook_kernel.step_protocol.manifest import Choice, Flow, Manifest, Templated
from hornbook_kernel.step_protocol.step import StepType

MANIFEST: Final = Manifest(
    "output",
    "Reply",
    "start",
    summary="Answer the learner and end the run.",
    use="Every graph needs one that the entry can reach.",
    sentence=("Answers the learner", " with {text}", ", attaching {attachments}"),
    flow=Flow("terminal"),
    setup=(Templated("text", "Text", "What the learner reads."),),
    option=(
        Templated("attachments", "Attachments", "Addresses of pictures or audio.", widget="text"),
        Templated("data", "Data", "A value for the host, beside the text.", widget="json"),
    ),
    advanced=(
        Choice(
            "sources",
            "Source list",
            "How a plain chat client is shown the sources cited.",
            ("none", "markdown", "text"),
            default="none",
        ),
    ),
)

STEP: Final = StepType(MANIFEST)
