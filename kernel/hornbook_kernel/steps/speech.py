"""Speech: read text aloud."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import SpeechRequest
from hornbook_kernel.service_errors import SERVICES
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
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.steps.speech_text import speakable
from hornbook_kernel.steps.speech_voices import Passage, assign_voices
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import (
    Map,
    Value,
    as_map,
    cut,
    is_number,
    length,
    to_number,
    to_text,
    trim,
)

_CLEANING_WORK: Final = 8
_LEAST_WAIT_MS: Final = 20_000
_WAIT_MS_A_CHARACTER: Final = 50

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


def run(step: Step, scope: Scope) -> Task[Outcome]:
    written = scope.text(step.setting("text", "{{input}}"))
    scope.acted_on = {"text": cut(written, 8000)}
    scope.host.work.spend(_CLEANING_WORK * len(written))
    text, truncated = speakable(written)
    output: Map = {"url": None, "text": text, "truncated": truncated}
    if scope.state.turn.silent:
        return Outcome(output | {"skipped": "This run reads nothing aloud."}, step.next)
    if not text:
        message = f'Step "{step.id}" has no words to read aloud. Check its `text`.'
        raise HornbookError("speech_text_empty", message)
    model = to_text(step.setting("model"))
    passages, unread = assign_voices(text, model, trim(to_text(step.setting("voice"))) or None)
    if unread:
        output["unread"] = [*unread]
        advice = f"{model} has no voice for some of the text, which was not read aloud."
        scope.warn("speech_text_unread", f"{advice} Choose a model that reads its language.")
    if not passages:
        scope.budget.count_call()
        return Outcome(output | {"skipped": "No voice can read this text."}, step.next)
    # A service that hangs must leave the run time to give its text (SPEECH-10).
    wait_ms = _LEAST_WAIT_MS + _WAIT_MS_A_CHARACTER * length(text)
    wait_ms = max(1, min(wait_ms, (scope.budget.deadline - scope.now) * 3 // 4))
    request = replace(_request(step, model, passages), timeout_ms=wait_ms)
    scope.count_call(request)
    try:
        answer = yield from scope.ask(request)
    except HornbookError as error:
        scope.warn("speech_failed", f"The text was not read aloud. {error.message}")
        return Outcome(output | {"skipped": "The speech service failed."}, step.next)
    return Outcome(output | _recording(answer, request) | {"model": model, "cost": 0}, step.next)


def _request(step: Step, model: str, passages: list[Passage]) -> SpeechRequest:
    written = step.setting("speed", "")
    speed = math.nan if written == "" else to_number(written)
    return SpeechRequest(
        model=model,
        passages=[passage._asdict() for passage in passages],
        # Only MP3 recordings can be joined end to end.
        format="mp3" if len(passages) > 1 else to_text(step.setting("format")) or None,
        speed=speed if math.isfinite(speed) else None,
    )


def _recording(answer: Value, request: SpeechRequest) -> Map:
    voices = list(dict.fromkeys(passage["voice"] for passage in request.passages))
    seconds = as_map(answer).get("duration_seconds")
    with SERVICES["speech"].reading(answer) as fields:
        recording: Map = {
            "url": fields.text("url", None),
            "format": fields.text("format", request.format or "mp3"),
            "voice": fields.text("voice", voices[0]),
            **({"voices": voices} if len(voices) > 1 else {}),
            "duration_seconds": seconds if is_number(seconds) else None,
        }
    if not recording["url"]:
        message = "The speech service gave no `url` for the recording."
        raise HornbookError("speech_storage_failed", message, 502)
    return recording


STEP: Final = StepType(MANIFEST, check=check, run=run)
