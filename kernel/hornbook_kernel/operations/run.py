"""The `run` operation: the run machine, with a case's script in the host's place."""

from collections import deque
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.chat.tokens import content_text
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.requests import ChatRequest, Request, SleepRequest
from hornbook_kernel.run.journal import read_answer_or_error
from hornbook_kernel.run.machine import Machine
from hornbook_kernel.run.replay import outline
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.values import Fields, Map, Value, as_list, as_map

_SCRIPT_FIELDS: Final = ("graph", "model_replies", "answers", "now")


@dataclass(frozen=True, slots=True)
class _Scripted:
    answer: Value | HornbookError
    after_ms: int = 0
    deltas: tuple[str, ...] = ()
    at: int = 0


def perform(fields: Fields) -> Map:
    """One turn, or with `turns` several, each handed the conversation that the last gave back."""
    if "turns" not in fields:
        return _play(fields)
    case = {key: value for key, value in fields.entries.items() if key != "turns"}
    results: list[Value] = []
    for turn in fields.each("turns"):
        results.append(result := _play(Fields(case | turn.entries)))
        if result["status"] == "completed":
            case |= {"conversation": result.get("conversation"), "history": None, "state": None}
    return {"turns": results}


def _play(case: Fields) -> Map:
    scripts = _scripts(case)
    start = {key: value for key, value in case.entries.items() if key not in _SCRIPT_FIELDS}
    if case.value("graph") is not None:
        start["document"] = {
            "format": "viable.agent",
            "name": "agent",
            "graph": case.value("graph"),
        }
    now = case.time("now", 0)
    machine = Machine({"services": [*scripts, "sleep"], **start}, now)
    asked: list[Value] = []
    waiting: deque[tuple[Request, int]] = deque()
    while machine.result is None:
        waiting.extend((request, now) for request in machine.take_requests())
        request, asked_at = waiting.popleft()
        asked.append(_shown(request))
        service = SERVICES[request.kind]
        script = scripts.get(request.kind)
        if isinstance(request, SleepRequest):
            line = _Scripted(None, request.ms)
        else:
            line = script.popleft() if script else _Scripted(service.failed("its script ran out."))
        if line.after_ms > request.timeout_ms:
            line = _Scripted(service.timed_out(request.timeout_ms), request.timeout_ms)
        for delta in line.deltas:
            machine.delta(request.id, delta)
        now = max(now, asked_at + line.after_ms, line.at)
        machine.answer(request.id, line.answer, now)
    events: list[Value] = [event.to_json() for event in machine.take_events()]
    return _summary(machine.result) | {"requests": asked, "events": events}


def _scripts(case: Fields) -> dict[str, deque[_Scripted]]:
    answers = case.inner("answers")
    answers.only(SERVICES)
    lines = {"chat": case.items("model_replies")} | {
        kind: answers.items(kind) for kind in answers.entries
    }
    return {kind: deque(map(_scripted, script)) for kind, script in lines.items()}


def _scripted(line: Value) -> _Scripted:
    """An object with `answer` or `error` says how it comes; anything else is the answer itself."""
    if not (isinstance(line, dict) and ("answer" in line or "error" in line)):
        return _Scripted(line)
    fields = Fields(line, "scripted answer")
    deltas = tuple(fields.texts("deltas"))
    return _Scripted(
        read_answer_or_error(fields), fields.whole("after_ms", 0), deltas, fields.time("at", 0)
    )


def _shown(request: Request) -> Map:
    """A request, with its messages also as one `text` that a case can search."""
    if not isinstance(request, ChatRequest):
        return request.to_json()
    texts = [content_text(message.get("content")) for message in request.messages]
    messages = [
        message | {"text": text} for message, text in zip(request.messages, texts, strict=True)
    ]
    return request.to_json() | {"messages": messages, "text": "\n\n".join(texts)}


def _summary(result: Map) -> Map:
    """The result, with the short names that cases mostly use."""
    codes = [as_map(warning)["code"] for warning in as_list(result["warnings"])]
    return result | outline(result) | {"warnings": codes}
