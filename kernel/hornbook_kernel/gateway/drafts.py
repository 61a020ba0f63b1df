"""What upstream answered, and the check that it needs (GATE-8 to GATE-10)."""

import re
from dataclasses import dataclass, replace
from typing import Final

from hornbook_kernel.chat.answer import read_answer
from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.chat.failures import first_choice, is_blocked, raise_failure, shows_distress
from hornbook_kernel.chat.json_reply import read_json
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway.calls import GatewayCall
from hornbook_kernel.safety.marker import MarkedText, read_marker, reply_in, without_markers
from hornbook_kernel.step_protocol.reviews import texts_in
from hornbook_kernel.values import (
    Map,
    Value,
    as_list,
    as_map,
    as_text,
    from_units,
    parse_json,
    to_text,
    trim,
)

_ESCAPE: Final = re.compile(r'\\(?:u[0-9A-Fa-f]{4}|["\\/bfnrt])')


@dataclass(frozen=True, slots=True)
class Draft:
    """Upstream's answer to a held call, before any of it is delivered."""

    answer: Map
    completion: Completion
    calls: Map
    """The message's `tool_calls` and `function_call`, as they came."""
    refusal: str = ""
    """The message's `refusal`, if it has no text."""
    is_marked: bool = False
    """Whether its text opened with the marker."""


def read_relayed(answer: Value) -> Completion:
    """Read the answer to a relayed call. One that a filter blocked goes on, and is no error."""
    return Completion("") if is_blocked(answer) else _read(answer)


def read_draft(call: GatewayCall, answer: Value) -> Draft:
    """Read the answer to a held call.

    A safety marker in it is noted, and is removed from everything that may be delivered.
    """
    if shows_distress(answer):
        call.concerns.note_refusal()
        return Draft(as_map(answer), Completion(""), {})
    completion = _read(answer)
    message = as_map(first_choice(answer).get("message"))
    calls: Map = {
        "tool_calls": [each for each in as_list(message.get("tool_calls")) if as_map(each)],
        "function_call": as_map(message.get("function_call")),
    }
    is_refused = call.policy.tool_calls == "refuse"
    kept: Map = {name: value for name, value in calls.items() if value and not is_refused}
    marked = read_marks(call, completion)
    refusal = call.concerns.read_reply(as_text(message.get("refusal"))).text
    return Draft(
        as_map(answer),
        replace(completion, content=marked.text),
        as_map(without_markers(kept)),
        "" if trim(marked.text) else trim(refusal),
        marked.at_start,
    )


def unasked_draft(call: GatewayCall, run: str, now: int) -> Draft:
    """Make an empty draft for a call that was flagged before upstream was asked."""
    usage: Map = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
    answer: Map = {"id": f"chatcmpl-{run}", "created": now // 1000, "model": call.model}
    return Draft(answer | {"usage": usage}, Completion(""), {})


def read_marks(call: GatewayCall, completion: Completion) -> MarkedText:
    """Note each safety marker in an answer, and give the answer's text without them.

    A model that must write JSON puts the marker at the start of one of the texts inside it.
    """
    written = [each.arguments for each in completion.tool_calls]
    for text in [*written, completion.content] if call.wants_json else written:
        if read_marker(text).found:
            for field in texts_in(read_json(text, lists_too=True)):
                call.concerns.read_reply(field)
    return call.concerns.read_reply(reply_in(completion))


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


def reviewed_text(call: GatewayCall, draft: Draft) -> str:
    """Give all that a learner could be shown of a draft, as they would read it (GATE-10)."""
    text = draft.completion.content
    parts = [_unescaped(text) if call.wants_json else text, draft.refusal]
    if reviews_calls(call, draft):
        calls = [*as_list(draft.calls.get("tool_calls")), draft.calls.get("function_call")]
        parts += (_call_text(as_map(each)) for each in calls if each)
    return "\n\n".join(filter(trim, parts))


def _call_text(tool_call: Map) -> str:
    """Write a tool call as `name(arguments)`, for review.

    Its id is left out, because no learner reads it and its digits could be taken for the key.
    """
    used = as_map(tool_call.get("function") or tool_call.get("custom")) or tool_call
    given = used.get("arguments", used.get("input"))
    if given is None:
        given = {name: value for name, value in used.items() if name not in ("id", "name")}
    return f"{as_text(used.get('name'))}({_unescaped(to_text(given))})"


def _unescaped(written: str) -> str:
    """JSON text with its escapes undone, since `\\n56` would hide a 56."""
    return from_units(_ESCAPE.sub(lambda escape: as_text(parse_json(f'"{escape[0]}"')), written))


def check_for(call: GatewayCall, draft: Draft) -> Map | None:
    """Build the input of the check (VET-32). None if the call is flagged or gets no review."""
    with_calls, reply = reviews_calls(call, draft), reviewed_text(call, draft)
    if call.concerns.flagged or not reply or call.policy.reviewer is None:
        return None
    wording = call.policy.wording | call.activity.wording
    return call.activity.check | {
        "reply": reply,
        "message": call.message,
        "history": [{"role": role, "content": text} for role, text in call.turns[:-1]],
        "instructions": call.instructions,
        "teaching": call.teaching,
        "section": call.section,
        # A rewrite is prose, which cannot stand in for JSON, a tool call or a refusal.
        "rewrite": 0 if with_calls or call.wants_json or draft.refusal else call.policy.rewrites,
        "model": call.model,
        "reviewer": call.policy.reviewer,
        **({} if call.picker_answer is None else {"picker_answer": call.picker_answer}),
        **({"wording": wording} if wording else {}),
    }


def _read(answer: Value) -> Completion:
    raise_failure(answer)
    if not isinstance(first_choice(answer).get("message"), dict):
        raise HornbookError("upstream_invalid", "Upstream's answer is not a chat completion.", 502)
    return read_answer(answer)
