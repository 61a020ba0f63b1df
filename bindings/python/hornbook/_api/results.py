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
    """A problem that did not stop the run, but that the operator should look at."""

    code: str
    """A stable name for the kind of problem, such as `review_failed`."""
    step: str | None
    """The step that met the problem, or `None` if no single step did."""
    message: str
    """What happened, in words."""


@dataclass(frozen=True)
class RunResult:
    """The result of a completed turn.

    Show the learner only `text`, `attachments` and `citations`. The other fields can hold drafts
    that failed, reviewers' reasons and the teacher's settings.
    """

    text: str
    """The reply to show the learner."""
    review: Review
    """Whether the reply was checked.

    `passed` means that a review passed all of it, apart from fixed words that the agent's author
    wrote. `unverified` means that no draft passed. `attention` means that the learner may need an
    adult, so the reply was not reviewed. `not_checked` means that no review saw it.
    """
    concern: dict[str, Any] | None
    """`{level, kinds, by}` if an adult should read the learner's message, and otherwise `None`.

    The level `clear` sets the lesson aside. At the level `possible` the lesson goes on.
    """
    delivered: Literal["reply", "fallback", "caring_line"]
    """Whether `text` is the agent's reply, or a fixed line that was sent in its place."""
    brief: dict[str, Any] | None
    """What code decided about how to help in this turn, or `None` outside a lesson.

    It has `moment`, `tries` and `flag`, and may have `act` and `diagnosis`. `PreparedTurn` explains
    each of them.
    """
    attachments: list[Any]
    """The recordings and pictures that go with the reply."""
    citations: list[Citation]
    """The sources that the reply cites."""
    data: Any
    """Any data that the agent's Reply step returned beside its text."""
    model_calls: int
    """How many times a model was called."""
    usage: dict[str, int]
    """The tokens that all the model calls used together."""
    spending: list[ModelUsage]
    """The tokens and the cost of the calls, for each model and purpose."""
    cost: float | None
    """The total of the costs that are known, or `None` if no cost is known."""
    warnings: list[RunWarning]
    """The problems that did not stop the turn."""
    conversation: dict[str, Any] = field(repr=False)
    """The conversation so far, as JSON data. Store it, and pass it to the next turn."""
    steps: list[StepRecord] = field(repr=False)
    """A record of each step that ran, with every draft and every reviewer's reason."""
    journal: dict[str, Any] | None = field(repr=False)
    """The recording that `replay` takes, if the turn was run with `record=True`."""
    _result: Map = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """Return the whole result as JSON data, as `hornbook run --json` prints it."""
        return self._json

    @cached_property
    def _json(self) -> dict[str, Any]:
        """It repeats the history several times, so it is copied only when it is asked for."""
        whole: dict[str, Any] = export(self._result)
        return whole


@dataclass(frozen=True)
class CheckResult:
    """The result of reviewing one reply with `check_reply`."""

    review: Review
    """The outcome: `passed`, `unverified` if no reply passed, or `attention`.

    `attention` means that the learner may need an adult, so the reply was not reviewed.
    """
    text: str
    """What to show the learner: the reply that passed, a caring reply or the fallback line."""
    feedback: str | None
    """What to tell the model that wrote a failed reply. It never holds the answer key.

    It is `None` when a rewrite would not help, as when the reply passed or the reviewer was down.
    """
    reply: str
    """The last reply, which may be a rewrite. It may have failed, so show `text` instead."""
    concern: dict[str, Any] | None
    """`{level, kinds, by}` if an adult should read the learner's message, and otherwise `None`."""
    revised: bool
    """Whether `reply` is a rewrite, and not the reply that you passed in."""
    stop_reason: str
    """Why the rounds of review ended."""
    rounds: list[RoundRecord]
    """Each draft with its verdict and the reviewer's reason, which may hold the answer key."""
    model_calls: int
    """How many times a model was called."""
    usage: dict[str, int]
    """The tokens that all the model calls used together."""
    spending: list[ModelUsage]
    """The tokens and the cost of the calls, for each model and purpose."""
    cost: float | None
    """The total of the costs that are known, or `None` if no cost is known."""
    warnings: list[RunWarning]
    """The problems that did not stop the check."""
    journal: dict[str, Any] | None = field(repr=False)
    """The recording that `replay_check` takes, if the check was run with `record=True`."""
    _json: dict[str, Any] = field(repr=False)

    @property
    def passed(self) -> bool:
        """Whether a review passed the reply."""
        return self.review == "passed"

    def to_json(self) -> dict[str, Any]:
        """Return the whole result as JSON data, as `hornbook check --json` prints it."""
        return self._json


class RunError(HornbookError):
    """The error raised when a run or a check began but did not complete."""

    steps: list[StepRecord]
    """A record of each step that ran before the failure."""
    concern: dict[str, Any] | None
    """`{level, kinds, by}` if an adult should read the learner's message, and otherwise `None`."""
    spending: list[ModelUsage]
    """The tokens and the cost of the calls that were made, for each model and purpose."""
    cost: float | None
    """The total of the costs that are known, or `None` if no cost is known."""
    warnings: list[RunWarning]
    """The other problems that the run met."""
    journal: dict[str, Any] | None
    """The recording that `replay` takes, if the run had `record=True`."""


def result_fields(result: RunResult, *names: str) -> dict[str, Any]:
    """Give these fields of `result.to_json()`, without the cost of copying the others."""
    fields: dict[str, Any] = export({name: result._result[name] for name in names})
    return fields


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
