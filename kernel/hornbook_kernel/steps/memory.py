"""Memory: recall, save or extract lasting facts about a learner."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import (
    Choice,
    Manifest,
    Output,
    Setting,
    Templated,
    Whole,
)
from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.values import Map

_RECALL: Final[Map] = {"is": {"mode": ["recall", None]}}
_EXTRACT: Final[Map] = {"is": {"mode": "extract"}}
_SAVE: Final[Map] = {"is": {"mode": "save"}}

MANIFEST: Final = Manifest(
    "memory",
    "Memory",
    "knowledge",
    summary="Keep facts about a learner from one conversation to the next.",
    use="Recall before a reply is written, and save or extract after. Only extract calls a model.",
    sentence=("Uses what is known of the learner", " ({mode})"),
    calls_model="some",
    setup=(
        Choice("mode", "Mode", "What to do.", ("recall", "extract", "save"), default="recall"),
        Templated("query", "Query", "What to look for, if not the message.", when=_RECALL),
        Setting("model", "Model", "Picks out the facts.", widget="model", when=_EXTRACT),
        Templated("source", "Source", "The text to find facts in.", when=_EXTRACT),
        Templated("content", "Fact", "Kept word for word.", when=_SAVE),
    ),
    option=(
        Whole("limit", "Facts", "The most to recall.", 1, 50, default=8, when=_RECALL),
        Templated("instructions", "Focus", "Which facts matter.", widget="prompt", when=_EXTRACT),
    ),
    outputs=(
        Output("text", "string", "The facts, a line each", _RECALL),
        Output("items", "list", "The facts", _RECALL),
        Output("count", "number", "How many were recalled or added"),
        Output("saved", "list", "What was new", _SAVE),
        Output("added", "list", "What was new", _EXTRACT),
        Output("removed", "list", "Ids of facts that no longer hold", _EXTRACT),
        Output("skipped", "boolean", "Whether the run has no memory"),
    ),
    starter={"mode": "recall"},
)


def check(config: Map) -> Iterator[str]:
    yield from checks.declared(MANIFEST, config, "mode")
    if config.get("mode") == "extract":
        yield from checks.given(config, "model", "when `mode` is extract")
    if config.get("mode") == "save":
        yield from checks.given(config, "content", "when `mode` is save")


STEP: Final = StepType(MANIFEST, check=check)
