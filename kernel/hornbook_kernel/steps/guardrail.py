"""Guardrail: screen text for personal data, attacks, harm or an author's own rule."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import (
    Choice,
    Flow,
    Manifest,
    Output,
    Setting,
    history_switch,
    message_setting,
)
from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.values import Map, as_list

_MODEL_CHECKS: Final = ("jailbreak", "moderation", "off_topic", "custom")
_CHECKS: Final = ("pii", *_MODEL_CHECKS)
_ASKS_MODEL: Final[Map] = {"has": {"checks": [*_MODEL_CHECKS]}}
_OFF_TOPIC: Final[Map] = {"has": {"checks": "off_topic"}}
_CUSTOM: Final[Map] = {"has": {"checks": "custom"}}

MANIFEST: Final = Manifest(
    "guardrail",
    "Guardrail",
    "safety",
    summary="Screen text before other steps act on it.",
    use="Wire `fail`: with only `next`, flagged text goes straight on.",
    sentence=("Screens text", " for {checks}"),
    flow=Flow("branches", ("pass", "fail")),
    calls_model="some",
    setup=(
        Choice("checks", "Checks", "All but pii share one model call.", _CHECKS, widget="checks"),
        message_setting("text"),
        Setting("model", "Model", "Judges the text.", widget="model", when=_ASKS_MODEL),
        Setting("topic", "Topic", "Anything else is off topic.", when=_OFF_TOPIC),
        Setting("policy", "Policy", "A rule in your own words.", widget="prompt", when=_CUSTOM),
    ),
    option=(history_switch(default=False, when=_ASKS_MODEL),),
    outputs=(
        Output("passed", "boolean", "Whether nothing was flagged"),
        Output("flagged", "list", "Each check that failed, and why"),
        Output("redacted_text", "string", "Less personal data", {"has": {"checks": "pii"}}),
        Output("text", "string", "What was screened"),
    ),
    starter={"checks": ["pii"]},
)


def check(config: Map) -> Iterator[str]:
    listed = as_list(config.get("checks"))
    if not listed or any(name not in _CHECKS for name in listed):
        yield checks.must("checks", f"a list of one or more of {', '.join(_CHECKS)}")
    if any(name in _MODEL_CHECKS for name in listed):
        yield from checks.given(config, "model", "for any of `checks` but pii")


STEP: Final = StepType(MANIFEST, check=check)
