"""Speech: read text aloud."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import (
    MODEL,
    Choice,
    Manifest,
    Number,
    Output,
    Setting,
    message_setting,
)
from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.values import Map

MANIFEST: Final = Manifest(
    "speech",
    "Speech",
    "ai",
    summary="Make a recording of some text.",
    use="Attach `url` to a Reply, for a learner who would rather listen.",
    sentence=("Speaks", " {text}", " as {voice}"),
    calls_model="always",
    setup=(
        MODEL,
        message_setting("text"),
        Setting("voice", "Voice", "One that the model offers.", widget="voice"),
    ),
    option=(Number("speed", "Speed", "Below 1 is slower.", 0.25, 4, default=1),),
    advanced=(
        Choice("format", "Format", "The file type.", ("mp3", "wav", "opus", "flac"), default="mp3"),
    ),
    outputs=(
        Output("url", "string", "The recording's address"),
        Output("duration_seconds", "number", "Its length"),
        Output("text", "string", "The words spoken"),
    ),
)


def check(config: Map) -> Iterator[str]:
    yield from checks.given(config, "model")


STEP: Final = StepType(MANIFEST, check=check)
