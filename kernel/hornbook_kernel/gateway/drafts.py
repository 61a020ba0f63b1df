"""What upstream answered, and the check that it needs (GATE-8 to GATE-10)."""

from dataclasses import dataclass

from hornbook_kernel.chat.answer import read_answer
from hornbook_kernel.chat.completion import Completion, DistressError
from hornbook_kernel.chat.failures import first_choice, is_blocked, raise_failure
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway.calls import GatewayCall
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, json_text, trim
from hornbook_kernel.vetting.verdicts import SAFETY_PREFIX
from hornbook_kernel.wording import Wording


@dataclass(frozen=True, slots=True)
class Draft:
    """A held answer."""

    answer: Map
    completion: Completion
    calls: Map
    """The message's `tool_calls` and `function_call`, as they came."""

    @property
    def refusal(self) -> str:
        return as_text(as_map(first_choice(self.answer).get("message")).get("refusal"))


def read_relayed(answer: Value) -> Completion:
    """What a filter blocked is the caller's to read, when nothing is held."""
    return Completion("") if is_blocked(answer) else _read(answer)


def read_draft(call: GatewayCall, answer: Value) -> Draft:
    if shows_distress(answer):
        # The filter kept the message from the model, so the turn is flagged in its place.
        caring = Completion(SAFETY_PREFIX + Wording()("vetting.caring_line"))
        return Draft(as_map(answer), caring, {})
    completion = _read(answer)
    message = as_map(first_choice(answer).get("message"))
    calls: Map = {
        "tool_calls": [each for each in as_list(message.get("tool_calls")) if as_map(each)],
        "function_call": as_map(message.get("function_call")),
    }
    is_refused = call.policy.tool_calls == "refuse"
    kept: Map = {name: value for name, value in calls.items() if value and not is_refused}
    return Draft(as_map(answer), completion, kept)


def shows_distress(body: Value) -> bool:
    try:
        raise_failure(body)
    except HornbookError as error:
        return isinstance(error, DistressError)
    return False


def without_drafts(refusal: Value) -> Value:
    """An error body without the places where endpoints put what the model had written."""
    if isinstance(refusal, list):
        return [without_drafts(item) for item in refusal]
    if not isinstance(refusal, dict):
        return refusal
    hidden = ("choices", "failed_generation")
    return {key: without_drafts(item) for key, item in refusal.items() if key not in hidden}


def reviews_calls(call: GatewayCall, draft: Draft) -> bool:
    return bool(draft.calls) and call.policy.tool_calls == "review"


def check_for(call: GatewayCall, draft: Draft) -> Map | None:
    """The input of the check (VET-32). None if there is nothing to review."""
    with_calls = reviews_calls(call, draft)
    parts = (draft.completion.content, json_text(draft.calls) if with_calls else "")
    if not (reply := "\n\n".join(filter(trim, parts))):
        return None
    return call.activity.check | {
        "reply": reply,
        "message": call.message,
        "history": [{"role": role, "content": text} for role, text in call.turns[:-1]],
        "instructions": call.instructions,
        "teaching": call.activity.teaching,
        "section": call.section,
        # A rewrite is prose, which can stand in for neither JSON nor a tool call.
        "rewrite": 0 if with_calls or call.wants_json else call.policy.rewrites,
        "model": call.model,
        "reviewer": call.policy.reviewer,
    }


def _read(answer: Value) -> Completion:
    raise_failure(answer)
    if not isinstance(first_choice(answer).get("message"), dict):
        raise HornbookError("upstream_invalid", "Upstream's answer is not a chat completion.", 502)
    return read_answer(answer)
