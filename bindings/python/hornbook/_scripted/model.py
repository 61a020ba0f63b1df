"""The scripted model: a few rules that stand in for an AI, with no network and no key.

It knows only what a request tells it. It reads English and the kernel's own wording, and needs
no library, so that it runs in a browser too.
"""

import re
from collections.abc import Iterator
from typing import Any, Final

from hornbook._scripted.prompts import Prompt
from hornbook._scripted.reviewer import review
from hornbook._scripted.tutor import urgent_reply, write
from hornbook_kernel.requests import ChatRequest

MODEL: Final = "scripted"

Answer = dict[str, Any] | Iterator[dict[str, Any]]


def scripted_chat(request: ChatRequest) -> Answer:
    """The chat service."""
    return answer_with(scripted_text(request, {}), request)


def scripted_text(request: ChatRequest, keys: dict[str, str]) -> str:
    if request.purpose == "data":
        return "{}"
    prompt = Prompt.of(request)
    if request.purpose == "review":
        return review(prompt)
    return urgent_reply(prompt) or write(prompt, keys)


def answer_with(text: str, request: ChatRequest) -> Answer:
    """The text as a completion labelled as scripted, or as its chunks if a stream is wanted."""
    if not request.stream:
        return _labelled(message={"role": "assistant", "content": text}, finish_reason="stop")
    words = [_labelled(delta={"content": word}) for word in re.split("(?<= )", text)]
    return iter([*words, _labelled(delta={}, finish_reason="stop")])


def _labelled(**choice: object) -> dict[str, Any]:
    return {"model": MODEL, "choices": [choice]}
