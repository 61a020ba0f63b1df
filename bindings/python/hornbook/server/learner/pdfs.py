"""A PDF's text. The AI is shown this, and not what a browser says that the page holds."""

import io
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from pypdf import PdfReader

_log = logging.getLogger(__name__)

_MOST_PAGES: Final = 500
"""Of a document that is shown whole."""


class Pdf:
    """Each page is read when first asked for. One that is damaged has no pages, or no text."""

    def __init__(self, content: bytes, name: str) -> None:
        self._name = name
        self._texts: dict[int, str] = {}
        self._reading = threading.Lock()
        self.page_count = 0
        with self._forgiving():
            self._pages = PdfReader(io.BytesIO(content)).pages
            self.page_count = len(self._pages)

    def page_text(self, number: int) -> str:
        with self._reading:
            if number not in self._texts:
                self._texts[number] = ""
                with self._forgiving():
                    self._texts[number] = self._pages[number - 1].extract_text()
            return self._texts[number]

    def whole_text(self) -> str:
        return "\n\n".join(map(self.page_text, range(1, min(self.page_count, _MOST_PAGES) + 1)))

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # A damaged PDF can raise any kind.
            _log.warning("Not all of `%s` can be read: %s.", self._name, type(error).__name__)
