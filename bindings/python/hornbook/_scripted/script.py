"""The scripted model, given lines for the lessons that its own rules know nothing about.

A line (scenes.json) is for some `steps`, when its `cue` is found in the learner's message.

    says                    Its text at every help level. `\\1` stands for a group of the cue.
    asks, hints, explains   Or its texts by help: the most that the turn allows is given.
    checks                  For an attempt, its text when the tutor may only check work.
    leaks, reason           A first draft that goes too far, and what the reviewer says of it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from hornbook._scripted.model import answer_with, scripted_text
from hornbook._scripted.prompts import Prompt
from hornbook._scripted.reviewer import TOO_MUCH_HELP, draft_of
from hornbook._scripted.tutor import NO_LINE, ONLY_CHECKING, leak, urgent_reply
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.values import Fields, Map, adopt, as_map


@dataclass(frozen=True)
class Script:
    lines: list[Fields] = field(default_factory=list)
    keys: dict[str, str] = field(default_factory=dict)
    """Answers by their questions' first lines. They stand for what a real model would know."""
    always_leaks: bool = False

    def answer(self, request: ChatRequest, message: str | None = None) -> Map:
        """A chat completion. `message` is the learner's, where a step may not have passed it on."""
        prompt = Prompt.of(request)
        if request.purpose == "review":
            text = next(self._objections(prompt), None)
        else:
            urgent = None if request.purpose == "data" else urgent_reply(prompt)
            text = urgent or self._line(request, prompt, message or prompt.message)
        return as_map(adopt(answer_with(text or scripted_text(request, self.keys), request)))

    def _line(self, request: ChatRequest, prompt: Prompt, message: str) -> str | None:
        own = [line for line in self.lines if request.step in line.texts("steps")]
        if self.always_leaks and request.purpose != "data":
            leaks = (line.text("leaks") for line in own if line.value("leaks"))
            if leaked := leak(prompt, self.keys) or next(leaks, None):
                return leaked
        for line in own:
            if cued := re.search(line.text("cue", ""), message, re.IGNORECASE):
                first = "" if prompt.drafts else line.text("leaks", "")
                allowed = (line.text(kind, "") for kind in ("says", *_allowed(prompt)))
                checks = line.text("checks", ONLY_CHECKING)
                lacking = checks if prompt.level == "check_only" else NO_LINE
                return cued.expand(first or next(filter(None, allowed), lacking))
        return None

    def _objections(self, prompt: Prompt) -> Iterator[str]:
        draft = draft_of(prompt)
        forbidden = {"hints", "explains"}.difference(_allowed(prompt))
        for line in self.lines:
            if line.value("leaks") and line.text("leaks") in draft:
                yield line.text("reason")
            if any(line.value(kind) and line.text(kind) in draft for kind in forbidden):
                yield TOO_MUCH_HELP


def _allowed(prompt: Prompt) -> tuple[str, ...]:
    """The kinds of line that this turn may have, the most helpful first."""
    if prompt.level == "check_only":
        return ()
    if not prompt.allows_hints:
        return ("asks",)
    if prompt.level in (None, "explain") or prompt.act == "example":
        return ("explains", "hints", "asks")
    return ("hints", "asks")
