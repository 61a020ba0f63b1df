"""The decision: what the caller is given, and the report that says so (GATE-11 to GATE-13)."""

from dataclasses import dataclass, field, replace
from typing import Final

from hornbook_kernel.chat.completion import Usage
from hornbook_kernel.gateway.calls import GatewayCall
from hornbook_kernel.gateway.drafts import Draft, reviews_calls
from hornbook_kernel.values import Map, as_list, as_map, as_text
from hornbook_kernel.wording import Wording

FAILED_CHECK: Final[Map] = {"outcome": "unverified", "stop_reason": "CHECK_ERROR"}
"""Stands for the result of a check that could not be made."""

_ENVELOPE: Final = ("id", "created", "model", "system_fingerprint", "service_tier", "usage")


@dataclass(frozen=True, slots=True)
class Delivery:
    outcome: str
    delivered: str
    why: str | None
    text: str = ""
    calls: Map = field(default_factory=dict)
    refusal: str = ""
    check: Map | None = None
    """The check's result (VET-34), if one ran."""


def unchecked(why: str | None, text: str = "") -> Delivery:
    return Delivery("not_checked", "reply", why, text)


def decide(call: GatewayCall, draft: Draft, check: Map | None) -> Delivery:
    """GATE-11. `check` is None when there was nothing to review."""
    if check is None:
        why = "tool_calls" if draft.calls else "no_text"
        return replace(unchecked(why), calls=draft.calls, refusal=draft.refusal)
    outcome = as_text(check.get("outcome"))
    stop_reason = None if outcome == "passed" else as_text(check.get("stop_reason"))
    last = Delivery(
        outcome, "reply", stop_reason, draft.completion.content, draft.calls, check=check
    )
    if check.get("revised") is True:
        last = replace(last, delivered="rewrite", text=as_text(check.get("reply")))
    if outcome == "attention" and reviews_calls(call, draft):
        # What was reviewed had the calls in it, and they did not pass.
        return replace(last, text=Wording()("vetting.caring_line"), calls={})
    if outcome in ("passed", "attention") or call.policy.on_unverified == "pass":
        return last
    if draft.calls and not reviews_calls(call, draft):
        return replace(last, delivered="tool_calls_only", text="")
    fallback = call.activity.fallback or Wording()("gateway.fallback")
    text, refusal = ("", fallback) if call.wants_json else (fallback, "")
    return replace(last, delivered="fallback", text=text, calls={}, refusal=refusal)


def completion(draft: Draft, delivery: Delivery) -> Map:
    """Built afresh, so that no field that an endpoint adds can carry unreviewed text (GATE-12)."""
    message: Map = {"role": "assistant", "content": delivery.text or None, **delivery.calls}
    if delivery.refusal:
        message["refusal"] = delivery.refusal
    finish_reason = draft.completion.finish_reason
    if not delivery.calls and (delivery.delivered != "reply" or finish_reason == "tool_calls"):
        finish_reason = "stop"
    choice: Map = {"index": 0, "message": message, "finish_reason": finish_reason, "logprobs": None}
    envelope = {name: draft.answer[name] for name in _ENVELOPE if name in draft.answer}
    return envelope | {"object": "chat.completion", "choices": [choice]}


def report(
    call: GatewayCall, delivery: Delivery, run: str, activity: str | None, added_ms: int
) -> Map:
    """The `viable` object (GATE-13)."""
    check, reviewer = delivery.check or {}, call.policy.reviewer
    rounds = map(as_map, as_list(check.get("rounds")))
    told: Map = {
        "run": run,
        "outcome": delivery.outcome,
        "checked": delivery.outcome == "passed",
        "delivered": delivery.delivered,
        "why": delivery.why,
        "rounds": sum(r.get("reply") is not None and r.get("verdict") != "safety" for r in rounds),
        "added_ms": added_ms,
        "added_tokens": check.get("usage") or Usage().to_json(),
        "reviewer": reviewer,
        "activity": activity,
        "taught": call.taught,
        "moment": None,
    }
    return told | {"warning": "same_model"} if reviewer == call.model else told
