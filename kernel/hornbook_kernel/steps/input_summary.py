"""Folding a long history's oldest messages into a summary (SUM-1 to SUM-7).

Only what models are sent changes. The conversation keeps every message as it was written.
"""

from dataclasses import replace
from typing import Final

from hornbook_kernel.chat.completion import DistressError
from hornbook_kernel.chat.tokens import content_text, estimate_tokens
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.step_protocol.content import each_content, text_part, without_recordings
from hornbook_kernel.step_protocol.conversation import Summary
from hornbook_kernel.step_protocol.history import usable_window
from hornbook_kernel.step_protocol.prompts import message
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map, Value, as_map, as_text, cut, to_text, trim
from hornbook_kernel.wording import Wording

_SUMMARY_MODEL: Final = "viable-3"
_LEAST_BUDGET: Final = 4_000
_MOST_BUDGET: Final = 100_000
_MOST_MESSAGES: Final = 300
_LEAST_KEPT: Final = 4
_MOST_KEPT: Final = 150
_LONGEST_TRANSCRIPT: Final = 400_000
_LONGEST_SUMMARY: Final = 6_000
_NO_SUMMARY: Final = Summary("", 0)


def summarize(scope: Scope) -> Task[Map]:
    """Set the history that later steps see, and give the step's `history_summary`."""
    state = scope.state
    history = each_content(
        state.conversation.history, lambda parts: without_recordings(parts, scope.wording)
    )
    summary = state.conversation.summary
    if summary is None or summary.through > len(history):
        summary = _NO_SUMMARY
    budget = min(max(usable_window(scope) // 2, _LEAST_BUDGET), _MOST_BUDGET)
    report: Map = {"budget_tokens": budget, "updated": False}
    if folded := _to_fold(history[summary.through :], budget):
        text, details = yield from _write(scope, _prompt(summary, folded, scope.wording))
        report |= details
        if text:
            summary = Summary(text, summary.through + len(folded))
            state.conversation = replace(state.conversation, summary=summary)
    state.history = kept = history[summary.through :]
    if summary.text:
        state.history = _prepend_note(scope.wording("summary.note", summary=summary.text), kept)
        report["summary"] = summary.text
    return {
        "summarized_messages": summary.through,
        "kept_messages": len(kept),
        "history_tokens": estimate_tokens(state.history),
        **report,
    }


def _to_fold(messages: list[Value], budget: int) -> list[Value]:
    """The oldest messages, if there are too many. Those that stay begin with the learner's."""
    if len(messages) <= _MOST_MESSAGES and estimate_tokens(messages) <= budget:
        return []
    boundary, tokens = len(messages), 0
    for kept, entry in enumerate(reversed(messages[-_MOST_KEPT:])):
        tokens += estimate_tokens([entry])
        if kept >= _LEAST_KEPT and tokens > budget * 2 // 5:
            break
        boundary -= 1
    while boundary < len(messages) and as_map(messages[boundary])["role"] != "user":
        boundary += 1
    return messages[:boundary]


def _prompt(summary: Summary, folded: list[Value], wording: Wording) -> list[Value]:
    transcript = "\n\n".join(
        wording(
            "summary.assistant" if entry["role"] == "assistant" else "summary.user",
            text=content_text(entry.get("content")),
        )
        for entry in map(as_map, folded)
    )
    its_end = cut(transcript[::-1], _LONGEST_TRANSCRIPT)[::-1]
    asked = [wording("summary.so_far", summary=summary.text)] if summary.text else []
    asked.append(wording("summary.messages", messages=its_end))
    return [message("system", wording("summary.system")), message("user", "\n\n".join(asked))]


def _write(scope: Scope, messages: list[Value]) -> Task[tuple[str, Map]]:
    """The first summary that a model writes, or empty text; and what to report of it."""
    readers = [step.setting("model") for step in scope.run.graph.steps.values() if _reads(step)]
    models = [scope.run.models.model(_SUMMARY_MODEL), *readers[:1]]
    for model in dict.fromkeys(map(to_text, models)):
        try:
            completion = yield from scope.chat(ChatRequest(model=model, messages=messages))
        except HornbookError as error:
            if isinstance(error, DistressError) or error.code == "agent_budget_exceeded":
                raise
            failure = error.message
            continue
        if text := cut(trim(completion.content), _LONGEST_SUMMARY):
            return text, {"updated": True, "model": completion.model or model}
        failure = f"The model {model} wrote no summary."
    scope.warn("summary_failed", "No model wrote a summary, so the history was not shortened.")
    return "", {"error": cut(failure, 300)}


def _reads(step: Step) -> bool:
    """Whether the step sends the history to a model."""
    if step.type in ("router", "guardrail"):
        return step.setting("includeHistory") is True and step.setting("model") is not None
    return step.type in ("llm", "agent", "vetting") and step.setting("includeHistory") is not False


def _prepend_note(note: str, messages: list[Value]) -> list[Value]:
    """Put the note at the start of the first message.

    Some models refuse two user turns in a row.
    """
    if not messages:
        return [message("user", note)]
    first = as_map(messages[0])
    content = first.get("content")
    led = (
        [text_part(note), *content]
        if isinstance(content, list)
        else f"{note}\n\n{as_text(content)}"
    )
    return [first | {"content": led}, *messages[1:]]
