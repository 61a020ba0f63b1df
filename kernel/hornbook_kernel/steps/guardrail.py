"""Guardrail: screen text for personal data, attacks, harm or an author's own rule."""

from collections.abc import Iterator, Sequence
from typing import Final

from hornbook_kernel.chat.tokens import content_text
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.history import recent_history
from hornbook_kernel.step_protocol.json_replies import ask_for_json
from hornbook_kernel.step_protocol.manifest import (
    Choice,
    Flow,
    Manifest,
    Output,
    Setting,
    history_switch,
    message_setting,
)
from hornbook_kernel.step_protocol.prompts import chat_request, message, model_record
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.steps.guardrail_pii import redact
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, cut, length, to_text

_MODEL_CHECKS: Final = ("jailbreak", "moderation", "off_topic", "custom")
_CHECKS: Final = ("pii", *_MODEL_CHECKS)
_LONGEST_TEXT: Final = 20_000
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


def run(step: Step, scope: Scope) -> Task[Outcome]:
    listed = as_list(step.setting("checks"))
    text = scope.text(step.setting("text", "{{input}}"))
    redacted, kinds = redact(text)
    flags: list[Value] = []
    if kinds and "pii" in listed:
        flags.append(_flag("pii", scope.wording("guardrail.personal_data", kinds=", ".join(kinds))))
    if for_model := [name for name in _MODEL_CHECKS if name in listed]:
        flags += yield from _ask_model(step, scope, for_model, redacted)
    else:
        unsent = ChatRequest(model="", messages=[message("user", redacted)])
        scope.acted_on = model_record(unsent, [])
    output: Map = {
        "passed": not flags,
        "flagged": flags,
        "text": text,
        "redacted_text": redacted if "pii" in listed else text,
    }
    return Outcome(output, step.branch("fail" if flags else "pass"))


def _ask_model(step: Step, scope: Scope, names: Sequence[str], text: str) -> Task[list[Value]]:
    if length(text) > _LONGEST_TEXT:
        advice = f"The model screened only the first {_LONGEST_TEXT:,} characters of the text."
        scope.warn("guardrail_text_cut", advice)
    history = [_redacted(as_map(entry)) for entry in recent_history(step, scope)]
    system, asked = _system(step, scope, names), cut(text, _LONGEST_TEXT)
    request = chat_request(step, [message("system", system), *history, message("user", asked)])
    scope.acted_on = model_record(request, history)
    verdict, _ = yield from ask_for_json(scope, request)
    listed = as_map(verdict).get("violations")
    violations = [as_map(entry) for entry in as_list(listed)]
    flags = [
        _flag(entry["check"], cut(to_text(entry.get("reason")), 300))
        for entry in violations
        if entry.get("check") in names
    ]
    if flags or (isinstance(listed, list) and all(as_text(v.get("check")) for v in violations)):
        return flags
    advice = f"The model {request.model} gave JSON of the wrong shape, so the text did not pass."
    scope.warn("guardrail_no_verdict", advice)
    return [_flag(name, scope.wording("guardrail.no_verdict")) for name in names]


def _system(step: Step, scope: Scope, names: Sequence[str]) -> str:
    slots = {key: to_text(step.setting(key)) for key in ("topic", "policy")}
    lines = (f"- {name}: {scope.wording(f'guardrail.{name}', **slots)}" for name in names)
    return scope.wording("guardrail.system", checks="\n".join(lines))


def _redacted(earlier: Map) -> Value:
    text, _ = redact(content_text(earlier.get("content")))
    return message(as_text(earlier["role"]), text)


def _flag(name: Value, reason: str) -> Value:
    return {"check": name, "reason": reason}


STEP: Final = StepType(MANIFEST, check=check, run=run)
