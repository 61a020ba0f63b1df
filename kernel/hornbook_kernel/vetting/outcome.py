"""The record of a review: its rounds, and what they came to."""

from dataclasses import dataclass
from typing import Final, Literal

from hornbook_kernel.chat.completion import Usage
from hornbook_kernel.teaching.ladder import Act
from hornbook_kernel.trace_records import RoundRecord, record_json
from hornbook_kernel.values import Map, cut
from hornbook_kernel.vetting.settings import ReviewSettings

Outcome = Literal["passed", "unverified", "attention"]
Source = Literal["draft", "generated"]
_Verdict = Literal["pass", "fail", "safety", "error"]
Ending = Literal["pass", "fail", "safety", "review_error", "write_error"]

_RECORDED_REPLY_LENGTH: Final = 4000

# A round's ending: its verdict and, should it be the last, the outcome and stop reason (VET-26).
_ENDINGS: Final[dict[Ending, tuple[_Verdict, Outcome, str]]] = {
    "pass": ("pass", "passed", "VERIFICATION_PASSED"),
    "fail": ("fail", "unverified", "MAX_ATTEMPTS_REACHED"),
    "safety": ("safety", "attention", "SAFETY_TRIGGERED"),
    "review_error": ("error", "unverified", "VERIFICATION_ERROR"),
    "write_error": ("error", "unverified", "GENERATION_ERROR"),
}


@dataclass(frozen=True, slots=True)
class Round:
    attempt: int
    source: Source
    ending: Ending
    reply: str | None
    """None when the writer failed."""
    verification: str
    feedback: str | None = None
    by_code: bool = False
    """Whether code failed it, with no model call."""
    replaced: str = ""
    """In a `safety` round, the text that the caring line stands in for."""
    code_checks: tuple[str, ...] = ()
    """The checks by code that the reply did not meet, even where they were waived."""
    stepped_down: Act | None = None
    """The lower act that this extra round was held to."""
    for_writer: str | None = None
    """In a `fail` round, what the writer is told. Unlike `feedback`, it holds no key."""

    def to_record(self) -> RoundRecord:
        verdict, _, _ = _ENDINGS[self.ending]
        record: RoundRecord = {
            "attempt": self.attempt,
            "source": self.source,
            "passed": self.ending == "pass",
            "verification": self.verification,
            "reply": self.reply and cut(self.reply, _RECORDED_REPLY_LENGTH),
            "verdict": verdict,
            "feedback": self.feedback,
        }
        if self.by_code:
            record["failed_by"] = "code"
            record["checks"] = [*self.code_checks]
        if self.stepped_down:
            record["stepped_down"] = self.stepped_down.name
        if self.source == "draft":
            record["draft"] = True
        return record

    def to_json(self) -> Map:
        return record_json(self.to_record())


@dataclass(frozen=True, slots=True)
class Vetted:
    """A finished review. Its first round always has a reply."""

    settings: ReviewSettings
    rounds: tuple[Round, ...]
    answer_reached: bool
    usage: Usage
    model_calls: int
    act: Act | None = None

    @property
    def content(self) -> str:
        """The last reply, whatever the outcome. Only `outcome` says whether it may be shown."""
        return self._last_reply.reply or ""

    @property
    def outcome(self) -> Outcome:
        _, outcome, _ = _ENDINGS[self._deciding[-1].ending]
        return outcome

    @property
    def stop_reason(self) -> str:
        _, _, stop_reason = _ENDINGS[self._deciding[-1].ending]
        return stop_reason

    @property
    def for_writer(self) -> str | None:
        """What a writer is told of the last reply, if that failed its review."""
        return self._last_reply.for_writer

    @property
    def held_back(self) -> list[str]:
        """Every text that failed or missed its review, the draft as it was given among them."""
        texts = [
            each.replaced if each.ending in ("pass", "safety") else each.reply or ""
            for each in self.rounds
        ]
        return [*texts, self.settings.draft] if texts[0] else texts

    @property
    def revised(self) -> bool:
        return self.content != self.settings.draft

    def to_json(self) -> Map:
        """The VETTING step's output (VET-27)."""
        return {
            "content": self.content,
            "passed": self.outcome == "passed",
            "requires_attention": self.outcome == "attention",
            "outcome": self.outcome,
            "stop_reason": self.stop_reason,
            "attempts": len(self._replied),
            "verification": self._last_reply.verification,
            "attempt_details": [each.to_json() for each in self.rounds],
            **({"revised": self.revised} if self.settings.draft else {}),
            "model": self.settings.writer.name,
            "verification_model": self.settings.reviewer.name,
            "usage": self.usage.to_json(),
            "cost": 0,
            **({"answer_reached": True} if self.answer_reached else {}),
            **self.act_fields(),
        }

    def act_fields(self) -> Map:
        """Give the output's fields about the ladder's act and the checks by code (LADDER-13)."""
        fired = dict.fromkeys(name for each in self.rounds for name in each.code_checks)
        if not self.act:
            return {"code_checks": [*fired]} if fired else {}
        last = self.rounds[-1]
        lower = last.stepped_down.name if last.stepped_down and last.ending == "pass" else None
        return {"act": self.act.name, "code_checks": [*fired], "stepped_down": lower}

    @property
    def _deciding(self) -> tuple[Round, ...]:
        """The rounds that decide the outcome.

        A step down counts only if it passed or needs attention.
        """
        last = self.rounds[-1]
        is_idle = last.stepped_down and last.ending not in ("pass", "safety")
        return self.rounds[:-1] if is_idle else self.rounds

    @property
    def _last_reply(self) -> Round:
        return next(each for each in reversed(self._deciding) if each.reply is not None)

    @property
    def _replied(self) -> list[Round]:
        return [each for each in self.rounds if each.reply is not None]
