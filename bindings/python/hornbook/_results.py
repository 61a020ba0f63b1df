"""What a Python caller gets back from a run or a check."""

from dataclasses import dataclass, field
from typing import Any, Literal

from hornbook._driver import Job
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import export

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
    """`passed` only when a review passed this very text."""
    attachments: list[Any]
    citations: list[dict[str, Any]]
    data: Any
    """What the Reply step returned beside its text."""
    model_calls: int
    usage: dict[str, int]
    warnings: list[RunWarning]
    conversation: dict[str, Any] = field(repr=False)
    """Store this, and pass it to the next turn."""
    steps: list[dict[str, Any]] = field(repr=False)
    """The trace, with every draft and reviewer's reason."""
    _json: dict[str, Any] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        """The whole result, as `hornbook run --json` prints it."""
        return self._json


@dataclass(frozen=True)
class CheckResult:
    """VETTING's finding on one reply."""

    review: Review
    reply: str
    """The last reply, rewritten or not. Show it to a learner only if it passed."""
    revised: bool
    stop_reason: str
    rounds: list[dict[str, Any]]
    model_calls: int
    usage: dict[str, int]
    warnings: list[RunWarning]
    _json: dict[str, Any] = field(repr=False)

    @property
    def passed(self) -> bool:
        return self.review == "passed"

    def to_json(self) -> dict[str, Any]:
        """The whole result, as `hornbook check --json` prints it."""
        return self._json


class RunError(HornbookError):
    """A run or a check that did not complete. `steps` is the trace as far as it got."""

    steps: list[dict[str, Any]]
    warnings: list[RunWarning]


def run_result(job: Job) -> RunResult:
    result = completed(job)
    output = result["output"]
    return RunResult(
        text=output["text"],
        review=result["review"],
        attachments=output["attachments"],
        citations=output.get("citations", []),
        data=output.get("data"),
        model_calls=result["modelCalls"],
        usage=result["usage"],
        warnings=_warnings(result),
        conversation=result["conversation"],
        steps=result["steps"],
        _json=result,
    )


def check_result(job: Job) -> CheckResult:
    result = completed(job)
    same_names = ("reply", "revised", "stop_reason", "rounds", "model_calls", "usage")
    return CheckResult(
        review=result["outcome"],
        warnings=_warnings(result),
        _json=result,
        **{name: result[name] for name in same_names},
    )


def completed(job: Job) -> dict[str, Any]:
    """The job's result as JSON data. Raises `RunError` unless it completed."""
    if job.machine.result is None:
        raise RuntimeError("There is no result until the stream has been read to its end.")
    result: dict[str, Any] = export(job.machine.result)
    if result["status"] == "completed":
        return result
    cancelled = {"code": "cancelled", "status": 499, "message": "The run was cancelled."}
    error = RunError(**result.get("error", cancelled))
    error.steps = result.get("steps", [])
    error.warnings = _warnings(result)
    raise error from job.causes.get(error.message)


def _warnings(result: dict[str, Any]) -> list[RunWarning]:
    return [RunWarning(**warning) for warning in result["warnings"]]
