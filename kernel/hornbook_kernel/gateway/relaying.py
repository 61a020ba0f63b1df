"""Passes on an answer that is not reviewed. Only a concern changes it (GATE-20, GATE-21)."""

from contextlib import suppress
from typing import Final

from hornbook_kernel.chat.answer import read_answer
from hornbook_kernel.chat.completion import Completion, DistressError
from hornbook_kernel.chat.failures import first_choice, shows_distress
from hornbook_kernel.chat.stream import StreamAssembler
from hornbook_kernel.chat.thinking import without_thinking
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.gateway.calls import GatewayCall
from hornbook_kernel.gateway.delivery import Delivery, caring, completion, unchecked
from hornbook_kernel.gateway.drafts import Draft, read_marks, read_relayed
from hornbook_kernel.safety.marker import read_marker, unfinished_marker, without_markers
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, to_text

_TEXT_FIELDS: Final = ("content", "refusal", "reasoning", "reasoning_content")


def relay(call: GatewayCall, answer: Value) -> tuple[Map, Delivery, Completion]:
    """Relay a whole answer. Gives the response, the decision, and the answer as it was read."""
    if shows_distress(answer):
        call.concerns.note_refusal()
    read = read_relayed(answer)
    delivery = _decide(call, read)
    if delivery.outcome == "attention":
        return completion(Draft(as_map(answer), read, {}), delivery), delivery, read
    return as_map(without_markers(answer)), delivery, read


class RelayedStream:
    """Takes upstream's chunks in order, and says what the caller gets for each."""

    def __init__(self, call: GatewayCall) -> None:
        self._call = call
        self._assembler = StreamAssembler()
        self._written: list[str] = []
        self._waiting: dict[tuple[str, str], str] = {}
        """For each choice and field, an end of its text that may be the start of a marker."""
        self._has_shown = False
        self._has_opened = False
        """Whether the reply's first marker has come, which settles whether it is flagged."""
        self._envelope: Map = {}
        self._reasoning: dict[str, list[str]] = {"reasoning_content": [], "reasoning": []}
        self.is_stopped = False
        """Whether the stream has flagged the call, so that no more of it is passed on."""

    def feed(self, chunk: Value) -> Value:
        """Take the next chunk and give what to send: the same chunk, a changed one, or None."""
        try:
            self._written.append(self._assembler.add(chunk))
        except DistressError:
            self._call.concerns.note_refusal()
            self.is_stopped = True
        except HornbookError:
            return None if self.is_stopped else chunk
        choices = as_list(as_map(chunk).get("choices"))
        if choices:
            self._envelope = as_map(chunk)
            for name, pieces in self._reasoning.items():
                pieces.append(as_text(as_map(first_choice(chunk).get("delta")).get(name)))
        cleaned: list[Value] = [self._cleaned(as_map(choice)) for choice in choices]
        if self.is_stopped:
            return None
        sent = as_map(chunk) | {"choices": cleaned} if cleaned != choices else chunk
        self._has_shown |= bool(as_map(first_choice(sent).get("delta")).get("content"))
        return sent

    @property
    def message(self) -> Map:
        """The model's tool calls and its reasoning, as a whole answer would hold them."""
        reasoning: Map = {name: "".join(pieces) for name, pieces in self._reasoning.items()}
        return reasoning | {"tool_calls": self._assembler.tool_calls}

    def finish(self) -> tuple[Delivery, Completion]:
        """Give the decision and the completion, even if the stream was cut short."""
        written = "".join(self._written)
        read = Completion(without_thinking(written), written=written)
        with suppress(HornbookError):
            self._assembler.add({"choices": [{"finish_reason": "stop"}]})
            read = read_answer(self._assembler.finish())
        return _decide(self._call, read), read

    def closing(self, delivery: Delivery, report: Map) -> list[Value]:
        """The chunks that end the stream of a flagged turn, with its caring reply."""
        if delivery.outcome != "attention":
            return []
        text = f"\n\n{delivery.text}" if self._has_shown else delivery.text
        envelope: Map = {"object": "chat.completion.chunk", "model": self._call.model}
        envelope |= {key: self._envelope[key] for key in ("id", "created") if key in self._envelope}
        said: Map = {"index": 0, "delta": {"content": text}, "finish_reason": None}
        end: Map = {"index": 0, "delta": {}, "finish_reason": "stop"}
        return [envelope | {"choices": [said]}, envelope | {"choices": [end], "viable": report}]

    def _cleaned(self, choice: Map) -> Map:
        delta, changed = as_map(choice.get("delta")), dict[str, Value]()
        for name in _TEXT_FIELDS:
            place, piece = (to_text(choice.get("index")), name), as_text(delta.get(name))
            if not (text := self._waiting.pop(place, "") + piece):
                continue
            if not choice.get("finish_reason") and (end := unfinished_marker(text)):
                self._waiting[place], text = end, text.removesuffix(end)
            marked = read_marker(text)
            if marked.found and name == "content" and not self._has_opened:
                reply = read_marker(without_thinking("".join(self._written)))
                self.is_stopped |= reply.at_start
                self._has_opened = reply.found
            if marked.text != piece:
                changed[name] = marked.text
        return choice | {"delta": delta | changed} if changed else choice


def _decide(call: GatewayCall, read: Completion) -> Delivery:
    marked = read_marks(call, read)
    if not call.concerns.flagged:
        return unchecked(call.why_relayed, marked.text)
    return caring(call, marked.text if marked.at_start else "")
