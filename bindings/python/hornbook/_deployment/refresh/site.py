"""One website of a knowledge base: which pages to read, and which old copies stay."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from hornbook._deployment.refresh.crawler import Crawler, StatusError
from hornbook._deployment.refresh.pages import page_text
from hornbook._deployment.refresh.sitemaps import SITEMAP_BYTES, read_sitemap
from hornbook._io import clock
from hornbook_kernel.addresses import UrlError, public_url, read_url
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, as_list, as_text, is_number, iso_time, parse_time

# For each kind of site, the usual `max_pages` and the greatest.
_PAGES: Final = {"sitemap": (5000, 20_000), "crawl": (50, 1000)}
_MOST_SITEMAPS: Final = 60
_NOT_A_PAGE: Final = re.compile(
    r"\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4[av]|wav|ogg|webm|mov|avi"
    r"|docx?|xlsx?|pptx?|od[tsp]|pdf|zip|gz|css|m?js|xml)\Z",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class SavedPage:
    url: str
    title: str | None
    content: bytes
    read_at: str | None


@dataclass
class SiteReport:
    knowledge_base: str
    url: str
    read: int = 0
    kept: int = 0
    gone: int = 0
    failed: list[dict[str, str]] = field(default_factory=list)
    left: int = 0
    """Pages for which the package had no room."""
    stopped: str | None = None
    """Why the site was left early."""


class SiteRefresh:
    """After `run`, `pages` is the new snapshot. Its pages took their bytes from `room`."""

    def __init__(
        self, base: str, site: Map, old: Iterable[SavedPage], crawler: Crawler, room: int
    ) -> None:
        self.report = SiteReport(base, as_text(site["url"]))
        self.pages: list[SavedPage] = []
        self.room = room
        self._site = site
        self._kind = as_text(site.get("kind")) or "crawl"
        self._crawler = crawler
        self._old = {_plain(page.url): page for page in old}
        self._prefix = _plain(as_text(site.get("path_prefix")))
        self._waiting: list[str] = []
        self._changed_at: dict[str, float | None] = {}
        self._landed: set[str] = set()

    async def run(self) -> None:
        start = _plain(self.report.url)
        if self._kind == "sitemap":
            await self._read_sitemaps(start)
        else:
            listed = as_list(self._site.get("urls")) if self._kind == "list" else []
            for address in listed or [start]:
                self._add(_plain(as_text(address)))
        # A crawl adds to the list while it is walked.
        for done, address in enumerate(self._waiting):
            if self.report.stopped:
                break
            if self.report.left:
                self.report.left += sum(rest not in self._old for rest in self._waiting[done:])
                break
            await self._visit(address)
        for address in list(self._old):
            self._keep(address)

    async def _read_sitemaps(self, start: str) -> None:
        try:
            url = public_url(start)
        except HornbookError as error:
            self._fail(start, error)
            return
        found = [start]
        if not url.path.lower().endswith(".xml"):
            named = (await self._crawler.robots(url)).sitemaps
            found = list(dict.fromkeys(named)) or [f"{url.origin}/sitemap.xml"]
        for number, address in enumerate(found):
            if number == _MOST_SITEMAPS or self.report.stopped:
                return
            try:
                sitemap = read_sitemap((await self._crawler.get(address, SITEMAP_BYTES)).content)
            except HornbookError as error:
                self._fail(address, error)
                continue
            found += [new for new in sitemap.sitemaps[:_MOST_SITEMAPS] if new not in found]
            for page, changed_at in sitemap.pages.items():
                if (page := _plain(page)).startswith(self._prefix or "https://"):
                    self._add(page, changed_at)
        # Only a sitemap that was read whole shows that a page has been taken down.
        if not self.report.failed:
            unlisted = self._old.keys() - self._changed_at.keys()
            self.report.gone += len(unlisted)
            for address in unlisted:
                del self._old[address]

    def _add(self, address: str, changed_at: float | None = None) -> None:
        if self._kind in _PAGES:
            usual, greatest = _PAGES[self._kind]
            asked = self._site.get("max_pages")
            if len(self._waiting) >= min(asked if is_number(asked) else usual, greatest):
                return
        if address not in self._changed_at:
            self._changed_at[address] = changed_at
            self._waiting.append(address)

    async def _visit(self, address: str) -> None:
        old, changed_at = self._old.get(address), self._changed_at[address]
        read_at = parse_time(old.read_at) if old else None
        if changed_at is not None and read_at is not None and changed_at <= read_at:
            self._keep(address)
            return
        try:
            await self._read(address)
        except HornbookError as error:
            if isinstance(error, StatusError) and error.is_gone:
                self._old.pop(address, None)
                self.report.gone += 1
            else:
                self._fail(address, error)
                self._keep(address)

    async def _read(self, address: str) -> None:
        fetched = await self._crawler.get(address)
        if fetched.url in self._landed:
            # Two addresses lead to one page.
            self._old.pop(address, None)
            return
        text = page_text(fetched)
        if self._kind == "crawl":
            for link in filter(self._is_to_be_crawled, map(_plain, text.links)):
                self._add(link)
        if not text.markdown:
            raise HornbookError("empty_page", "The page has no text.")
        self._landed.add(fetched.url)
        content = f"{text.markdown}\n".encode("utf-8", "replace")
        now = iso_time(clock.now())
        if self._save(SavedPage(address, text.title or None, content, now)):
            self._old.pop(address, None)
            self.report.read += 1
        elif address in self._old:
            self._fail(
                address, HornbookError("no_room", "The package is too full to hold this page.")
            )
        else:
            self.report.left += 1

    def _is_to_be_crawled(self, link: str) -> bool:
        start, url = read_url(self.report.url), read_url(link)
        folder = start.origin + start.path.rpartition("/")[0] + "/"
        is_inside = url.origin == start.origin and link.startswith(self._prefix or folder)
        return is_inside and not _NOT_A_PAGE.search(url.path)

    def _keep(self, address: str) -> None:
        if old := self._old.pop(address, None):
            if self._save(old):
                self.report.kept += 1
            else:
                self.report.left += 1

    def _save(self, page: SavedPage) -> bool:
        if fits := len(page.content) <= self.room:
            self.room -= len(page.content)
            self.pages.append(page)
        return fits

    def _fail(self, address: str, error: HornbookError) -> None:
        self.report.failed.append({"url": address, "reason": error.message})
        if isinstance(error, StatusError) and error.is_busy:
            self.report.stopped = error.message


def _plain(address: str) -> str:
    """One spelling for each page, with no fragment. What is no address stays as it is."""
    try:
        url = read_url(address)
    except UrlError:
        return address
    return str(url) if url.host and not url.has_credentials else address
