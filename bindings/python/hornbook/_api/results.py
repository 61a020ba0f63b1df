"""What a Python caller gets back from a run or a check."""

import logging
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Final, Literal

from hornbook._driver import Job
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.run.machine import Machine
from hornbook_kernel.trace_records import Citation, ModelUsage, RoundRecord, StepRecord
from hornbook_kernel.values import Map, as_maps, export

_OUTAGES: Final = ("review_failed", "screen_failed")
"""Warnings that go to the log too, since a learner sees only a fallback, or nothing at all."""
_RUN_FIELDS: Final = (
    *("output", "review", "concern", "delivered", "brief", "modelCalls"),
    *("usage", "spending", "cost", "warnings", "conversation", "steps"),
)

_log = logging.getLogger("hornbook.reviews")
_log.addHandler(logging.NullHandler())

Review = Literal["passed", "unverified", "attention", "not_checked"]


@dataclass(frozen=True)
class RunWarning:
    """Something for the operator to look at. It did not stop the run."""

    code: str
    step: str | None
    message: str


@dataclass(frozen=True)
class RunResult:
    """A completed turn. Only `text`, `attachments` and `citations` are for the learner."""

    text: str
    review: Review
    """`passed` only when a review passed all of it but the agent's own fixed words."""
    concern: dict[str, Any] | None
    """`{level, kinds, by}` if an adult should see this turn. The lesson went on if `possible`."""
    delivered: Literal["reply", "fallback", "caring_line"]
    """Whether `text` is the agent's reply, or a fixed line in its place."""
    brief: dict[str, Any] | None
    """In a lesson, what code decided: `moment`, `tries`, `flag`, and any `act` and `diagnosis`."""
    attachments: list[Any]
    citations: list[Citation]
    data: Any
    """What the Reply step returned beside its text."""
    model_calls: int
    usage: dict[str, int]
    spending: list[ModelUsage]
    """The tokens and the cost of the calls, by model and purpose."""
    cost: float | None
    """The sum of the costs that are known, or None if none is."""
    warnings: list[RunWarning]
    conversation: dict[str, Any] = field(repr=False)
    """Store this, and pass it to the next turn."""
    steps: list[StepRecord] = field(repr=False)
    """The trace, with every draft and reviewer's reason."""
    journal: dict[str, Any] | None = field(repr=False)
    """With `record=True`, what `replay` takes."""
    _result: Map = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """The whole result, as `hornbook run --json` prints it."""
        return self._json

    @cached_property
    def _json(self) -> dict[str, Any]:
        """It repeats the history several times, so it is copied only when it is asked for."""
        whole: dict[str, Any] = export(self._result)
        return whole


@dataclass(frozen=True)
class CheckResult:
    """VETTING's finding on one reply."""

    review: Review
    text: str
    """Always safe to show the learner: the reply that passed, the caring line or the fallback."""
    feedback: str | None
    """If the reply failed, what to tell its writer, with no key in it. None if no rewrite helps."""
    reply: str
    """The last reply, rewritten or not. It may have failed, so show `text`."""
    concern: dict[str, Any] | None
    """`{level, kinds, by}` if an adult should see the learner's message."""
    revised: bool
    stop_reason: str
    rounds: list[RoundRecord]
    """Each draft, with the reviewer's own reason, which may hold the key."""
    model_calls: int
    usage: dict[str, int]
    spending: list[ModelUsage]
    """The tokens and the cost of the calls, by model and purpose."""
    cost: float | None
    """The sum of the costs that are known, or None if none is."""
    warnings: list[RunWarning]
    journal: dict[str, Any] | None = field(repr=False)
    """With `record=True`, what `replay_check` takes."""
    _json: dict[str, Any] = field(repr=False)

    @property
    def passed(self) -> bool:
        return self.review == "passed"

    def to_json(self) -> dict[str, Any]:
        """The whole result, as `hornbook check --json` prints it."""
        return self._json


class RunError(HornbookError):
    """A run or a check that did not complete. `steps` is the trace as far as it got."""

    steps: list[StepRecord]
    concern: dict[str, Any] | None
    spending: list[ModelUsage]
    cost: float | None
    warnings: list[RunWarning]
    journal: dict[str, Any] | None


def run_result(job: Job) -> RunResult:
    return read_run(job.machine, job)


def read_run(machine: Machine, job: Job | None = None) -> RunResult:
    """A replay has a machine, and no job."""
    whole = _completed(machine, job)
    result = export({key: whole[key] for key in _RUN_FIELDS if key in whole})
    output = result["output"]
    return RunResult(
        text=output["text"],
        review=result["review"],
        concern=result["concern"],
        delivered=result["delivered"],
        brief=result.get("brief"),
        attachments=output["attachments"],
        citations=output.get("citations", []),
        data=output.get("data"),
        model_calls=result["modelCalls"],
        usage=result["usage"],
        spending=result["spending"],
        cost=_known_cost(result),
        warnings=warnings_of(result),
        conversation=result["conversation"],
        steps=result["steps"],
        journal=_journal(job),
        _result=whole,
    )


def check_result(job: Job) -> CheckResult:
    return read_check(job.machine, job)


def read_check(machine: Machine, job: Job | None = None) -> CheckResult:
    result = read_completed(machine, job)
    same_names = (
        *("text", "feedback", "reply", "revised", "stop_reason", "rounds"),
        *("model_calls", "usage", "spending"),
    )
    return CheckResult(
        review=result["outcome"],
        concern=result["concern"],
        warnings=warnings_of(result),
        cost=_known_cost(result),
        journal=_journal(job),
        _json=result,
        **{name: result[name] for name in same_names},
    )


def read_completed(machine: Machine, job: Job | None) -> dict[str, Any]:
    """The job's result as JSON data. Raises `RunError` unless it completed."""
    result: dict[str, Any] = export(_completed(machine, job))
    return result


def _completed(machine: Machine, job: Job | None) -> Map:
    if machine.result is None:
        raise RuntimeError("There is no result until the stream has been read to its end.")
    for warning in as_maps(machine.result["warnings"]) if job else ():
        if warning["code"] in _OUTAGES:
            _log.warning("%s: %s", warning["code"], warning["message"])
    if machine.result["status"] == "completed":
        return machine.result
    result = export(machine.result)
    cancelled = {"code": "cancelled", "status": 499, "message": "The run was cancelled."}
    error = RunError(**result.get("error", cancelled))
    error.steps = result.get("steps", [])
    error.concern = result.get("concern")
    error.spending = result.get("spending", [])
    error.cost = _known_cost(result)
    error.warnings = warnings_of(result)
    error.journal = _journal(job)
    raise error from (job.causes.get(error.message) if job else None)


def _known_cost(result: dict[str, Any]) -> float | None:
    is_known = any(row["cost"] is not None for row in result.get("spending", []))
    return result["cost"] if is_known else None


def _journal(job: Job | None) -> dict[str, Any] | None:
    return export(job.machine.journal()) if job and job.record else None


def warnings_of(result: dict[str, Any]) -> list[RunWarning]:
    return [RunWarning(**warning) for warning in result["warnings"]]
