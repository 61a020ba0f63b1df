"""What a gateway delivers, written as a response or as the events of one (GATE-32, GATE-33)."""

from typing import Final

from hornbook_kernel.chat.answer import written_text
from hornbook_kernel.chat.failures import error_in, first_choice, reason_of
from hornbook_kernel.chat.finish_reasons import finish_reason
from hornbook_kernel.chat.stream import StreamAssembler
from hornbook_kernel.safety.marker import without_markers
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, from_units, trim

_INCOMPLETE: Final = {"length": "max_output_tokens", "content_filter": "content_filter"}
_ECHOED: Final[Map] = {
    "instructions": None,
    "max_output_tokens": None,
    "metadata": {},
    "parallel_tool_calls": True,
    "temperature": None,
    "tool_choice": "auto",
    "tools": [],
    "top_p": None,
}
"""The fields of a request that its response repeats, each with its default."""


class ResponseWriter:
    """Takes the chunks that a caller of chat completions would get, and gives events for them."""

    def __init__(self, request: Map, run: str, now: int) -> None:
        self._run = run
        self._response: Map = {
            "id": f"resp_{run}",
            "object": "response",
            "created_at": now // 1000,
            "model": request.get("model"),
            "status": "in_progress",
            "output": [],
            "error": None,
            "incomplete_details": None,
            "usage": None,
            "store": False,
            **{name: request.get(name, default) for name, default in _ECHOED.items()},
        }
        self._calls = StreamAssembler()
        self._kind = ""
        """`output_text` or `refusal`, once a message has begun. It has one part."""
        self._pieces: list[str] = []
        self._finish_reason = ""
        self._unsent: list[Value] = []
        self._count = 0
        self._emit("created", response=dict(self._response))
        self._emit("in_progress", response=dict(self._response))

    def read_whole(self, completion: Map) -> list[Value]:
        """Every event of a whole completion. The last holds the response."""
        choice = first_choice(completion)
        only: Map = {"delta": choice.get("message"), "finish_reason": choice.get("finish_reason")}
        return self.feed(completion | {"choices": [only]}) + self.finish(is_done=True)

    def feed(self, chunk: Value) -> list[Value]:
        if self._is_over:
            return []
        if error := error_in(chunk):
            return self._fail(as_text(as_map(error).get("code")), reason_of(error))
        fields, choice = as_map(chunk), first_choice(chunk)
        self._response |= {name: fields[name] for name in ("model", "viable") if fields.get(name)}
        if usage := as_map(fields.get("usage")):
            self._response["usage"] = _usage(usage)
        self._finish_reason = finish_reason(choice) or self._finish_reason
        delta = as_map(choice.get("delta"))
        self._write("refusal", as_text(delta.get("refusal")))
        self._write("output_text", written_text(delta.get("content")))
        if fragments := delta.get("tool_calls"):
            self._calls.add({"choices": [{"delta": {"tool_calls": fragments}}]})
        return self._take()

    def finish(self, is_done: bool) -> list[Value]:
        """The last events. `is_done` says whether the stream was marked as having ended."""
        if self._is_over:
            return []
        if self._finish_reason == "error" or not (self._finish_reason or is_done):
            return self._fail("", "The model's stream ended before the reply was finished.")
        reason = _INCOMPLETE.get(self._finish_reason)
        status = "incomplete" if reason else "completed"
        output: list[Value] = [self._close_message(status)] if self._kind else []
        if as_map(self._response.get("viable")).get("outcome") != "attention":
            for call in as_list(without_markers(self._calls.tool_calls)):
                output.append(self._write_call(as_map(call), len(output), status))
        details: Value = {"reason": reason} if reason else None
        self._response |= {"status": status, "output": output, "incomplete_details": details}
        self._emit(status, response=self._response)
        return self._take()

    @property
    def _is_over(self) -> bool:
        return self._response["status"] != "in_progress"

    @property
    def _part_place(self) -> Map:
        return {"item_id": f"msg_{self._run}", "output_index": 0, "content_index": 0}

    def _write(self, kind: str, piece: str) -> None:
        # Beside a refusal, a client would try to read any text as the JSON that it asked for.
        if not piece or (self._kind == "refusal" and kind != "refusal"):
            return
        if not self._kind:
            self._kind = kind
            self._emit("output_item.added", output_index=0, item=self._message("in_progress", []))
            self._emit("content_part.added", **self._part_place, part=self._part(""))
        self._pieces.append(piece)
        self._emit(f"{self._kind}.delta", **self._part_place, delta=piece, logprobs=[])

    def _close_message(self, status: str) -> Map:
        part = self._part(from_units("".join(self._pieces)))
        said = {name: part[name] for name in ("text", "refusal") if name in part}
        self._emit(f"{self._kind}.done", **self._part_place, **said, logprobs=[])
        self._emit("content_part.done", **self._part_place, part=part)
        self._emit("output_item.done", output_index=0, item=(item := self._message(status, [part])))
        return item

    def _message(self, status: str, content: list[Value]) -> Map:
        item: Map = {"id": f"msg_{self._run}", "type": "message", "role": "assistant"}
        return item | {"status": status, "content": content}

    def _part(self, text: str) -> Map:
        if self._kind == "refusal":
            return {"type": "refusal", "refusal": text}
        return {"type": "output_text", "text": text, "annotations": []}

    def _write_call(self, call: Map, index: int, status: str) -> Map:
        function, own_id = as_map(call.get("function")), f"fc_{self._run}_{index}"
        name, arguments = function["name"], trim(as_text(function["arguments"])) or "{}"
        item: Map = {"id": own_id, "type": "function_call", "call_id": call["id"] or own_id}
        item |= {"name": name, "arguments": arguments, "status": status}
        place: Map = {"item_id": own_id, "output_index": index}
        opening = item | {"arguments": "", "status": "in_progress"}
        self._emit("output_item.added", output_index=index, item=opening)
        self._emit("function_call_arguments.delta", **place, delta=arguments)
        self._emit("function_call_arguments.done", **place, name=name, arguments=arguments)
        self._emit("output_item.done", output_index=index, item=item)
        return item

    def _fail(self, code: str, message: str) -> list[Value]:
        """Clients raise on an event that holds `error`, and some read only the event after it."""
        error: Map = {"code": code or "provider_error", "message": message}
        self._response |= {"status": "failed", "error": error}
        self._emit("", type="error", **error, param=None, error=error)
        self._emit("failed", response=self._response)
        return self._take()

    def _emit(self, event: str, /, **fields: Value) -> None:
        self._unsent.append({"type": f"response.{event}", "sequence_number": self._count, **fields})
        self._count += 1

    def _take(self) -> list[Value]:
        taken, self._unsent = self._unsent, []
        return taken


def _usage(usage: Map) -> Map:
    cached = as_map(usage.get("prompt_tokens_details")).get("cached_tokens")
    reasoning = as_map(usage.get("completion_tokens_details")).get("reasoning_tokens")
    return {
        "input_tokens": usage.get("prompt_tokens") or 0,
        "input_tokens_details": {"cached_tokens": cached or 0},
        "output_tokens": usage.get("completion_tokens") or 0,
        "output_tokens_details": {"reasoning_tokens": reasoning or 0},
        "total_tokens": usage.get("total_tokens") or 0,
    }
