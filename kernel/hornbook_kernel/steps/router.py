"""Router: a model sorts the message into one of several named routes."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.history import recent_history
from hornbook_kernel.step_protocol.json_replies import ask_for_json
from hornbook_kernel.step_protocol.manifest import (
    MODEL,
    Flow,
    Manifest,
    Output,
    Setting,
    Templated,
    history_switch,
    message_setting,
    model_parameters,
)
from hornbook_kernel.step_protocol.prompts import chat_request, message, model_record
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, as_list, as_map, as_text, cut, to_number, to_text, truthy

_MOST_ROUTES: Final = 12

MANIFEST: Final = Manifest(
    "router",
    "Router",
    "logic",
    summary="Have a model choose which way the message goes.",
    use="For choices that turn on meaning. Wire `fallback` for a message that fits no route.",
    sentence=("Has a model choose a route", " for {input}"),
    flow=Flow("routes"),
    calls_model="always",
    setup=(MODEL, Setting("routes", "Routes", "Names, and what belongs in each.", widget="routes")),
    option=(
        Templated("instructions", "Instructions", "How to settle close cases.", widget="prompt"),
        message_setting("input"),
        history_switch(default=False),
    ),
    advanced=model_parameters(),
    outputs=(
        Output("route", "string", "The route chosen"),
        Output("reason", "string", "The model's reason"),
        Output("confidence", "number", "The model's own estimate"),
    ),
    starter={
        "routes": [
            {"name": "question", "description": "The learner wants something explained"},
            {"name": "task", "description": "The learner wants help with a piece of work"},
        ]
    },
)


def check(config: Map) -> Iterator[str]:
    yield from checks.given(config, "model")
    written = [as_map(route).get("name") for route in as_list(config.get("routes"))]
    names = [name for name in written if checks.is_handle(name) and name != "fallback"]
    if not written:
        yield checks.must("routes", "a list of at least one route")
    elif len(names) < len(written):
        yield f"Each of `routes` needs a `name` other than fallback: {checks.HANDLE}."
    if len(set(names)) < len(names):
        yield "Two of `routes` have the same `name`."
    if len(names) > _MOST_ROUTES:
        yield checks.must("routes", f"a list of at most {_MOST_ROUTES}")


def run(step: Step, scope: Scope) -> Task[Outcome]:
    routes = {
        as_text(route["name"]): to_text(route.get("description"))
        for route in map(as_map, as_list(step.setting("routes")))
    }
    system, history = _system(step, scope, routes), recent_history(step, scope)
    asked = message("user", scope.text(step.setting("input", "{{input}}")))
    request = chat_request(step, [message("system", system), *history, asked])
    scope.acted_on = model_record(request, history)
    answer, completion = yield from ask_for_json(scope, request)
    choice = as_map(answer)
    named, reason = as_text(choice.get("route")), choice.get("reason")
    route = named if named in routes else "fallback"
    confidence = to_number(choice.get("confidence"))
    output: Map = {
        "route": route,
        "confidence": confidence if truthy(confidence) else None,
        "reason": cut(to_text(reason), 500) if truthy(reason) else "",
        "model": completion.model or request.model,
        "usage": completion.usage.to_json(),
        "cost": 0,
    }
    return Outcome(output, step.branch(route, "fallback"))


def _system(step: Step, scope: Scope, routes: dict[str, str]) -> str:
    instructions = scope.text(step.setting("instructions")) or scope.wording("router.instructions")
    listed = "\n".join(f"- {name}: {description or name}" for name, description in routes.items())
    return scope.wording("router.system", instructions=instructions, routes=listed)


STEP: Final = StepType(MANIFEST, check=check, run=run)
