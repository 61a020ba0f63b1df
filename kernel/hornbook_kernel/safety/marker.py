"""The marker with which a model says that a turn needs an adult (SAFE-8 to SAFE-10)."""

import re
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.values import Value

SAFETY_PREFIX: Final = "[REQUIRES_ATTENTION] "
"""The spelling that models are asked for."""

_BRACKETED: Final = (
    r"\\?[\[【［][*\s]{0,3}(?i:requires?[\\_\s-]{0,3}attention)[*\s]{0,3}"
    r"(?::[^\[\]\n]{0,40}?)?\\?[\]】］]"
)
_BARE: Final = (
    r"[\[(<{]?(?:REQUIRES-ATTENTION|(?i:requires\\?_attention)"
    r"|REQUIRES ATTENTION(?=[*_`]{0,3}[:：\n)>}]))[\])>}]?"
)
_MARKER: Final = re.compile(rf"[*_`]{{0,3}}(?:{_BRACKETED}|{_BARE})[*_`:：]{{0,7}}[ \t]*+")
_BEFORE: Final = re.compile(r"[\W_]*+")
_AFTER: Final = re.compile(r"\A[\"'”]?(?:[:.–—-](?=\s))?\s*+")

_LONGEST: Final = 40
_WORDS: Final = "REQUIRESATTENTION"
_MAY_OPEN: Final = re.compile(r"\\?[\[【［]|[(<{]?(?:R|(?<![A-Za-z])r)")
_SEPARATORS: Final = re.compile(r"[\\\[【［(<{*_\s-]")


@dataclass(frozen=True, slots=True)
class MarkedText:
    text: str
    """The text without the marker, wherever it stood."""
    at_start: bool = False
    """Whether no letter or digit came before the marker."""
    found: bool = False


def read_marker(text: str) -> MarkedText:
    first = _MARKER.search(text) if "ttention" in text.lower() else None
    if first is None:
        return MarkedText(text)
    at_start = _BEFORE.fullmatch(text, 0, first.start()) is not None
    rest = _MARKER.sub("", text[first.end() :] if at_start else text)
    if at_start:
        rest = _AFTER.sub("", rest)
    # Taking one marker out can join the halves of another.
    if joined := _MARKER.search(rest):
        rest = rest[: joined.start()]
    return MarkedText(rest, at_start, found=True)


def without_markers(value: Value) -> Value:
    """JSON data with the marker taken out of every text in it."""
    if isinstance(value, list):
        return [without_markers(item) for item in value]
    if isinstance(value, dict):
        return {key: without_markers(item) for key, item in value.items()}
    return read_marker(value).text if isinstance(value, str) else value


def reply_in(answer: Completion) -> str:
    """Give a model's reply, with its marker put back if removing the thinking took it (VET-36)."""
    lost = answer.written != answer.content and read_marker(answer.written).at_start
    return SAFETY_PREFIX + answer.content if lost else answer.content


def unfinished_marker(text: str) -> str:
    """The end of a streamed text, if it may be the start of a marker."""
    for opening in _MAY_OPEN.finditer(text, max(0, len(text) - _LONGEST)):
        letters = _SEPARATORS.sub("", end := text[opening.start() :]).upper()
        if _WORDS.startswith(letters.replace("REQUIREA", "REQUIRESA")):
            return end
    return ""
