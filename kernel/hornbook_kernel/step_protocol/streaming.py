"""A reply step's text on its way to the learner, holding back what may yet change."""

import re
from collections.abc import Callable
from functools import partial
from typing import Final, TypeAlias

from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.chat.thinking import VisibleText, is_named_for_thinking
from hornbook_kernel.events import ReplyPiece, ReplyWithdrawn
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.safety.marker import read_marker, unfinished_marker
from hornbook_kernel.step_protocol.citations import Numbering, is_source_heading
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.tasks import Listener, Task

_HEADING_WORDS: Final = ("sources", "references", "citations", "来源", "参考资料", "参考文献")
_LONGEST_HEADING: Final = 40
_OPEN_MARKER: Final = re.compile(r"(?:\[[0-9,， ]{0,80}|【[^【】]{0,200})\Z")

Reader: TypeAlias = Callable[[str], str]
"""Takes each stretch of a model's visible text, and gives the part that is the reply."""


class ReplyStream:
    """Turns a model's pieces into `ReplyPiece` events. What it holds back is never flushed:
    the run's own reply is the authority."""

    _has_heard: bool
    _read: Reader
    _numbering: Numbering

    def __init__(self, scope: Scope, new_reader: Callable[[], Reader] = lambda: str) -> None:
        self._scope = scope
        self._new_reader = new_reader
        self.has_shown = False
        self._begin()

    @staticmethod
    def wanted(scope: Scope) -> bool:
        """Say whether this step streams.

        Only a reply step does, since a later step could stop any other's text.
        """
        state = scope.state
        is_held = state.turn.review_all or state.concerns.flagged
        return scope.host.streaming and not is_held and scope.step_id in scope.run.graph.reply_steps

    def chat(self, request: ChatRequest) -> Task[Completion]:
        """One model call. A service that does not stream gives its whole text as one piece."""
        completion = yield from self._scope.chat(request, partial(self._listen, request.model))
        if not self._has_heard:
            self._show(completion.content)
        return completion

    def _listen(self, model: str) -> Listener:
        """A listener for one sending of a request.

        It waits for thinking to end where that is likely, or could quote the key (RUN-38).
        """
        state = self._scope.state
        may_think = model in state.conversation.thinking_models or is_named_for_thinking(model)
        visible = VisibleText(waits=may_think or state.has_read_key)

        def on_piece(piece: str) -> None:
            withdrawals = visible.withdrawals
            text = visible.feed(piece)
            if visible.withdrawals > withdrawals:
                self._withdraw()
            self._show(text)

        return on_piece

    def _show(self, text: str) -> None:
        """Take the next stretch of visible text."""
        self._has_heard = self._has_heard or bool(text)
        lines = re.findall(r"[^\n]+\n?|\n", self._read(text))
        ready = "".join(map(self._release, lines))
        if ready:
            self.has_shown = True
            self._scope.emit(ReplyPiece(self._numbering.renumber(ready)))

    def _begin(self) -> None:
        self._has_heard = False
        self._read = self._new_reader()
        self._numbering = Numbering(self._scope.state.sources)
        self._held = ""
        self._line_begun = False
        self._stopped = False

    def _withdraw(self) -> None:
        if self.has_shown:
            self._scope.emit(ReplyWithdrawn())
        self.has_shown = False
        self._begin()

    def _release(self, stretch: str) -> str:
        """What can be shown, given a stretch that has no line break but at its end."""
        text, self._held = self._held + stretch, ""
        finished = text.endswith("\n")
        if finished and not self._line_begun and is_source_heading(text):
            self._stopped = True
        # From a marker on, only the run's own reply can say what the learner gets.
        self._stopped = self._stopped or self._scope.read_withheld or read_marker(text).found
        if self._stopped:
            return ""
        if finished:
            self._line_begun = False
            return text
        if not self._line_begun and _may_become_heading(text):
            self._held = text
            return ""
        self._line_begun = True
        marker = _OPEN_MARKER.search(text)
        self._held = max(marker[0] if marker else "", unfinished_marker(text), key=len)
        return text.removesuffix(self._held)


def stream_chat(scope: Scope, request: ChatRequest) -> Task[Completion]:
    """A model call whose text the learner sees as it comes, where that is wanted and safe."""
    return ReplyStream(scope).chat(request) if ReplyStream.wanted(scope) else scope.chat(request)


def _may_become_heading(line: str) -> bool:
    word = line.lstrip("#*_ ").rstrip("*_:： \r").lower()
    return len(line) <= _LONGEST_HEADING and any(full.startswith(word) for full in _HEADING_WORDS)
