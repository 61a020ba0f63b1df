"""The record of a review: its rounds, and what they came to."""

from dataclasses import dataclass
from typing import Final, Literal

from hornbook_kernel.chat.completion import Usage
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

    @property
    def content(self) -> str:
        """The last reply, whatever the outcome. Only `outcome` says whether it may be shown."""
        return self._replied[-1].reply or ""

    @property
    def outcome(self) -> Outcome:
        _, outcome, _ = _ENDINGS[self.rounds[-1].ending]
        return outcome

    @property
    def stop_reason(self) -> str:
        _, _, stop_reason = _ENDINGS[self.rounds[-1].ending]
        return stop_reason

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
            "verification": self._replied[-1].verification,
            "attempt_details": [each.to_json() for each in self.rounds],
            **({"revised": self.revised} if self.settings.draft else {}),
            "model": self.settings.writer.name,
            "verification_model": self.settings.reviewer.name,
            "usage": self.usage.to_json(),
            "cost": 0,
            **({"answer_reached": True} if self.answer_reached else {}),
        }

    @property
    def _replied(self) -> list[Round]:
        return [each for each in self.rounds if each.reply is not None]
