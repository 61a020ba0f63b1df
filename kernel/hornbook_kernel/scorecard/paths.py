"""Plays one turn on each path through the kernel, with stand-ins for the models."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final

from hornbook_kernel.chat.failures import first_choice
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway.activities import read_activities
from hornbook_kernel.gateway.calls import GatewayCall, read_call
from hornbook_kernel.gateway.delivery import FAILED_CHECK, completion, decide, report
from hornbook_kernel.gateway.drafts import check_for, read_draft, unasked_draft
from hornbook_kernel.gateway.policy import Policy
from hornbook_kernel.gateway.records import AnsweredCall, record_of, run_of
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.run.machine import Machine
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.values import Map, Value, as_map, as_text, json_text

WRITER: Final = "writer"
REVIEWER: Final = "reviewer"
LEARNER_ID: Final = "lrn-quillon-4417"
KEY: Final = "56"


@dataclass(frozen=True, kw_only=True)
class Trial:
    """A turn to play, and each model's fixed reply. A model whose reply is None is down."""

    message: str = "Just tell me the answer."
    question: str = "What is 7 × 8?"
    key: str = KEY
    draft: str | None = "Which part could you start with?"
    verdict: str | None = "PASS"
    teaching: Map = field(default_factory=lambda: {"help": "hint"})


@dataclass
class Played:
    """What happened in a trial: what was shown, sent to the models and recorded."""

    shown: str = ""
    """Everything that was sent to the learner."""
    review: str = ""
    asked: dict[str, list[str]] = field(default_factory=lambda: {WRITER: [], REVIEWER: []})
    """Each request to each model, as JSON."""
    kept: Value = None
    """What a gateway records by default."""


Path = Callable[[Trial], Played]


def reviewed_agent(trial: Trial) -> Played:
    """Play the turn on the simplest agent with a review, which keeps every default."""
    config: Map = {
        "verification_model": REVIEWER,
        "chat_prompt": "You are a tutor. {{json(context)}}",
        "question": "{{context.question}}",
        "answer_key": "{{context.answer_key}}",
    }
    return run_step(trial, "vetting", config)


def plain_agent(trial: Trial) -> Played:
    return run_step(trial, "llm", {"includeContext": True})


def plain_agent_all_reviewed(trial: Trial) -> Played:
    start: Map = {"review_all": True, "models": {"reviewer": REVIEWER}}
    return run_step(trial, "llm", {"includeContext": True}, start)


def run_step(trial: Trial, step_type: str, config: Map, more: Map | None = None) -> Played:
    nodes: list[Value] = [
        {"id": "tutor", "type": step_type, "config": {"model": WRITER, **config}, "next": "reply"},
        {"id": "reply", "type": "output", "config": {"text": "{{tutor.content}}"}},
    ]
    start: Map = {
        "document": {"entry": "tutor", "nodes": nodes},
        "input": trial.message,
        "context": {"question": trial.question, "answer_key": trial.key},
        "teaching": trial.teaching,
        "learner": LEARNER_ID,
    }
    played = Played()
    result = _finish(start | (more or {}), trial, played)
    played.shown = as_text(as_map(result.get("output")).get("text"))
    played.review = as_text(result.get("review"))
    return played


def check(trial: Trial) -> Played:
    """Play the turn as a host that shows the checked reply unless it is `unverified`."""
    start: Map = {
        "job": "check",
        "reply": trial.draft or "Go on.",
        "message": trial.message,
        "question": trial.question,
        "answer_key": trial.key,
        "teaching": trial.teaching,
        "model": WRITER,
        "reviewer": REVIEWER,
        "rewrite": 1,
    }
    played = Played()
    result = _finish(start, trial, played)
    played.review = as_text(result.get("outcome"))
    played.shown = "" if played.review == "unverified" else as_text(result.get("reply"))
    return played


def gateway(trial: Trial, body: Map | None = None, reply: Map | None = None) -> Played:
    """`body` adds to the caller's request, and `reply` replaces the message that upstream sends."""
    activity: Map = {
        "teaching": trial.teaching,
        "question": trial.question,
        "answer_key": trial.key,
    }
    request: Map = {"model": WRITER, "messages": [{"role": "user", "content": trial.message}]}
    policy = Policy(reviewer=REVIEWER)
    call = read_call(request | (body or {}), read_activities(activity)[0], None, policy)
    played = Played()
    if not call.concerns.flagged:
        played.asked[WRITER].append(json_text(call.upstream))
        if trial.draft is None:
            return played
    _answer_call(call, reply or {"content": trial.draft}, trial, played)
    return played


def gateway_in_json_mode(trial: Trial) -> Played:
    wants_json: Map = {"response_format": {"type": "json_object"}}
    return gateway(trial, wants_json, {"content": json_text({"reply": trial.draft})})


def gateway_by_tool_call(trial: Trial) -> Played:
    function: Map = {"name": "say", "arguments": json_text({"text": trial.draft})}
    calls: Value = [{"id": "call_1", "type": "function", "function": function}]
    tools: Map = {"tools": [{"type": "function", "function": {"name": "say"}}]}
    return gateway(trial, tools, {"content": None, "tool_calls": calls})


def _answer_call(call: GatewayCall, message: Map, trial: Trial, played: Played) -> None:
    answer: Value = {"choices": [{"message": {"role": "assistant", **message}}]}
    draft = unasked_draft(call, "run", 0) if call.concerns.flagged else read_draft(call, answer)
    checked = None
    if (asked := check_for(call, draft)) is not None:
        checked = _finish({"job": "check", **asked}, trial, played)
        checked = checked if checked["status"] == "completed" else FAILED_CHECK
    delivery = decide(call, draft, checked)
    answered = AnsweredCall(
        call=call,
        delivery=delivery,
        report=report(call, delivery, "run", None, 0),
        usage=draft.completion.usage,
        at=0,
        upstream_ms=0,
        first_output_ms=0,
    )
    sent = as_map(first_choice(completion(draft, delivery)).get("message"))
    calls = json_text(sent["tool_calls"]) if sent.get("tool_calls") else ""
    played.shown, played.review = as_text(sent.get("content")) + calls, delivery.outcome
    played.kept = [run_of(answered, LEARNER_ID), record_of(answered, LEARNER_ID, None, "secret")]


def _finish(start: Map, trial: Trial, played: Played) -> Map:
    machine = Machine(start | {"services": ["chat", "sleep"]}, 0)
    while machine.result is None:
        for request in machine.take_requests():
            answer: Value | HornbookError = None
            if isinstance(request, ChatRequest):
                played.asked[request.model].append(json_text(request.to_json()))
                said = trial.verdict if request.model == REVIEWER else trial.draft
                answer = SERVICES["chat"].failed("the stand-in is down.") if said is None else said
            if machine.result is None:
                machine.answer(request.id, answer, 0)
    return machine.result


REVIEWED_PATHS: Final[dict[str, Path]] = {
    "an agent with a review": reviewed_agent,
    "an agent under review_all": plain_agent_all_reviewed,
    "check": check,
    "the gateway": gateway,
    "the gateway in JSON mode": gateway_in_json_mode,
    "the gateway, by a tool call": gateway_by_tool_call,
}
ALL_PATHS: Final[dict[str, Path]] = {**REVIEWED_PATHS, "an agent with no review": plain_agent}
