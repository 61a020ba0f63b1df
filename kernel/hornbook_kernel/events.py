"""What a host can watch while a run goes on. Events never change the result.

`for_learner` says whether an event is safe to send to a learner's screen. The others
carry unreviewed drafts, reviewers' reasons or answer keys.
"""

from dataclasses import dataclass, fields
from typing import Any, ClassVar

from hornbook_kernel.trace_records import RoundRecord, StepRecord
from hornbook_kernel.values import export


@dataclass(frozen=True)
class Event:
    """Something that happened in a run."""

    kind: ClassVar[str]
    """The event's name in JSON, such as `reply_ready`."""
    for_learner: ClassVar[bool] = False

    def to_json(self) -> dict[str, Any]:
        label = {"kind": self.kind, "for_learner": self.for_learner}
        return label | {f.name: export(getattr(self, f.name)) for f in fields(self)}


@dataclass(frozen=True)
class StepStarted(Event):
    """A step began."""

    kind: ClassVar[str] = "step_started"
    for_learner: ClassVar[bool] = True

    step: str
    """The id of the step."""
    type: str
    """The type of the step."""


@dataclass(frozen=True)
class StepFinished(Event):
    """A step ended; `record` is its entry in the trace."""

    kind: ClassVar[str] = "step_finished"

    record: StepRecord
    """What the step did."""


@dataclass(frozen=True)
class ToolStarted(Event):
    """An Agent step began to use one of its tools. Only the tool's name is told."""

    kind: ClassVar[str] = "tool_started"
    for_learner: ClassVar[bool] = True

    step: str
    """The id of the step."""
    tool: str
    """The tool's name."""


@dataclass(frozen=True)
class ToolsFinished(Event):
    """Every tool call of one turn of an Agent step has ended."""

    kind: ClassVar[str] = "tools_finished"
    for_learner: ClassVar[bool] = True

    step: str
    """The id of the step."""


@dataclass(frozen=True)
class ReplyPiece(Event):
    """The next piece of a reply that no step will review."""

    kind: ClassVar[str] = "reply_piece"
    for_learner: ClassVar[bool] = True

    text: str
    """The text to add to the reply so far."""


@dataclass(frozen=True)
class ReplyWithdrawn(Event):
    """The pieces so far turned out to be the model's thinking. Clear them."""

    kind: ClassVar[str] = "reply_withdrawn"
    for_learner: ClassVar[bool] = True


@dataclass(frozen=True)
class ReplyReady(Event):
    """The whole reply, which replaces any pieces. The last event of a run that completes."""

    kind: ClassVar[str] = "reply_ready"
    for_learner: ClassVar[bool] = True

    text: str
    """The text to show the learner."""
    review: str
    """`passed`, `unverified`, `attention` or `not_checked`."""
    attachments: list[Any]
    """The audio and pictures that go with the reply."""
    citations: list[Any]
    """The sources that the reply cites."""


@dataclass(frozen=True)
class DraftWritten(Event):
    """A draft is about to be reviewed."""

    kind: ClassVar[str] = "draft_written"

    step: str
    """The id of the step."""
    attempt: int
    """The number of the round, counted from 1."""
    source: str
    """`draft` if the reply was passed in, or `generated` if the review's own model wrote it."""
    reply: str
    """The draft. It has not been reviewed yet."""


@dataclass(frozen=True)
class RoundEnded(Event):
    """A review round ended; `round` is its entry in the step's `attempt_details`."""

    kind: ClassVar[str] = "round_ended"

    step: str
    """The id of the step."""
    round: RoundRecord
    """The draft and its verdict."""


@dataclass(frozen=True)
class ConcernRaised(Event):
    """The turn's concern has grown. It is told at once, so that a cancelled run loses nothing."""

    kind: ClassVar[str] = "concern_raised"

    concern: dict[str, Any]
    """The concern as it now stands: `{level, kinds, by}`."""


@dataclass(frozen=True)
class CaseJudged(Event):
    """One of an agent test's `total` cases has its result."""

    kind: ClassVar[str] = "case_judged"

    result: dict[str, Any]
    total: int
