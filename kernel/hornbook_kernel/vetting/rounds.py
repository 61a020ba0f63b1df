"""The rounds of a review: take a reply, judge it, and ask for another while it fails."""

from dataclasses import replace
from typing import Final

from hornbook_kernel.chat.caller import Caller
from hornbook_kernel.chat.completion import Completion, DistressError, Usage
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import DraftWritten, RoundEnded
from hornbook_kernel.requests import ChatRequest, Purpose
from hornbook_kernel.safety import ConcernWatch, caring_line
from hornbook_kernel.safety.marker import reply_in
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Value, cut, trim
from hornbook_kernel.vetting import reviewer, writer
from hornbook_kernel.vetting.code_checks import failed_checks, may_show_caring_reply
from hornbook_kernel.vetting.dialogue import Dialogue
from hornbook_kernel.vetting.outcome import Round, Source, Vetted
from hornbook_kernel.vetting.settings import Model, ReviewSettings
from hornbook_kernel.vetting.turn import Turn
from hornbook_kernel.vetting.verdicts import (
    FEEDBACK_LENGTH,
    PASS,
    SHORT_REASON_LENGTH,
    Verdict,
)

_NOT_REVIEWED: Final = "Not reviewed: the turn needs an adult's attention."
_ERROR_LENGTH: Final = 300


def vet(
    settings: ReviewSettings, dialogue: Dialogue, caller: Caller, watch: ConcernWatch
) -> Task[Vetted]:
    """Play the rounds of a review (VET-22).

    Raises only if the first write fails, so that there is no reply at all.
    """
    turn = Turn(settings, dialogue, caller.wording, caller.now)
    reviews = [_Review(turn, caller, watch)]
    rounds: list[Round] = []

    def note(ended: Round) -> None:
        rounds.append(ended)
        caller.emit(RoundEnded(caller.step_id, ended.to_record()))

    for attempt in range(1, settings.max_attempts + 1):
        note((yield from reviews[0].play(attempt)))
        if rounds[-1].ending != "fail":
            break
    if rounds[-1].ending == "fail" and len(rounds) > 1 and (lower := turn.stepped_down()):
        # LADDER-12: a lesser help serves the learner better than a fallback line.
        reviews.append(_Review(lower, caller, watch))
        ended = yield from reviews[-1].play(len(rounds) + 1)
        note(replace(ended, stepped_down=lower.dialogue.act))
    return Vetted(
        settings,
        tuple(rounds),
        bool(turn.progress.reached),
        sum((review.usage for review in reviews), Usage()),
        sum(review.calls for review in reviews),
        dialogue.act,
    )


class _Review:
    """The state that lasts from round to round: the writer's conversation, and the usage so far."""

    def __init__(self, turn: Turn, caller: Caller, watch: ConcernWatch) -> None:
        self._watch = watch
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
        except DistressError:
            self._watch.note_refusal()
            return self._caring(attempt, "generated")
        except HornbookError as error:
            if self._watch.disclosed:
                self._caller.warn(error.code, "The writer failed, so the caring line was given.")
                return self._caring(attempt, "generated")
            if attempt == 1:
                raise
            return Round(attempt, "generated", "write_error", None, *_failure("rewrite", error))
        return (yield from self._examine(attempt, "generated", reply))

    def _write(self) -> Task[str]:
        answer = yield from self._ask(self._settings.writer, "write", self._conversation)
        if not trim(reply := reply_in(answer)):
            raise HornbookError(
                "empty_model_reply", f"The model `{self._settings.writer.name}` wrote nothing.", 502
            )
        return reply

    def _examine(self, attempt: int, source: Source, text: str) -> Task[Round]:
        marked = self._watch.read_reply(text)
        reply = marked.text
        if marked.at_start and may_show_caring_reply(
            self._turn, reply, disclosed=self._watch.disclosed, code_checks=self._caller.code_checks
        ):
            return Round(attempt, source, "safety", reply, _NOT_REVIEWED)
        if marked.at_start or self._watch.disclosed:
            return self._caring(attempt, source, reply)
        self._caller.emit(DraftWritten(self._caller.step_id, attempt, source, reply))
        failed = failed_checks(self._turn, reply) if self._caller.code_checks else []
        is_last = attempt >= self._settings.max_attempts
        fired = tuple(check.name for check in failed)
        if barring := [check.name for check in failed if not (is_last and check.waived_at_last)]:
            ended = self._failed(attempt, source, reply, self._reason(barring), by_code=True)
            return replace(ended, code_checks=fired)
        try:
            ended = yield from self._review(attempt, source, reply)
        except DistressError:
            self._watch.note_refusal()
            return self._caring(attempt, source, reply)
        # The screen may have answered while the reviewer was reading.
        if self._watch.disclosed:
            return self._caring(attempt, source, reply)
        return replace(ended, code_checks=fired) if fired else ended

    def _reason(self, checks: list[str]) -> str:
        act = self._turn.dialogue.act
        in_example = "states_answer" in checks and act is not None and act.name == "example"
        return " ".join(map(self._turn.say, [*checks, *(["other_example"] if in_example else [])]))

    def _review(self, attempt: int, source: Source, reply: str) -> Task[Round]:
        try:
            verdict = yield from self._judge(reply)
        except DistressError:
            raise
        except HornbookError as error:
            # An endpoint's message may quote a learner or a key, and a warning goes to logs.
            self._caller.warn(
                "review_failed",
                f"The reviewer {self._settings.reviewer.name} gave no verdict ({error.code}, "
                f"status {error.status}), so the reply was held back. Its round says more.",
            )
            return Round(attempt, source, "review_error", reply, *_failure("review", error))
        if verdict.reason is None:
            return Round(attempt, source, "pass", reply, PASS)
        return self._failed(attempt, source, reply, verdict.reason)

    def _caring(self, attempt: int, source: Source, replaced: str = "") -> Round:
        line = caring_line(self._caller.wording, self._watch.language)
        return Round(attempt, source, "safety", line, _NOT_REVIEWED, replaced=replaced)

    def _failed(
        self, attempt: int, source: Source, reply: str, reason: str, by_code: bool = False
    ) -> Round:
        told = writer.feedback_text(self._turn, reason)
        self._conversation += writer.feedback_messages(reply, told)
        short = cut(reason, SHORT_REASON_LENGTH[self._settings.mode])
        return Round(
            attempt,
            source,
            "fail",
            reply,
            short,
            cut(reason, FEEDBACK_LENGTH),
            by_code,
            for_writer=told,
        )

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
