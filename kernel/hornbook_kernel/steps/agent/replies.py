"""Reading an Agent step's model: the calls or the answer in a reply, whole or as it comes."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Final

from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.chat.json_reply import read_json
from hornbook_kernel.values import WHITESPACE, Map, Value, as_map, length, trim

_ANSWER_KEYS: Final = ("final", "answer")
_PROTOCOL: Final = {"tool": str, "tools": list, "final": str, "answer": str}
_DEEPEST_TEXT: Final = 4
_MOST_CANDIDATES: Final = 100
_MARKS: Final = re.compile(r'\\.|[{}"]', re.S)

_OPENING: Final = re.compile(r'\s*+\{\s*+"(?:final|answer)"\s*+:\s*+"', re.A)
_LONGEST_OPENING: Final = 100
_CHARACTERS: Final = re.compile(
    r'(?:[^"\\]++|\\["\\/bfnrt]|\\u(?i:d[89ab][0-9a-f]{2}\\u|(?!d[89ab]))[0-9a-fA-F]{4})*+'
)
_LONGEST_ESCAPE: Final = len(r"\ud83d\ude00")


@dataclass(frozen=True, slots=True)
class RequestedTool:
    tool: str
    arguments: Value

    @classmethod
    def of(cls, tool: str, arguments: Value) -> "RequestedTool":
        return cls(tool, arguments if isinstance(arguments, dict | list) else {})

    def to_json(self) -> Map:
        return {"tool": self.tool, "arguments": self.arguments}


@dataclass(frozen=True, slots=True)
class ParsedReply:
    calls: list[RequestedTool]
    answer: str
    """What the model gave as its answer. It may be blank."""
    last_resort: str
    """What stands for an answer from a model that will not keep to the protocol."""


def read_reply(completion: Completion, *, native: bool, has_tools: bool) -> ParsedReply:
    text = completion.content
    calls = [
        RequestedTool.of(call.name, read_json(call.arguments)) for call in completion.tool_calls
    ]
    sent = _object_sent(text, native)
    if sent is None:
        calls = calls or list(_calls_among(text))
        return ParsedReply(calls, text if native or not has_tools else "", text)
    answer = next((given for key in _ANSWER_KEYS if isinstance(given := sent.get(key), str)), "")
    longest = max(_texts_in(sent, _DEEPEST_TEXT), key=length, default="")
    return ParsedReply(calls or list(_calls_in(sent)), answer, longest)


def _object_sent(text: str, native: bool) -> Map | None:
    """The reply as an object, unless it is plain text that only happens to hold JSON."""
    sent = read_json(text)
    if not isinstance(sent, dict):
        return None
    in_protocol = any(isinstance(sent.get(key), kind) for key, kind in _PROTOCOL.items())
    bare = trim(trim(text).strip("`").removeprefix("json"))
    nothing_else = bare.startswith("{") and bare.endswith("}")
    return sent if in_protocol or (nothing_else and not native) else None


def _calls_in(sent: Map) -> Iterator[RequestedTool]:
    listed = sent.get("tools")
    for entry in map(as_map, listed if isinstance(listed, list) else [sent]):
        if isinstance(tool := entry.get("tool"), str):
            yield RequestedTool.of(tool, entry.get("arguments"))


def _calls_among(text: str) -> Iterator[RequestedTool]:
    candidates = (braced for braced in _braced(text) if '"tool' in braced)
    for candidate in islice(candidates, _MOST_CANDIDATES):
        yield from _calls_in(as_map(read_json(candidate)))


def _braced(text: str) -> Iterator[str]:
    """Each outermost pair of balanced braces, with what it holds."""
    depth, start, quoted = 0, 0, False
    for mark in _MARKS.finditer(text):
        if mark[0] == '"':
            quoted = depth > 0 and not quoted
        elif mark[0] == "{" and not quoted:
            start = start if depth else mark.start()
            depth += 1
        elif mark[0] == "}" and not quoted and depth:
            depth -= 1
            if not depth:
                yield text[start : mark.end()]


def _texts_in(value: Value, levels: int) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list) and levels:
        for member in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(member, levels - 1)


class AnswerText:
    """Takes a reply piece by piece, and gives back only the characters of its answer."""

    def __init__(self, *, native: bool) -> None:
        self._native = native
        self._held = ""
        self._read = self._opening

    def __call__(self, piece: str) -> str:
        text, self._held = self._held + piece, ""
        return self._read(text)

    def _opening(self, text: str) -> str:
        if opening := _OPENING.match(text, 0, _LONGEST_OPENING):
            self._read = self._string
            return self._string(text[opening.end() :])
        if self._native and text.lstrip(WHITESPACE)[:1] not in ("", "{"):
            self._read = self._plain
            return text
        self._held = text[:_LONGEST_OPENING]
        return ""

    def _plain(self, text: str) -> str:
        return text

    def _string(self, text: str) -> str:
        """Decode the next part of the answer.

        An unfinished escape is held back, and the closing quote is never given.
        """
        whole = found[0] if (found := _CHARACTERS.match(text)) else ""
        self._held = text[len(whole) :][:_LONGEST_ESCAPE]
        return str(json.loads(f'"{whole}"', strict=False))
