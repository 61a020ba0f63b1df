"""A reply step's text on its way to the learner, holding back what may yet change."""

import re
from typing import Final

from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.chat.thinking import VisibleText
from hornbook_kernel.events import ReplyPiece, ReplyWithdrawn
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.step_protocol.citations import Numbering, is_source_heading
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.tasks import Listener, Task

_HEADING_WORDS: Final = ("sources", "references", "citations", "来源", "参考资料", "参考文献")
_LONGEST_HEADING: Final = 40
_OPEN_MARKER: Final = re.compile(r"(?:\[[0-9,， ]{0,80}|【[^【】]{0,200})\Z")


class ReplyStream:
    """Turns a model's pieces into `ReplyPiece` events. What it holds back is never flushed:
    the run's own reply is the authority."""

    has_heard: bool
    _numbering: Numbering

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.has_shown = False
        self._begin()

    @staticmethod
    def wanted(scope: Scope) -> bool:
        """Only a reply step streams: anything that a later step could stop is held back."""
        return scope.host.streaming and scope.step_id in scope.run.graph.reply_steps

    def listen(self) -> Listener:
        """A listener for one sending of a request."""
        visible = VisibleText()

        def on_piece(piece: str) -> None:
            withdrawals = visible.withdrawals
            text = visible.feed(piece)
            if visible.withdrawals > withdrawals:
                self._withdraw()
            self.show(text)

        return on_piece

    def show(self, text: str) -> None:
        """Take the next stretch of visible text."""
        self.has_heard = self.has_heard or bool(text)
        ready = "".join(self._release(line) for line in re.findall(r"[^\n]*\n|[^\n]+", text))
        if ready:
            self.has_shown = True
            self._scope.emit(ReplyPiece(self._numbering.renumber(ready)))

    def finish(self, text: str) -> None:
        """A service that did not stream gives its whole text as one piece."""
        if not self.has_heard:
            self.show(text)

    def _begin(self) -> None:
        self.has_heard = False
        self._numbering = Numbering(self._scope.state.sources)
        self._held = ""
        self._line_begun = False
        self._in_source_list = False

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
            self._in_source_list = True
        if self._in_source_list:
            return ""
        if finished:
            self._line_begun = False
            return text
        if not self._line_begun and _may_become_heading(text):
            self._held = text
            return ""
        self._line_begun = True
        marker = _OPEN_MARKER.search(text)
        self._held = marker[0] if marker else ""
        return text.removesuffix(self._held)


def chat_aloud(scope: Scope, request: ChatRequest) -> Task[Completion]:
    """A model call whose text the learner sees as it comes, where that is wanted and safe."""
    if not ReplyStream.wanted(scope):
        return (yield from scope.chat(request))
    stream = ReplyStream(scope)
    completion = yield from scope.chat(request, stream.listen)
    stream.finish(completion.content)
    return completion


def _may_become_heading(line: str) -> bool:
    word = line.lstrip("#*_ ").rstrip("*_:： \r").lower()
    return len(line) <= _LONGEST_HEADING and any(full.startswith(word) for full in _HEADING_WORDS)
