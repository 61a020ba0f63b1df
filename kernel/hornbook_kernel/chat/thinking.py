"""Telling a reply from the thinking that some models write before it (CHAT-10 to CHAT-14).

One reader serves whole answers and streams, so the two cannot disagree.
"""

import re
from enum import Enum, auto
from typing import Final

from hornbook_kernel.values import WHITESPACE, from_units, trim

_OPEN: Final = "<think>"
_CLOSE: Final = "</think>"
_TAG: Final = re.compile(f"({_OPEN}|{_CLOSE})")
_THINKING_NAME: Final = re.compile(r"think|qwq|(?<![a-z0-9])r1(?![a-z0-9])", re.I | re.ASCII)


class _Region(Enum):
    START = auto()
    THINKING = auto()
    AFTER_THINKING = auto()
    REPLY = auto()
    QUOTE = auto()


class VisibleText:
    """Takes a model's text piece by piece, and gives back what may be shown.

    With `waits`, text may be thinking that the prompt opened, and is held until thinking has ended.
    """

    def __init__(self, *, waits: bool = False) -> None:
        self._waits = waits
        self.withdrawals = 0
        """How often everything given back so far has turned out to be thinking."""
        self._place = _Region.START
        self._unshown: list[str] = []
        self._undecided = ""
        self._has_shown = False

    def feed(self, piece: str) -> str:
        """Take the next piece and give the new text to show.

        If `withdrawals` went up, that text replaces everything shown before.
        """
        text = from_units(self._undecided + piece)
        decided = _decided_length(text)
        self._undecided = text[decided:]
        for token in _TAG.split(text[:decided]):
            self._take(token)
        is_reply = self._place in (_Region.REPLY, _Region.QUOTE) and not self._waits
        return self._show() if is_reply else ""

    def finish(self) -> str:
        """Give what was still held back when the text ended, such as a last `<`."""
        self._take(self._undecided)
        self._undecided = ""
        return self._show()

    def _take(self, token: str) -> None:
        """Move past one tag, or one stretch of text between tags."""
        match self._place:
            case _Region.QUOTE:
                self._keep(token, _Region.REPLY if token == _CLOSE else _Region.QUOTE)
            case _ if token == _CLOSE:
                self._discard(_Region.AFTER_THINKING)
            case _Region.REPLY:
                self._keep(token, _Region.QUOTE if token == _OPEN else _Region.REPLY)
            case _ if token == _OPEN:
                self._discard(_Region.THINKING)
            case _Region.START:
                self._keep(token, _Region.REPLY if trim(token) else _Region.START)
            case _Region.AFTER_THINKING if trim(token):
                self._keep(token.lstrip(WHITESPACE), _Region.REPLY)

    def _keep(self, text: str, place: _Region) -> None:
        self._unshown.append(text)
        self._place = place

    def _discard(self, place: _Region) -> None:
        if self._has_shown:
            self.withdrawals += 1
        self._has_shown = self._waits = False
        self._unshown.clear()
        self._place = place

    def _show(self) -> str:
        text = "".join(self._unshown)
        self._unshown.clear()
        self._has_shown |= bool(text)
        return text


def without_thinking(text: str) -> str:
    if "<" not in text:
        return from_units(text)
    visible = VisibleText()
    return visible.feed(text) + visible.finish()


def was_opened_in_prompt(written: str) -> bool:
    """Whether a model's text closes thinking that it never opened (CHAT-12)."""
    thinking, closed, _ = written.partition(_CLOSE)
    return bool(closed) and _OPEN not in thinking


def has_no_tags(written: str) -> bool:
    return _TAG.search(written) is None


def is_named_for_thinking(model: str) -> bool:
    """Whether the name is of a family whose usual chat template opens the thinking tag."""
    return _THINKING_NAME.search(model) is not None


def _decided_length(text: str) -> int:
    """Measure the text up to an ending that may be part of a tag or of a surrogate pair."""
    start = text.rfind("<", -len(_CLOSE))
    end = text[start:]
    if start >= 0 and any(tag != end and tag.startswith(end) for tag in (_OPEN, _CLOSE)):
        return start
    return len(text) - 1 if "\ud800" <= text[-1:] <= "\udbff" else len(text)
