"""The scripted model, given lines for the lessons that its own rules know nothing about.

A line (scenes.json) is for some `steps`, when its `cue` is found in the learner's message. It
`says` a text, in which `\\1` stands for a group of the cue, and may have a `rewrite`.
Reviews, arithmetic and the reply to a learner in distress stay with the scripted model.
"""

import re

from hornbook._scripted.model import answer_with, scripted_chat
from hornbook_kernel.chat.answer import written_text
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.safety import SAFETY_PREFIX
from hornbook_kernel.values import Fields, Map, adopt, as_map, json_text
from hornbook_kernel.wording import default_parts


def answer(request: ChatRequest, message: str, lines: list[Fields]) -> Map:
    """A chat completion for a request that the kernel made in a turn about this message."""
    usual = as_map(adopt(scripted_chat(request)))
    if request.purpose == "review" or SAFETY_PREFIX in json_text(usual):
        return usual
    for line in lines:
        cued = re.search(line.text("cue", ""), message, re.IGNORECASE)
        if cued and request.step in line.texts("steps"):
            says = line.text("says")
            text = line.text("rewrite", says) if _is_feedback(request.messages[-1]) else says
            return as_map(adopt(answer_with(cued.expand(text), request)))
    return usual


def find_learner_message(request: ChatRequest) -> str:
    """What a step gave its model as the learner's message."""
    asked = (m for m in reversed(request.messages) if m["role"] == "user" and not _is_feedback(m))
    return next((written_text(message.get("content")) for message in asked), "")


def _is_feedback(message: Map) -> bool:
    opening = default_parts()["vetting.feedback"].partition("{")[0]
    return written_text(message.get("content")).startswith(opening)
