"""Cutting a text into passages that overlap a little, each under its headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Final

from hornbook_kernel.errors import limit_exceeded
from hornbook_kernel.values import WHITESPACE, cut, length, trim

_MOST_PASSAGES: Final = 50_000

_SIZE: Final = 1200
_OVERLAP: Final = 160
_ENOUGH_BEFORE_A_HEADING: Final = 360
_TOO_SHORT_TO_CLOSE: Final = 240
_LONGEST_BREADCRUMB: Final = 300

_INLINE_SPACE: Final = WHITESPACE.replace("\n", "")
_LINE_END: Final = re.compile(r"\r\n?")
_BLANK_LINE: Final = re.compile(f"\n[{_INLINE_SPACE}]*+\n")
_PAGE: Final = re.compile("^### Page ([0-9]{1,9})(?![0-9])", re.M)
_HEADING_MARKS: Final = re.compile("[#*_`]")
HEADING: Final = re.compile(f"^(#{{1,6}})[{_INLINE_SPACE}](.*)", re.M)


@dataclass(frozen=True, slots=True)
class Passage:
    heading: str | None
    text: str
    page: int | None = None


def split_passages(text: str, name: str = "The text") -> list[Passage]:
    """Cut the whole text into passages. Raises `limit_exceeded`, with `name`, for too many."""
    spaced = _PAGE.sub(r"\n\g<0>", _LINE_END.sub("\n", text))
    passages = list(islice(_passages(spaced), _MOST_PASSAGES + 1))
    if len(passages) > _MOST_PASSAGES:
        raise limit_exceeded(
            f"{name} has over {_MOST_PASSAGES:,} passages, which is too many to search. "
            "Split it into smaller files."
        )
    return passages


class _Draft:
    """The passage being filled, and the overlap that it takes from the passage before."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.size = 0
        self.heading = ""
        self.overlap = ""
        self.page: int | None = None

    def has_room_for(self, piece: str) -> bool:
        size = self.size + length(piece) + length(self.overlap)
        return self.size <= _TOO_SHORT_TO_CLOSE or size <= _SIZE

    def add(self, piece: str, breadcrumb: str) -> None:
        if not self.pieces:
            self.heading = breadcrumb
        self.pieces.append(piece)
        self.size += length(piece) + 2

    def close(self) -> Passage:
        body = "\n\n".join(self.pieces)
        passage = Passage(self.heading or None, trim(f"{self.overlap}\n\n{body}"), self.page)
        tail = cut(body[::-1], _OVERLAP)[::-1]
        self.overlap = "" if tail == body else tail.split(" ", 1)[-1]
        self.pieces, self.size = [], 0
        return passage


def _passages(text: str) -> Iterator[Passage]:
    draft, breadcrumb = _Draft(), ""
    headings: dict[int, str] = {}
    for block in filter(None, map(trim, _BLANK_LINE.split(text))):
        if heading := HEADING.match(block):
            page = _PAGE.match(block)
            if draft.size >= _ENOUGH_BEFORE_A_HEADING or (page and draft.pieces):
                yield draft.close()
            if page:
                draft.page = int(page[1])
            if not draft.pieces:
                draft.overlap = ""
            level = len(heading[1])
            headings = {above: name for above, name in headings.items() if above < level}
            headings[level] = cut(trim(_HEADING_MARKS.sub("", heading[2])), _LONGEST_BREADCRUMB)
            breadcrumb = cut(" \u203a ".join(filter(None, headings.values())), _LONGEST_BREADCRUMB)
        for piece in filter(None, map(trim, _pieces(block))):
            if not draft.has_room_for(piece):
                yield draft.close()
            draft.add(piece, breadcrumb)
    if draft.pieces:
        yield draft.close()


def _pieces(block: str) -> Iterator[str]:
    start = 0
    while start < len(block):
        piece = cut(block[start : start + _SIZE], _SIZE)
        if start + len(piece) < len(block):
            to_break = piece[: max(map(piece.rfind, "\n 。")) + 1]
            if length(to_break) - 1 > _SIZE // 2:
                piece = to_break
        yield piece
        start += len(piece)
