"""The run and the learner's record that an answered call leaves (GATE-15 to GATE-17)."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Final

from hornbook_kernel.chat.completion import Usage
from hornbook_kernel.evidence.measures.words import count_words
from hornbook_kernel.evidence.reasons import gave_answer_away
from hornbook_kernel.evidence.reviews import read_rounds
from hornbook_kernel.gateway.activities import is_pseudonym
from hornbook_kernel.gateway.calls import GatewayCall
from hornbook_kernel.gateway.delivery import Delivery
from hornbook_kernel.teaching.turn_records import turn_fields
from hornbook_kernel.trace_records import ACT_FIELDS, make_step_record, select_fields
from hornbook_kernel.values import Map, Value, as_list, as_map, iso_time, to_number

_WRITTEN: Final = ("reply", "verification", "feedback")


@dataclass(frozen=True, slots=True, kw_only=True)
class AnsweredCall:
    """A call that has been answered, with the times and usage that the host measured."""

    call: GatewayCall
    delivery: Delivery
    report: Map
    usage: Usage
    at: int
    upstream_ms: int
    first_output_ms: int


def is_recorded(call: GatewayCall, task: str | None) -> bool:
    """Whether a call leaves a run and a record (GATE-35).

    `task` is the caller's name for a chore of its own, such as making a title.
    """
    is_housekeeping = bool(task) or call.model == call.policy.housekeeping_model
    return not is_housekeeping or bool(call.concerns.to_json())


def run_of(answered: AnsweredCall, learner: str | None) -> Map:
    call, delivery, at = answered.call, answered.delivery, iso_time(answered.at)
    label = f"{at[:10]} {at[11:19]} UTC"
    concern = call.concerns.to_json()
    if learner and concern:
        # Even with no text kept, the teacher must be able to tell whom to see.
        label += f", {learner}"
    steps: list[Value] = [
        _step(1, "reply", "llm", answered.upstream_ms, call.model, answered.usage.to_json())
    ]
    if delivery.outcome == "attention":
        # A teacher's page looks for a flagged turn among the reviews.
        flagged: Map = {"outcome": "attention", "stop_reason": delivery.why, "reply": delivery.text}
        steps.append(_review(answered, (delivery.check or {}) | flagged))
    elif delivery.check is not None:
        steps.append(_review(answered, delivery.check))
    return {
        "id": answered.report["run"],
        "label": label,
        "at": at,
        "agent": call.model,
        "activity": call.activity.title or answered.report["activity"],
        "teaching": call.activity.teaching,
        "viable": answered.report,
        "steps": steps,
        "concern": concern,
        **({"brief": call.brief.to_record()} if call.is_lesson else {}),
        "output": {"text": delivery.text} if call.policy.keep_text else {},
    }


def record_of(answered: AnsweredCall, learner: str, conversation: str | None, secret: str) -> Map:
    """Build the learner's record of one call (GATE-17).

    `conversation` is the caller's name for the conversation. `secret` keeps the id that is made
    from it from being guessed.
    """
    call, delivery = answered.call, answered.delivery
    known_by = "\n".join((secret, learner, conversation or next(iter(call.said), "")))
    turn: Map = {
        "started_at": iso_time(answered.at),
        "conversation_id": sha256(known_by.encode("utf-8", "replace")).hexdigest()[:16],
        "turn_index": len(call.said),
        "first_output_ms": answered.first_output_ms,
        "words": count_words(call.message),
    }
    if delivery.outcome != "not_checked":
        turn["vetting"] = delivery.outcome
    if call.is_lesson:
        turn |= turn_fields(call.brief.to_record(), delivery.check or {})
    if call.policy.keep_text:
        turn |= {"message": call.message, "reply": delivery.text}
    record: Map = {"user": learner}
    if activity := answered.report["activity"]:
        record["activity"] = activity
    sections = as_map(as_map(call.activity.teaching).get("sections"))
    if is_pseudonym(call.section) or call.section in sections:
        record["learner_group"] = call.section
    return record | {"events": [], "turns": [turn]}


def _review(answered: AnsweredCall, check: Map) -> Map:
    call, report = answered.call, answered.report
    rounds = [as_map(each) for each in as_list(check.get("rounds"))]
    keep_text = call.policy.keep_text
    output: Map = {
        "outcome": check.get("outcome"),
        "passed": report["checked"],
        "stop_reason": check.get("stop_reason"),
        "attempts": sum(each.get("reply") is not None for each in rounds),
        "attempt_details": [each if keep_text else _without_text(each) for each in rounds],
    }
    output |= {name: check[name] for name in ACT_FIELDS if name in check}
    if keep_text:
        output["content"] = check.get("reply")
    added_ms = int(to_number(report["added_ms"]))
    step = _step(2, "vetting", "vetting", added_ms, report["reviewer"], report["added_tokens"])
    return step | {"input": {"message": call.message} if keep_text else {}, "output": output}


def _without_text(round_: Map) -> Map:
    """Remove what was written from a round, but note whether it gave the answer away (SUG-7)."""
    kept = {name: value for name, value in round_.items() if name not in _WRITTEN}
    return kept | {"gave_away": True} if gave_answer_away(read_rounds([round_])[0]) else kept


def _step(number: int, name: str, kind: str, ms: int, model: Value, tokens: Value) -> Map:
    """Make the short record of GATE-15, whose `tokens` may be a whole usage."""
    record = make_step_record(number, name, kind, duration_ms=ms)
    short = select_fields(record, "stepNumber", "nodeId", "nodeType", "status", "durationMs")
    return short | {"model": model, "tokens": tokens}
