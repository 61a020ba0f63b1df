"""The Image step's manifest, its check and its run."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import (
    MODEL,
    Choice,
    Manifest,
    Output,
    Part,
    Setting,
    Switch,
    Templated,
    Whole,
)
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.steps.image.orders import (
    MOST_COPIES,
    MOST_ITEMS,
    USUAL_ITEMS,
    Order,
    list_orders,
    single_order,
)
from hornbook_kernel.steps.image.results import Result, common_output, remember, results_of, summary
from hornbook_kernel.steps.image.tries import Drawing, Failure, draw
from hornbook_kernel.tasks import Task, together
from hornbook_kernel.values import Map, as_text, as_whole, cut, to_text

_MOST_TRIES: Final = 2
_AT_ONCE: Final = 3

_LIST: Final[Map] = {"present": "items"}
_SINGLE: Final[Map] = {"absent": "items"}
_EDITS: Final[Map] = {"not": {"is": {"operation": ["generate", None]}}}
_SINGLE_EDIT: Final[Map] = {"all": [_SINGLE, _EDITS]}
_TAKES_SOURCE: Final[Map] = {"any": [_LIST, _EDITS]}
_TAKES_IMAGE: Final[Map] = {"all": [_SINGLE_EDIT, {"absent": "source"}]}

MANIFEST: Final = Manifest(
    "image",
    "Image",
    "ai",
    summary="Draw pictures, or edit earlier ones.",
    use="Attach `urls` to a Reply. With `items`, a picture that fails never stops the run.",
    sentence=("Draws", " {prompt}", " for each of {items}"),
    calls_model="always",
    setup=(
        MODEL,
        Templated("items", "Items", "A list with an entry per picture.", widget="text", when=_LIST),
        Templated("prompt", "Prompt", "What to draw."),
    ),
    option=(
        Choice(
            "operation",
            "Operation",
            "`auto` edits when there is a source.",
            ("auto", "generate", "edit"),
            templated=True,
            default="generate",
            default_when=(_LIST, "auto"),
        ),
        Templated("source", "Source", "A number or an address.", widget="text", when=_TAKES_SOURCE),
        Templated("image", "Image", "What to edit, by address.", widget="text", when=_TAKES_IMAGE),
        Templated("label", "Label", "A short title.", widget="text"),
        Templated("description", "Description", "How later turns know it.", widget="text"),
        Whole("n", "Copies", "Pictures from each prompt.", 1, MOST_COPIES, default=1),
        Whole(
            "max_items",
            "Item limit",
            "The rest are left out.",
            1,
            MOST_ITEMS,
            default=USUAL_ITEMS,
            when=_LIST,
        ),
        Switch("remember", "Remember", "Let later turns name a picture by number.", default=True),
    ),
    recovery=(
        Templated("fallback_prompt", "Fallback prompt", "Tried once if the first is refused."),
        Whole(
            "max_attempts",
            "Tries",
            "For a busy service.",
            1,
            _MOST_TRIES,
            default=1,
            default_when=(_LIST, _MOST_TRIES),
        ),
        Choice(
            "on_error",
            "On failure",
            "Whether the run goes on.",
            ("stop", "continue"),
            default="stop",
            when=_SINGLE,
        ),
    ),
    advanced=(
        Setting("size", "Size", "Width and height, as the model spells them."),
        Setting("quality", "Quality", "A level that the model knows."),
        Setting("aspect_ratio", "Shape", "Width to height, such as 4:3."),
        Templated("images", "Images", "Several to edit at once.", widget="json", when=_SINGLE_EDIT),
        Templated("mask", "Mask", "Marks the part to edit.", widget="text", when=_SINGLE_EDIT),
    ),
    parts=(Part("@pictures", after="model"),),
    outputs=(
        Output("summary", "string", "How it went, for the learner", _LIST),
        Output("urls", "list", "Every address"),
        Output("url", "string", "The first address"),
        Output("pictures", "list", "Each picture asked for", _LIST),
        Output("ready_numbers", "list", "Which were drawn", _LIST),
        Output("blocked_numbers", "list", "Which were refused", _LIST),
        Output("failed_numbers", "list", "Which failed", _LIST),
        Output("fallback_numbers", "list", "Which used the fallback prompt", _LIST),
        Output("ready_count", "number", "Pictures drawn", _LIST),
        Output("requested_count", "number", "Pictures wanted", _LIST),
        Output("blocked_count", "number", "Pictures refused", _LIST),
        Output("failed_count", "number", "Pictures that failed", _LIST),
        Output("partial", "boolean", "Whether only some were drawn", _LIST),
        Output("unfinished", "list", "What is still to draw", _LIST),
        Output("status", "string", "completed, partial, failed or skipped"),
        Output("operation", "string", "generate or edit", _SINGLE),
        Output("attempts", "number", "Tries made", _SINGLE),
    ),
)


def check(config: Map) -> Iterator[str]:
    yield from checks.given(config, "model")
    yield from checks.declared(MANIFEST, config, "on_error", "max_attempts")
    operation = as_text(config.get("operation"))
    if operation and "{{" not in operation:
        yield from checks.declared(MANIFEST, config, "operation")
    if not isinstance(config.get("items"), str | list | None):
        yield checks.must("items", "a list, or a template that gives one")
    yield from checks.declared(MANIFEST, config, "max_items", "remember", "fallback_prompt")


def run(step: Step, scope: Scope) -> Task[Outcome]:
    return _one(step, scope) if step.setting("items") is None else _list(step, scope)


def _one(step: Step, scope: Scope) -> Task[Outcome]:
    order = single_order(step, scope)
    scope.acted_on = {
        "operation": order.operation,
        "prompt": cut(order.picture.prompt, 4000),
        "source_image": order.picture.source,
    }
    drawing = Drawing(order, order.picture.prompt)
    yield from draw(step, drawing, _tries(step, 1), needs_spare_call=True)
    failure = _no_source(step) if order.fault else drawing.failure
    goes_on = step.setting("on_error") == "continue"
    if failure and not goes_on:
        raise failure.error
    if drawing.urls:
        drawing.order = replace(order, copies=min(len(drawing.urls), MOST_COPIES))
    output: Map = common_output(_results(step, scope, [drawing])) | {
        "operation": order.operation,
        "prompt": drawing.prompt,
        **({"fallback": True} if drawing.used_fallback else {}),
        "model": to_text(step.setting("model")),
        "cost": 0,
    }
    if goes_on or step.setting("max_attempts") is not None:
        output["attempts"] = len(drawing.tries)
        if not order.fault:
            output["attempt_details"] = drawing.tries
    if failure:
        error = failure.error
        output["error"] = {"code": error.code, "status": error.status, "reason": failure.reason}
    survived = drawing.failure.error.message if drawing.failure else None
    return Outcome(output, step.next, survived=survived)


def _no_source(step: Step) -> Failure:
    message = (
        f'Step "{step.id}" has no such picture to work from. A source is the number of a picture '
        "that the conversation remembers, or an address that starts https:// or data:image/."
    )
    return Failure("source_missing", HornbookError("image_source_missing", message))


def _list(step: Step, scope: Scope) -> Task[Outcome]:
    orders = list_orders(step, scope)
    scope.acted_on = {"pictures": [_record(order) for order in orders]}
    drawings = [Drawing(order, order.picture.prompt) for order in orders]
    waiting = iter(drawings)

    def draw_what_waits() -> Task[None]:
        for drawing in waiting:
            yield from draw(step, drawing, _tries(step, _MOST_TRIES), needs_spare_call=False)

    yield from together([draw_what_waits() for _ in range(_AT_ONCE)])
    results = _results(step, scope, drawings)
    operations = {order.operation for order in orders}
    output: Map = common_output(results) | {
        "fallback_numbers": [one.number for one in results if one.is_fallback],
        "summary": summary(results, scope.wording),
        "operation": "mixed" if len(operations) > 1 else next(iter(operations), None),
        "prompt": orders[0].picture.prompt if orders else "",
        "model": to_text(step.setting("model")),
        "cost": 0,
    }
    return Outcome(output, step.next)


def _record(order: Order) -> Map:
    picture = order.picture
    return {
        "operation": order.operation,
        "prompt": cut(picture.prompt, 1000),
        **({"label": picture.label} if picture.label else {}),
        **picture.origin,
        **({"n": order.copies} if order.copies > 1 else {}),
    }


def _results(step: Step, scope: Scope, drawings: list[Drawing]) -> list[Result]:
    results = results_of(drawings)
    if results and step.setting("remember") is not False:
        remember(results, scope.state)
    return results


def _tries(step: Step, default: int) -> int:
    return as_whole(step.setting("max_attempts", default))


def may_start_late(config: Map) -> bool:
    return config.get("on_error") == "continue" or config.get("items") is not None


def shorten(output: Map, preview: Map) -> Map:
    return preview | {"urls": output["urls"]}


STEP: Final = StepType(
    MANIFEST, check=check, run=run, may_start_late=may_start_late, shorten=shorten
)
