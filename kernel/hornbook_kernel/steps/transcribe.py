"""Transcribe: write down what a recording says."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import TranscribeRequest
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.content import (
    address_of,
    file_of,
    is_recording,
    without_recordings,
)
from hornbook_kernel.step_protocol.manifest import MODEL, Manifest, Output, Setting, Templated
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.step_protocol.trace_form import reference
from hornbook_kernel.steps.transcribe_audio import read_recording
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, Value, as_list, as_map, cut, is_number, to_text, trim

_LONGEST_PROMPT: Final = 1000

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


def run(step: Step, scope: Scope) -> Task[Outcome]:
    address = trim(scope.text(step.setting("audio")))
    own = next(filter(is_recording, as_list(scope.state.turn.content)), None)
    part: Value = {"type": "file", "file_url": address} if address else own
    scope.acted_on = {"audio": None if part is None else reference(address_of(part))}
    if part is None:
        nothing: Map = {"text": "", "language": None, "duration_seconds": 0}
        return Outcome(nothing | {"skipped": "The message has no recording."}, step.next)
    audio, filename = read_recording(part, step.id)
    request = TranscribeRequest(
        model=to_text(step.setting("model")),
        audio=audio,
        filename=filename,
        language=trim(to_text(step.setting("language"))).lower() or None,
        prompt=cut(scope.text(step.setting("prompt")), _LONGEST_PROMPT) or None,
    )
    scope.count_call(request)
    transcript = _transcript((yield from scope.ask(request)))
    if part is own and scope.state.transcript is None:
        _keep(transcript, part, scope)
    return Outcome(transcript | {"model": request.model, "cost": 0}, step.next)


def _transcript(answer: Value) -> Map:
    seconds = as_map(answer).get("duration_seconds")
    with SERVICES["transcribe"].reading(answer) as fields:
        return {
            "text": trim(fields.text("text")),
            "language": fields.text("language", None),
            "duration_seconds": seconds if is_number(seconds) else None,
        }


def _keep(transcript: Map, recording: Value, scope: Scope) -> None:
    """The message's own recording has been heard, so models get its words from now on."""
    state, turn = scope.state, scope.state.turn
    if turn.stop_when_silent and not transcript["text"] and not trim(turn.text):
        raise HornbookError("nothing_heard", "No words could be made out in the recording.")
    heard: Map = {"type": "file", "file": file_of(recording) | {"transcript": transcript["text"]}}
    parts = [heard if part is recording else part for part in as_list(turn.content)]
    state.concerns.read(to_text(transcript["text"]))
    state.transcript, state.content = transcript, without_recordings(parts, scope.wording)


STEP: Final = StepType(MANIFEST, check=check, run=run)
