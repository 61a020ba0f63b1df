"""Transcribe: write down what a recording says."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import MODEL, Manifest, Output, Setting, Templated
from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.values import Map

MANIFEST: Final = Manifest(
    "transcribe",
    "Transcribe",
    "ai",
    summary="Write down the words in a recording.",
    use="Put it before the steps that read a spoken message. With no recording it calls nothing.",
    sentence=("Writes down a recording", " from {audio}", " in {language}"),
    calls_model="always",
    setup=(
        MODEL,
        Templated("audio", "Audio", "An address, if not the message's recording.", widget="text"),
    ),
    option=(
        Setting("language", "Language", "A code such as es. Unset, the model decides."),
        Templated("prompt", "Vocabulary", "Names and terms that are likely to be said."),
    ),
    outputs=(
        Output("text", "string", "The words heard"),
        Output("language", "string", "Their language"),
        Output("duration_seconds", "number", "The recording's length"),
    ),
)


def check(config: Map) -> Iterator[str]:
    yield from checks.given(config, "model")


STEP: Final = StepType(MANIFEST, check=check)
