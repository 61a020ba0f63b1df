"""The Agent step's manifest, its check and its run."""

from collections.abc import Iterator
from functools import partial
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.citations import MARKER, marker_numbers, with_plain_markers
from hornbook_kernel.step_protocol.content import as_content
from hornbook_kernel.step_protocol.manifest import (
    CONTEXT,
    MODEL,
    Flow,
    Manifest,
    Output,
    Setting,
    Switch,
    Templated,
    Whole,
    history_switch,
    message_setting,
    model_parameters,
)
from hornbook_kernel.step_protocol.prompts import (
    chat_request,
    history_for,
    includes_context,
    model_record,
    tutor_messages,
)
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.steps.agent import drawn
from hornbook_kernel.steps.agent.tools import passage_label
from hornbook_kernel.steps.agent.turns import Turns
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, as_map, as_text, cut, trim

_MOST_CALLS: Final = 20
_USUAL_CALLS: Final = 5

MANIFEST: Final = Manifest(
    "agent",
    "Agent",
    "ai",
    summary="Let a model search, recall, fetch or delegate until it can answer.",
    use="For questions whose look-ups cannot be planned ahead. Each turn is a model call.",
    sentence=("Lets a model work toward an answer", " in up to {max_turns} tool calls"),
    flow=Flow("tools"),
    calls_model="always",
    setup=(
        MODEL,
        Templated("system", "Instructions", "The model's part and its rules.", widget="prompt"),
        Setting(
            "tools.knowledge_bases", "Knowledge", "What it may search.", widget="knowledge_bases"
        ),
    ),
    option=(
        Switch("tools.memory", "Memory", "It may recall and save facts.", default=False),
        Switch("tools.fetch", "Web", "It may read public addresses.", default=False),
        Setting("tools.agents", "Agents", "Those it may delegate to.", widget="agents"),
        Setting(
            "tools.steps",
            "Drawn tools",
            "A name and a description for each. Its branch leads through steps and back here.",
            widget="json",
        ),
        Whole(
            "max_turns",
            "Tool calls",
            "After this many it must answer.",
            1,
            _MOST_CALLS,
            default=_USUAL_CALLS,
        ),
        message_setting("input"),
        history_switch(default=True),
        CONTEXT,
    ),
    advanced=model_parameters(),
    outputs=(
        Output("content", "string", "The answer"),
        Output("tool_calls", "list", "Each call with its result"),
        Output("turns", "number", "Model calls made"),
    ),
    starter={"tools": {}, "max_turns": _USUAL_CALLS},
)


def check(config: Map) -> Iterator[str]:
    yield from checks.given(config, "model")
    tools = as_map(config.get("tools"))
    for key, least in (("knowledge_bases", 1), ("agents", 0)):
        if tools.get(key) is not None:
            yield from checks.names(f"tools.{key}", tools[key], least)
    if tools.get("steps") is not None:
        yield from drawn.check(tools["steps"])


def run(step: Step, scope: Scope) -> Task[Outcome]:
    most_calls = checks.whole_setting(step.config, "max_turns", 1, _MOST_CALLS, _USUAL_CALLS)
    turns = Turns(step, scope, most_calls)
    role = scope.text(step.setting("system")) or scope.wording("agent.role")
    template = step.setting("input")
    content = scope.state.content if template is None else as_content(scope.value(template))
    request = chat_request(step, tutor_messages(step, scope, role, turns.rules(), content))
    scope.acted_on = model_record(request, history_for(step, scope), includes_context(step, scope))
    answer = with_plain_markers((yield from turns.answer(request)))
    if not trim(answer):
        message = f'Step "{scope.step_id}": the model {request.model} gave no answer.'
        raise HornbookError("agent_empty_answer", message, 502)
    output: Map = {
        "content": answer,
        "tool_calls": turns.calls,
        "turns": turns.count,
        "model": turns.model,
        "usage": turns.usage.to_json(),
        "cost": 0,
    }
    if cited := _cited_passages(answer, scope):
        output["context"] = cut(cited, 12_000)
    if turns.cleared:
        output["tool_results_cleared"] = turns.cleared
    return Outcome(output, step.next)


def _cited_passages(answer: str, scope: Scope) -> str:
    """What the answer rests on, for a later step to check it against."""
    cited = {number for marker in MARKER.finditer(answer) for number in marker_numbers(marker)}
    label = partial(passage_label, levels=1, wording=scope.wording)
    return "\n\n".join(
        f"{label(number, passage)}\n{as_text(passage.get('text'))}"
        for number, passage in scope.state.sources.passages.items()
        if number in cited
    )


def shorten(output: Map, preview: Map) -> Map:
    return preview | {key: output[key] for key in ("tool_calls", "turns", "model")}


STEP: Final = StepType(MANIFEST, check=check, run=run, shorten=shorten)
