"""A turn's events as the data of `run.trace`. They hold drafts and reasons: never for a learner."""

from collections.abc import Callable, Iterator

from hornbook._pages.moments import decisions, is_struggling
from hornbook._pages.outline import outline
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import (
    DraftWritten,
    Event,
    ReplyReady,
    RoundEnded,
    StepFinished,
    StepStarted,
)
from hornbook_kernel.graph.nodes import read_node
from hornbook_kernel.teaching import normalise
from hornbook_kernel.trace_records import record_json
from hornbook_kernel.values import Map, Value, as_list, as_map, export


class TurnTrace:
    def __init__(self, send: Callable[[Map], None]) -> None:
        self._send = send
        self._holding_key: list[Value] = []

    def began(self, message: Value, graph: Value, teaching: Value, context: Value = None) -> None:
        nodes = map(read_node, as_list(as_map(graph).get("nodes")))
        self._holding_key = [
            node.id
            for node in nodes
            if node.type == "vetting" and node.config.get("mode") == "full"
        ]
        turn: Value = {
            "kind": "turn",
            "message": message,
            "teaching": normalise(teaching),
            "graph": outline(graph),
            "shown": as_map(context).get("workspace_view"),
            "answer_key": as_map(context).get("answer_key"),
        }
        self._send(export(turn))

    def saw(self, event: Event) -> None:
        for data in self._data(event):
            self._send(data)

    def decided(self, turn: Map) -> None:
        """Tell what code decided, from the turn as a learner's record will hold it."""
        record = as_map(turn.get("turn_record"))
        if brief := as_map(record.get("brief")):
            data: Map = {
                "kind": "brief",
                "decisions": {**decisions(turn)},
                "struggling": is_struggling(turn),
                "step": record.get("step"),
                **{key: brief.get(key) for key in ("tries", "move", "move_source", "went_in")},
                "example": as_map(as_map(brief.get("act")).get("example")).get("text"),
            }
            self._send(data)

    def failed(self, error: BaseException) -> None:
        message = (
            str(error)
            if isinstance(error, HornbookError)
            else "The server met an unexpected error."
        )
        self._send({"kind": "failed", "message": message})

    def _data(self, event: Event) -> Iterator[Map]:
        match event:
            case StepStarted(step=step):
                holds_key = step in self._holding_key
                yield {"kind": "step", "type": event.type, "id": step, "holds_key": holds_key}
            case DraftWritten(step=step, attempt=attempt, source=source, reply=reply):
                draft: Map = {"attempt": attempt, "source": source, "reply": reply}
                yield {"kind": "draft", "step": step, **draft}
            case RoundEnded():
                yield {
                    "kind": "round",
                    "step": event.step,
                    "round": export(record_json(event.round)),
                }
            case StepFinished(record={"nodeType": "knowledge", "output": dict(found)}):
                items = found.get("results", [])
                yield {"kind": "passages", "query": found.get("query"), "items": export(items)}
            case ReplyReady(text=text, citations=citations, review=outcome):
                yield {"kind": "reached", "text": text, "citations": citations, "outcome": outcome}
