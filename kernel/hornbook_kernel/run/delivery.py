"""What a learner is given once the walk has ended: its reply, or a fixed line (SAFE-4, SAFE-14).

Every turn ends here, so no graph can lead round these decisions.
"""

from dataclasses import dataclass
from typing import Literal

from hornbook_kernel.safety import caring_line, fallback_line, with_caring_line
from hornbook_kernel.step_protocol.dialogues import dialogue_of
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.step_protocol.state import RunState
from hornbook_kernel.step_protocol.step import Reply
from hornbook_kernel.values import Map, as_text
from hornbook_kernel.vetting import read_settings
from hornbook_kernel.vetting.code_checks import may_show_caring_reply
from hornbook_kernel.vetting.turn import Turn


@dataclass(frozen=True, slots=True)
class Delivery:
    output: Map
    review: str
    delivered: Literal["reply", "fallback", "caring_line"] = "reply"


def deliver(output: Map, reply: Reply, state: RunState, host: Host) -> Delivery:
    watch = state.concerns
    marked = watch.read_reply(as_text(output["text"]))
    if watch.flagged:
        text = None if reply.withheld else _caring_reply(marked.text, marked.at_start, state, host)
        if text is not None:
            return Delivery(output | {"text": text}, "attention")
        line = caring_line(host.wording, watch.language)
        return Delivery(with_text(output, line, state), "attention", "caring_line")
    if reply.withheld:
        line = fallback_line(host.wording, watch.language)
        return Delivery(with_text(output, line, state), "unverified", "fallback")
    return Delivery(output | {"text": marked.text}, reply.review)


def _caring_reply(text: str, is_marked: bool, state: RunState, host: Host) -> str | None:
    """Give the walk's reply to a flagged turn, or None if it does not answer the concern."""
    reviews, watch = state.reviews, state.concerns
    is_caring = is_marked or any(each in text for each in reviews.caring)
    turn = Turn(read_settings({}), dialogue_of(state), host.wording, host.now)
    # A VETTING step has tested its own reply, and an author's words need name nobody.
    disclosed = watch.disclosed and not reviews.cared
    if not (is_caring or reviews.cared) or not may_show_caring_reply(
        turn, text, disclosed=disclosed, code_checks=host.code_checks
    ):
        return None
    is_meant = is_caring or reviews.attention_routed
    return with_caring_line(text, host.wording, watch.language, always=not is_meant)


def with_text(output: Map, text: str, state: RunState) -> Map:
    """Replace a reply's text. Its attachments and citations belong to the old text, and go."""
    replaced: Map = {"text": text, "attachments": []}
    for key in ("data", "awaiting_input"):
        if key in output and state.reviews.masked(output[key]) is output[key]:
            replaced[key] = output[key]
    return replaced
