"""Agent: a chat model that may call tools before it answers."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import (
    CONTEXT,
    MODEL,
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
from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.values import Map, as_map

MANIFEST: Final = Manifest(
    "agent",
    "Agent",
    "ai",
    summary="Let a model search, recall, fetch or delegate until it can answer.",
    use="For questions whose look-ups cannot be planned ahead. Each turn is a model call.",
    sentence=("Lets a model work toward an answer", " in up to {max_turns} tool calls"),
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
        Whole("max_turns", "Tool calls", "After this many it must answer.", 1, 20, default=5),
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
    starter={"tools": {}, "max_turns": 5},
)


def check(config: Map) -> Iterator[str]:
    yield from checks.given(config, "model")
    tools = as_map(config.get("tools"))
    for key, least in (("knowledge_bases", 1), ("agents", 0)):
        if tools.get(key) is not None:
            yield from checks.names(f"tools.{key}", tools[key], least)


STEP: Final = StepType(MANIFEST, check=check)
