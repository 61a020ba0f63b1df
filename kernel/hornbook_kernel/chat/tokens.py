"""Estimating the tokens in messages without a tokenizer (CHAT-50, CHAT-51)."""

import re
from typing import Final

from hornbook_kernel.values import Map, Value, as_map, as_text, length

_UNITS_PER_TOKEN: Final = 4
_TOKENS_PER_MESSAGE: Final = 4
_NARROW: Final = re.compile("[\x00-\u2e7f]+")


def estimate_tokens(messages: list[Value]) -> int:
    texts = (content_text(as_map(message).get("content")) for message in messages)
    return sum(_text_tokens(text) + _TOKENS_PER_MESSAGE for text in texts)


def content_text(content: Value) -> str:
    """A message's content as text, with `[type]` standing for each part that is not text."""
    if isinstance(content, list):
        return " ".join(_part_text(as_map(part)) for part in content)
    return as_text(content)


def _part_text(part: Map) -> str:
    kind = as_text(part.get("type"))
    return as_text(part.get("text")) if kind == "text" else f"[{kind}]"


def _text_tokens(text: str) -> int:
    wide = 0 if text.isascii() else len(_NARROW.sub("", text))
    return (length(text) - wide + _UNITS_PER_TOKEN - 1) // _UNITS_PER_TOKEN + wide
