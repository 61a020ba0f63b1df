"""The decision: what the caller is given, and the report that says so (GATE-11 to GATE-13)."""

from dataclasses import dataclass, field, replace
from typing import Final

from hornbook_kernel.chat.completion import Usage
from hornbook_kernel.gateway.calls import GatewayCall
from hornbook_kernel.gateway.drafts import Draft, reviewed_text, reviews_calls
from hornbook_kernel.safety import caring_line, fallback_line, with_caring_line
from hornbook_kernel.teaching.resolving import resolve
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text
from hornbook_kernel.vetting import read_settings
from hornbook_kernel.vetting.code_checks import failed_check, may_show_caring_reply
from hornbook_kernel.vetting.dialogue import Dialogue
from hornbook_kernel.vetting.turn import Turn

FAILED_CHECK: Final[Map] = {"outcome": "unverified", "stop_reason": "CHECK_ERROR"}
"""Stands for the result of a check that could not be made."""

_ENVELOPE: Final = ("id", "created", "model", "system_fingerprint", "service_tier", "usage")


@dataclass(frozen=True, slots=True)
class Delivery:
    """What the caller is given, with the outcome of its review and the reason for it."""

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


def caring(call: GatewayCall, written: str = "") -> Delivery:
    """Make a flagged call's reply: what the model wrote after its marker, or the caring line."""
    watch = call.concerns
    turn = _turn(call)
    if may_show_caring_reply(turn, written, disclosed=watch.disclosed, code_checks=True):
        delivered, text = "rewrite", with_caring_line(written, call.wording, watch.language)
    else:
        delivered, text = "fallback", caring_line(call.wording, watch.language)
    # An app that asked for JSON looks for anything else in `refusal`.
    refusal = text if call.wants_json else ""
    return Delivery("attention", delivered, "SAFETY_TRIGGERED", text, refusal=refusal)


def decide(call: GatewayCall, draft: Draft, check: Map | None) -> Delivery:
    """Decide what the caller gets (GATE-11). `check` is None if no review was asked for."""
    call.concerns.add(as_map(check).get("concern"))
    outcome, text = as_text(as_map(check).get("outcome")), draft.completion.content
    if outcome == "attention":
        call.concerns.note("marker", "none" if call.concerns.flagged else "clear")
        # What was reviewed may have had the calls in it.
        written = "" if reviews_calls(call, draft) else as_text(as_map(check).get("reply"))
        return replace(caring(call, written), check=check)
    if call.concerns.flagged:
        return replace(caring(call, text if draft.is_marked else ""), check=check)
    if check is None:
        return _unreviewed(call, draft)
    why = None if outcome == "passed" else as_text(check.get("stop_reason"))
    if outcome != "passed" and call.policy.on_unverified != "pass":
        return replace(_fallback(call, why), check=check)
    if check.get("revised") is True:
        # The calls belonged to the text that was rejected.
        return Delivery(outcome, "rewrite", why, as_text(check.get("reply")), check=check)
    return Delivery(outcome, "reply", why, text, draft.calls, draft.refusal, check)


def _unreviewed(call: GatewayCall, draft: Draft) -> Delivery:
    """Decide on a draft that no model reviews. Code still looks for the key in it (SAFE-16)."""
    if not (reply := reviewed_text(call, draft)):
        return replace(unchecked("tool_calls" if draft.calls else "no_text"), calls=draft.calls)
    if failed_check(_turn(call), reply) and call.policy.on_unverified != "pass":
        return _fallback(call, "MAX_ATTEMPTS_REACHED")
    delivery = unchecked("checks_off", draft.completion.content)
    return replace(delivery, calls=draft.calls, refusal=draft.refusal)


def _fallback(call: GatewayCall, why: str | None) -> Delivery:
    line = fallback_line(call.wording, call.concerns.language)
    text, refusal = ("", line) if call.wants_json else (line, "")
    return Delivery("unverified", "fallback", why, text, refusal=refusal)


def _turn(call: GatewayCall) -> Turn:
    """The call as the code checks read it."""
    history: list[Value] = [{"role": role, "content": text} for role, text in call.turns[:-1]]
    teaching = resolve(call.activity.teaching, call.section, call.wording)
    dialogue = Dialogue.of(
        history, call.message, teaching, as_text(call.activity.check.get("locale"))
    )
    return Turn(read_settings(call.activity.check), dialogue, call.wording, 0)


def completion(draft: Draft, delivery: Delivery) -> Map:
    """Build the response to a held call (GATE-12).

    Only known fields are copied, so that no field that an endpoint adds can carry unreviewed text.
    """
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
    """Build the report, which a caller finds in the response as `viable` (GATE-13)."""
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
        "moment": call.brief.moment if call.is_lesson else None,
    }
    if concern := call.concerns.to_json():
        told["concern"] = concern
    return told | {"warning": "same_model"} if reviewer == call.model else told
