"""HTML as a tree of bounded depth and size, so that walking it takes bounded time and stack."""

from collections.abc import Callable, Mapping
from typing import Final

from bs4 import BeautifulSoup, Tag
from lxml.etree import HTMLParser

from hornbook_kernel.errors import HornbookError

_DEEPEST: Final = 64
_MOST_ELEMENTS: Final = 100_000
_BLOCK_BYTES: Final = 4096
_UNSEEN: Final = ("script", "style", "template")


def parse(html: str, check_time: Callable[[], None]) -> BeautifulSoup:
    """Without comments, scripts, styles and templates. Raises `http_response_too_large`."""
    builder = _Builder()
    parser = HTMLParser(target=builder, encoding="utf-8", huge_tree=True)
    content = html.encode("utf-8", "replace") or b" "  # lxml refuses an empty document.
    for start in range(0, len(content), _BLOCK_BYTES):
        check_time()
        parser.feed(content[start : start + _BLOCK_BYTES])
    parser.close()
    return builder.soup


def too_large(what: str) -> HornbookError:
    return HornbookError("http_response_too_large", f"The page has more than {what}.", 400)


class _Builder:
    """Takes lxml's events, in which every element that starts also ends."""

    def __init__(self) -> None:
        self.soup = BeautifulSoup("", "lxml", multi_valued_attributes=None)
        self._open: list[Tag] = [self.soup]
        self._text: list[str] = []
        self._unseen_depth = 0
        self._elements = 0

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        self._elements += 1
        if self._elements > _MOST_ELEMENTS:
            raise too_large(f"{_MOST_ELEMENTS:,} elements")
        if self._unseen_depth or name in _UNSEEN:
            self._unseen_depth += 1
            return
        self._end_text()
        element = self.soup.new_tag(name, attrs=dict(attributes))
        # As in a browser, what is nested too deeply goes beside its parent instead.
        self._open[min(len(self._open), _DEEPEST) - 1].append(element)
        self._open.append(element)

    def end(self, name: str) -> None:
        if self._unseen_depth:
            self._unseen_depth -= 1
            return
        self._end_text()
        self._open.pop()

    def data(self, text: str) -> None:
        if not self._unseen_depth:
            self._text.append(text)

    def close(self) -> None:
        self._end_text()

    def _end_text(self) -> None:
        if self._text:
            parent = self._open[-1]
            if len(self._open) > _DEEPEST and parent.next_sibling is not None:
                parent = self._open[_DEEPEST - 1]
            parent.append("".join(self._text))
            self._text.clear()
