"""Getting one order drawn: the tries, the waits between them, and the fallback prompt."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ImageRequest, SleepRequest
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.steps.image.orders import Order
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Fields, Map, Value, to_text, trim

_SERVICE: Final = SERVICES["image"]
_SHORTEST_WAIT_MS: Final = 500
_LONGEST_WAIT_MS: Final = 2000
_OVER_BUDGET: Final = "agent_budget_exceeded"


@dataclass(frozen=True, slots=True)
class Failure:
    reason: str
    error: HornbookError
    retry_after_ms: int = 0


@dataclass(slots=True)
class Drawing:
    """The progress of one order: its tries so far, and its pictures or its failure."""

    order: Order
    prompt: str
    """The prompt last sent."""
    urls: list[str] = field(default_factory=list)
    failure: Failure | None = None
    used_fallback: bool = False
    tries: list[Value] = field(default_factory=list)


def draw(step: Step, drawing: Drawing, most_tries: int, *, needs_spare_call: bool) -> Task[None]:
    """Fill in the drawing. Only a fault in the fallback prompt's template is raised."""
    if drawing.order.fault:
        return
    yield from _keep_trying(step, drawing, most_tries, needs_spare_call)
    if drawing.failure and drawing.failure.reason == "safety":
        first: Map = {"prompt": drawing.prompt}
        if fallback := trim(drawing.order.scope.text(step.setting("fallback_prompt"), first)):
            drawing.prompt, drawing.used_fallback = fallback, True
            yield from _keep_trying(step, drawing, most_tries, needs_spare_call)


def _keep_trying(step: Step, drawing: Drawing, most: int, needs_spare_call: bool) -> Task[None]:
    order, scope = drawing.order, drawing.order.scope
    request = ImageRequest(
        model=to_text(step.setting("model")),
        prompt=drawing.prompt,
        operation=order.operation,
        params=order.params,
    )
    for tries_left in reversed(range(most)):
        outcome = yield from _try(scope, request)
        attempt = len(drawing.tries) + 1
        if isinstance(outcome, list):
            drawing.urls, drawing.failure = outcome, None
            drawing.tries.append({"attempt": attempt, "status": "completed"})
            return
        drawing.failure, code = outcome, outcome.error.code
        if code != _OVER_BUDGET:
            drawing.tries.append({"attempt": attempt, "status": "failed", "code": code})
        can_go_on = tries_left and (scope.budget.calls_left > 0 or not needs_spare_call)
        if not (
            outcome.reason == "busy" and can_go_on and (yield from _wait_to_retry(scope, outcome))
        ):
            return


def _try(scope: Scope, request: ImageRequest) -> Task[list[str] | Failure]:
    try:
        scope.budget.check_time(scope.now)
        scope.count_call(request)
        return _read((yield from scope.ask(request)))
    except HornbookError as error:
        if error.code != _OVER_BUDGET:
            return Failure("time" if error.status == 504 else "error", error)
        out_of_calls = scope.now < scope.budget.deadline and scope.budget.calls_left <= 0
        return Failure("limit" if out_of_calls else "time", error)


def _read(answer: Value) -> list[str] | Failure:
    with _SERVICE.reading(answer) as fields:
        if (reason := fields.text("failure", None)) is not None:
            return _declined(reason, fields)
        urls = fields.texts("urls")
        if not urls or not all(urls):
            raise fields.fault("urls", "must hold at least one address, and no empty text")
        return urls


def _declined(reason: str, fields: Fields) -> Failure:
    if reason not in ("safety", "busy"):
        raise fields.fault("failure", "must be `safety` or `busy`")
    error = _SERVICE.failed("it refused the prompt." if reason == "safety" else "it is busy.")
    message = fields.text("message", "") or error.message
    status = fields.whole("status", error.status, least=400, most=599)
    wait = fields.whole("retry_after_ms", 0)
    return Failure(reason, HornbookError(error.code, message, status), wait)


def _wait_to_retry(scope: Scope, failure: Failure) -> Task[bool]:
    """Wait to try again, unless that would take too long or the host cannot."""
    wait = max(_SHORTEST_WAIT_MS, failure.retry_after_ms)
    if wait <= _LONGEST_WAIT_MS and scope.now + wait < scope.budget.deadline:
        with suppress(HornbookError):
            yield from scope.ask(SleepRequest(ms=wait))
            return True
    return False
