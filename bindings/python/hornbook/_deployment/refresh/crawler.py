"""Fetching from the public web as a good guest: one request at a time, as robots.txt allows."""

import time
from asyncio import sleep
from dataclasses import dataclass
from typing import Final

from protego import Protego

from hornbook.services.web.bodies import media_type, read_body
from hornbook.services.web.client import final_response
from hornbook_kernel.addresses import Url, public_url
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB
from hornbook_kernel.requests import FetchRequest

SECONDS: Final = 20

_LONGEST_PAUSE: Final = 30
_ANY_ROBOT: Final = "*"


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str
    """Where any redirects ended."""
    media_type: str
    charset: str | None
    content: bytes


class StatusError(HornbookError):
    """The site answered, and not with what was asked for."""

    def __init__(self, status: int) -> None:
        super().__init__("http_fetch_failed", f"The site answered with status {status}.", status)

    @property
    def is_gone(self) -> bool:
        return self.status in (404, 410)

    @property
    def is_busy(self) -> bool:
        return self.status in (429, 503)


class Crawler:
    def __init__(self, delay: float) -> None:
        self._delay = delay
        self._robots: dict[str, Protego] = {}
        self._last_visit: dict[str, float] = {}

    async def get(self, address: str, most_bytes: int = MIB) -> Fetched:
        """Raises `StatusError`, `robots_refused` or an `http_*` error."""
        url = public_url(address)
        robots = await self._check_robots(url)
        fetched = await self._get(url, most_bytes, robots.crawl_delay(_ANY_ROBOT) or 0)
        await self._check_robots(public_url(fetched.url))
        return fetched

    async def robots(self, url: Url) -> Protego:
        """A file that cannot be read allows everything."""
        if url.origin not in self._robots:
            try:
                file = await self._get(public_url(f"{url.origin}/robots.txt"), MIB, 0)
                text = file.content.decode("utf-8-sig", "replace")
            except HornbookError:
                text = ""
            self._robots[url.origin] = Protego.parse(text)
        return self._robots[url.origin]

    async def _check_robots(self, url: Url) -> Protego:
        robots = await self.robots(url)
        if not robots.can_fetch(str(url), _ANY_ROBOT):
            raise HornbookError("robots_refused", "The site's robots.txt does not allow it.")
        return robots

    async def _get(self, url: Url, most_bytes: int, crawl_delay: float) -> Fetched:
        if (last := self._last_visit.get(url.origin)) is not None:
            pause = min(max(self._delay, crawl_delay), _LONGEST_PAUSE)
            await sleep(last + pause - time.monotonic())
        request = FetchRequest(method="GET", url=str(url), timeout_ms=SECONDS * 1000)
        try:
            async with final_response(request, public_url, upgrade=False) as response:
                if not response.is_success:
                    raise StatusError(response.status_code)
                content = await read_body(response, most_bytes)
                kind, charset = media_type(response), response.charset_encoding
                return Fetched(str(response.url), kind, charset, content)
        finally:
            self._last_visit[url.origin] = time.monotonic()
