"""The makers' files, from the web.

The addresses are a connector's and not a document's, so the user's proxy settings apply.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Final

import httpx

from hornbook.resources.source import Body
from hornbook_kernel import __version__
from hornbook_kernel.errors import HornbookError

_HEADERS: Final = {"User-Agent": f"hornbook/{__version__}", "Accept-Encoding": "identity"}
_SILENT_SECONDS: Final = 60
_CONNECT_SECONDS: Final = 15
_PAGE_ENDINGS: Final = ("", ".html", ".htm")


class Downloads:
    def __init__(self, resource: str, transport: httpx.BaseTransport | None) -> None:
        self._transport = transport
        self._client: httpx.Client | None = None
        self._way_round = (
            f"download it yourself and run `hornbook resources get {resource} --from PATH`"
        )

    def has(self, url: str, name: str) -> bool:
        return True

    def place(self, url: str, name: str) -> str:
        return url

    @contextmanager
    def open(self, url: str, name: str) -> Iterator[Body]:
        try:
            with self._connected().stream("GET", url) as response:
                if not response.is_success:
                    raise self._failed(url, f"it answered with status {response.status_code}")
                is_page = response.headers.get("content-type", "").startswith("text/html")
                if is_page and PurePosixPath(name).suffix not in _PAGE_ENDINGS:
                    raise self._failed(url, "a web page came in its place, perhaps from a filter")
                size = response.headers.get("content-length", "")
                yield response.iter_bytes(), int(size) if size.isdecimal() else None
        # The last two are how httpx refuses a proxy setting.
        except (httpx.HTTPError, httpx.InvalidURL, ImportError, ValueError) as error:
            raise self._failed(url, str(error).rstrip(".") or type(error).__name__) from None

    def differs(self, url: str, found: str, pinned: str) -> None:
        raise HornbookError(
            "resource_hash_mismatch",
            f"The file from {url} is not the one that Hornbook expects.",
            502,
            [
                f"Its SHA-256 is {found}, not {pinned}.",
                f"Something on the way may have changed it. Try again, or {self._way_round}.",
            ],
        )

    def close(self) -> None:
        if self._client is not None:
            self._client.close()

    def _connected(self) -> httpx.Client:
        self._client = self._client or httpx.Client(
            transport=self._transport,
            headers=_HEADERS,
            timeout=httpx.Timeout(_SILENT_SECONDS, connect=_CONNECT_SECONDS),
            follow_redirects=True,
        )
        return self._client

    def _failed(self, url: str, cause: str) -> HornbookError:
        advice = f"Check the connection and try again, or {self._way_round}."
        return HornbookError(
            "resource_fetch_failed", f"Could not fetch {url}: {cause}.", 502, [advice]
        )
