"""The rounds of a review: take a reply, judge it, and ask for another while it fails."""

from typing import Final

from hornbook_kernel.chat.caller import Caller
from hornbook_kernel.chat.completion import Completion, DistressError, Usage
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import DraftWritten, RoundEnded
from hornbook_kernel.requests import ChatRequest, Purpose
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Value, cut, trim
from hornbook_kernel.vetting import reviewer, writer
from hornbook_kernel.vetting.dialogue import Dialogue
from hornbook_kernel.vetting.outcome import Round, Source, Vetted
from hornbook_kernel.vetting.settings import Model, ReviewSettings
from hornbook_kernel.vetting.turn import Turn
from hornbook_kernel.vetting.verdicts import (
    FEEDBACK_LENGTH,
    PASS,
    SAFETY_PREFIX,
    SHORT_REASON_LENGTH,
    Verdict,
    split_safety_prefix,
)

_NOT_REVIEWED: Final = "Not reviewed: the turn needs an adult's attention."
_ERROR_LENGTH: Final = 300


def vet(settings: ReviewSettings, dialogue: Dialogue, caller: Caller) -> Task[Vetted]:
    """VET-22. Raises only when there is no reply at all: the first write failed."""
    turn = Turn(settings, dialogue, caller.wording, caller.now)
    review = _Review(turn, caller)
    rounds: list[Round] = []
    for attempt in range(1, settings.max_attempts + 1):
        ended = yield from review.play(attempt)
        rounds.append(ended)
        caller.emit(RoundEnded(caller.step_id, ended.to_json()))
        if ended.ending != "fail":
            break
    return Vetted(settings, tuple(rounds), bool(turn.progress.reached), review.usage, review.calls)


class _Review:
    """What lasts from round to round: the writer's conversation, and what the calls used."""

    def __init__(self, turn: Turn, caller: Caller) -> None:
        self._turn = turn
        self._settings = turn.settings
        self._caller = caller
        self._conversation = writer.opening_messages(turn)
        self.usage = Usage()
        self.calls = 0

    def play(self, attempt: int) -> Task[Round]:
        if attempt == 1 and self._settings.draft:
            return (yield from self._examine(attempt, "draft", self._settings.draft))
        try:
            reply = yield from self._write()
        except HornbookError as error:
            if attempt == 1:
                raise
            return Round(attempt, "generated", "write_error", None, *_failure("rewrite", error))
        return (yield from self._examine(attempt, "generated", reply))

    def _write(self) -> Task[str]:
        try:
            answer = yield from self._ask(self._settings.writer, "write", self._conversation)
        except DistressError:
            # The filter kept the message from the writer, so we flag the turn in its place.
            return SAFETY_PREFIX + self._turn.say("caring_line")
        # A closing tag that the writer repeats from the learner must not take the flag with it.
        if answer.written.startswith(SAFETY_PREFIX):
            return SAFETY_PREFIX + answer.content.removeprefix(SAFETY_PREFIX)
        if not trim(answer.content):
            raise HornbookError(
                "empty_model_reply", f"The model `{self._settings.writer.name}` wrote nothing.", 502
            )
        return answer.content

    def _examine(self, attempt: int, source: Source, text: str) -> Task[Round]:
        flagged, reply = split_safety_prefix(text)
        if flagged:
            caring = reply if trim(reply) else self._turn.say("caring_line")
            return Round(attempt, source, "safety", caring, _NOT_REVIEWED)
        self._caller.emit(DraftWritten(self._caller.step_id, attempt, source, reply))
        if self._caller.code_checks and self._turn.states_a_key(reply):
            return self._failed(
                attempt, source, reply, self._turn.say("states_answer"), by_code=True
            )
        try:
            verdict = yield from self._judge(reply)
        except DistressError:
            return Round(attempt, source, "safety", self._turn.say("caring_line"), _NOT_REVIEWED)
        except HornbookError as error:
            return Round(attempt, source, "review_error", reply, *_failure("review", error))
        if verdict.reason is None:
            return Round(attempt, source, "pass", reply, PASS)
        return self._failed(attempt, source, reply, verdict.reason)

    def _failed(
        self, attempt: int, source: Source, reply: str, reason: str, by_code: bool = False
    ) -> Round:
        self._conversation += writer.feedback_messages(self._turn, reply, reason)
        short = cut(reason, SHORT_REASON_LENGTH[self._settings.mode])
        return Round(attempt, source, "fail", reply, short, cut(reason, FEEDBACK_LENGTH), by_code)

    def _judge(self, reply: str) -> Task[Verdict]:
        messages = reviewer.review_messages(self._turn, reply)
        reviewer.require_room(messages, self._caller)
        review = yield from self._ask(self._settings.reviewer, "review", messages)
        return reviewer.verdict_of(review, messages, self._caller)

    def _ask(self, model: Model, purpose: Purpose, messages: list[Value]) -> Task[Completion]:
        self.calls += 1
        completion = yield from self._caller.chat(
            ChatRequest(
                model=model.name, messages=[*messages], params=model.params, purpose=purpose
            )
        )
        self.usage += completion.usage
        return completion


def _failure(call: str, error: HornbookError) -> tuple[str, str]:
    """An error round's `verification` and `feedback`."""
    short = cut(error.message, _ERROR_LENGTH)
    if short != error.message:
        short = (short.rpartition(" ")[0] or short) + "…"
    return f"The {call} failed: {short}", cut(error.message, FEEDBACK_LENGTH)
