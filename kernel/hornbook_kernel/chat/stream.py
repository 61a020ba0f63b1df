"""Putting a streamed answer together again (CHAT-30 to CHAT-35)."""

from dataclasses import dataclass, field

from hornbook_kernel.chat.answer import arguments_text, written_text
from hornbook_kernel.chat.failures import first_choice, provider_error, raise_failure
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, from_units, is_whole


@dataclass(slots=True)
class _PartialToolCall:
    """A tool call whose fragments are still arriving."""

    id: str
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    extra_content: Value = None

    def to_json(self) -> Map:
        function: Map = {"name": self.name, "arguments": from_units("".join(self.arguments))}
        extra: Map = {"extra_content": self.extra_content} if self.extra_content else {}
        return {"id": self.id, "type": "function", "function": function, **extra}


class StreamAssembler:
    """Builds a whole answer from a stream's chunks, which are text or OpenAI chunk objects."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._has_objects = False
        self._finish_reason = ""
        self._latest: Map = {}
        self._calls: list[_PartialToolCall] = []
        self._by_id: dict[str, _PartialToolCall] = {}
        self._by_index: dict[float, _PartialToolCall] = {}

    def add(self, chunk: Value) -> str:
        """Take the next chunk and give its text, with any thinking still in it.

        Raises any failure that the chunk reports.
        """
        piece = chunk if isinstance(chunk, str) else self._read(chunk)
        self._pieces.append(piece)
        return piece

    @property
    def tool_calls(self) -> list[Value]:
        """The calls as far as they have come."""
        return [call.to_json() for call in self._calls]

    def finish(self) -> Value:
        """Give the whole answer for `read_answer`. Raises `provider_error` for a cut stream."""
        content = from_units("".join(self._pieces))
        if not self._has_objects:
            return content
        if not self._finish_reason:
            raise provider_error("The model's stream was cut off before the reply was finished.")
        message: Map = {"role": "assistant", "content": content}
        if self._calls:
            message["tool_calls"] = self.tool_calls
        choice: Map = {"message": message, "finish_reason": self._finish_reason}
        return {**self._latest, "choices": [choice]}

    def _read(self, chunk: Value) -> str:
        raise_failure(chunk)
        self._has_objects = True
        for key in ("model", "usage"):
            if stated := as_map(chunk).get(key):
                self._latest[key] = stated
        choice = first_choice(chunk)
        self._finish_reason = as_text(choice.get("finish_reason")) or self._finish_reason
        delta = as_map(choice.get("delta"))
        for fragment in map(as_map, as_list(delta.get("tool_calls"))):
            call, function = self._call_for(fragment), as_map(fragment.get("function"))
            call.name = call.name or as_text(function.get("name"))
            call.extra_content = fragment.get("extra_content") or call.extra_content
            call.arguments.append(arguments_text(function.get("arguments")))
        return written_text(delta.get("content"))

    def _call_for(self, fragment: Map) -> _PartialToolCall:
        """The call that a fragment continues or starts (CHAT-34)."""
        call_id, index = as_text(fragment.get("id")), fragment.get("index")
        if call_id:
            call = self._by_id.get(call_id)
        else:
            last = self._calls[-1] if self._calls else None
            call = self._by_index.get(index) if is_whole(index) else last
            if call and _starts_another(fragment, call):
                call = None
        if call is None:
            call = self._by_id[call_id] = _PartialToolCall(call_id)
            self._calls.append(call)
        if is_whole(index):
            self._by_index[index] = call
        return call


def _starts_another(fragment: Map, call: _PartialToolCall) -> bool:
    """Whether a fragment with no id starts a new call, rather than continuing this one.

    Some endpoints send no ids and one index for every call, so only a name can tell.
    """
    function = as_map(fragment.get("function"))
    name, arguments = as_text(function.get("name")), arguments_text(function.get("arguments"))
    if not name or not call.name:
        return False
    return name != call.name or (call.arguments[-1].endswith("}") and arguments.startswith("{"))
