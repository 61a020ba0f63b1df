"""What the steps that call a chat model put in a request, and what they record of it."""

from typing import Final

from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.step_protocol.content import each_content, without_media
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.step_protocol.trace_form import excerpt
from hornbook_kernel.teaching import teaching_note
from hornbook_kernel.values import Map, Value, as_map, as_text, cut, to_text

PARAMETERS: Final = {
    "temperature": "temperature",
    "top_p": "topP",
    "max_tokens": "maxTokens",
    "max_completion_tokens": "maxCompletionTokens",
    "reasoning_effort": "reasoningEffort",
}


def message(role: str, content: Value) -> Map:
    return {"role": role, "content": content}


def chat_request(step: Step, messages: list[Value]) -> ChatRequest:
    """A request to the step's model, with the parameters that its author set and no others."""
    written = as_map(step.setting("params", step.config))
    params: Map = {}
    for name, camel_case in PARAMETERS.items():
        value = written.get(name) if written.get(name) is not None else written.get(camel_case)
        if value is not None:
            params[name] = value
    # Which name an endpoint takes is for the chat service to find out.
    if "max_completion_tokens" in params:
        params["max_tokens"] = params.pop("max_completion_tokens")
    return ChatRequest(model=to_text(step.setting("model")), messages=messages, params=params)


def history_for(step: Step, scope: Scope) -> list[Value]:
    """The conversation so far, for a step that reads it unless told not to."""
    if step.setting("includeHistory") is False:
        return []
    if step.setting("includeHistoryMedia") is False:
        return each_content(scope.state.history, lambda parts: without_media(parts, scope.wording))
    return scope.state.history


def context_text(scope: Scope, key: str) -> str:
    """A text that the host or the teaching settings put in the context."""
    return as_text(as_map(scope.state.turn.context).get(key))


def page_note(scope: Scope) -> str:
    """What the learner has open, labelled as data."""
    page = context_text(scope, "workspace_view")
    return page and scope.wording("steps.page", page=page)


def tutor_messages(step: Step, scope: Scope, role: str, rules: str, content: Value) -> list[Value]:
    """The messages of an LLM or Agent step.

    The teacher's instructions come after the author's `role`, and before the `rules` of the
    answer's format. They and the open page go only to the steps that speak to the learner.
    """
    reply_steps = scope.run.graph.reply_steps
    speaks = (
        step.id in reply_steps
        or not reply_steps
        or context_text(scope, "workspace_reach") == "every"
    )
    teaching = teaching_note(context_text(scope, "teaching_view"), scope.wording) if speaks else ""
    page = page_note(scope) if speaks else ""
    page_in_system = context_text(scope, "workspace_place") == "system"
    parts = (role, teaching, page if page_in_system else "", rules)
    system = "\n\n".join(part for part in parts if part)
    asked = (_context_note(step, scope), "" if page_in_system else page, content)
    return [
        *([message("system", system)] if system else []),
        *history_for(step, scope),
        *(message("user", content) for content in asked if content != ""),
    ]


def model_record(request: ChatRequest, history: list[Value], with_context: bool = False) -> Map:
    """The record's `input` for a step that calls a chat model."""
    sent = [as_map(entry) for entry in request.messages]
    system = sent[0].get("content") if sent and sent[0].get("role") == "system" else None
    asked = next((m.get("content") for m in reversed(sent) if m.get("role") == "user"), None)
    return {
        "system": None if system is None else cut(to_text(system), 6000),
        "message": cut(asked, 8000) if isinstance(asked, str) else excerpt(asked, 8000),
        "history_messages": len(history),
        "context_included": with_context,
        "params": request.params,
    }


def includes_context(step: Step, scope: Scope) -> bool:
    return step.setting("includeContext") is True and scope.state.turn.context is not None


def _context_note(step: Step, scope: Scope) -> str:
    if not includes_context(step, scope):
        return ""
    return scope.wording("steps.context", context=to_text(scope.state.turn.context))
