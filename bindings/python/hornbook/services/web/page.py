"""What a page holds besides its text: its addresses, title and main region."""

import re
import time
from contextlib import suppress
from typing import Final
from urllib.parse import urljoin

from bs4 import Tag

from hornbook.services.web.tree import parse, too_large
from hornbook_kernel.addresses import read_url
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import Value

_MOST_ADDRESS_MIB: Final = 4
_HIDDEN_EMAIL: Final = "/cdn-cgi/l/email-protection#"


class Page:
    """On reading, each `href` and `src` is made absolute, or empty if it cannot be used."""

    def __init__(self, html: str, url: str, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self.tree = parse(html, self.check_time)
        self._address_room = _MOST_ADDRESS_MIB * MIB
        base = self.tree.find("base", href=True)
        self._base = url
        self._base = (base and self._web_address(attribute(base, "href"))) or url
        for element in self.tree.find_all(["a", "span"], attrs={"data-cfemail": True}):
            if element.string and (email := _revealed(attribute(element, "data-cfemail"))):
                element.name, element.string = "span", email
        for link in self.tree.find_all("a", href=True):
            link["href"] = self._link_address(attribute(link, "href"))
        for image in self.tree.find_all("img"):
            source = attribute(image, "data-src") or attribute(image, "src")
            image["src"] = source and self._web_address(source)

    def check_time(self) -> None:
        """A thread cannot be stopped from outside, so work on a page must stop itself."""
        if time.monotonic() >= self._deadline:
            raise HornbookError("http_timeout", "The page could not be read in time.", 400)

    def title(self) -> str:
        for title in self.tree.find_all("title"):
            if title.parent and title.parent.name in ("head", "body"):  # Not a drawing's.
                return one_line(title.get_text())
        return ""

    def links(self) -> list[Value]:
        """One for each address, in its first place and with its last text."""
        texts = {
            url: one_line(link.get_text())
            for link in self.tree.find_all("a")
            if (url := attribute(link, "href")).startswith("http")
        }
        return [{"url": url, "text": text} for url, text in texts.items()]

    def images(self) -> list[Value]:
        found = dict.fromkeys(
            (attribute(image, "src"), one_line(attribute(image, "alt")))
            for image in self.tree.find_all("img")
        )
        return [{"url": url, "alt": alt} for url, alt in found if url]

    def main_region(self) -> Tag | None:
        return self.tree.find("main") or self.tree.find(role="main")

    def _link_address(self, written: str) -> str:
        if email := _revealed(written.partition(_HIDDEN_EMAIL)[2]):
            return f"mailto:{email}"
        if written.lower().startswith(("mailto:", "tel:")):
            return written
        return self._web_address(written)

    def _web_address(self, written: str) -> str:
        self.check_time()
        if written.startswith("data:"):
            return ""
        # A long base is repeated in every address, which could multiply a page's size.
        self._address_room -= len(self._base) + len(written)
        if self._address_room < 0:
            raise too_large(f"{_MOST_ADDRESS_MIB} MiB of addresses")
        with suppress(ValueError):
            address, mark, fragment = urljoin(self._base, written).partition("#")
            url = read_url(address)
            if url.host and not url.has_credentials:
                return f"{url}{mark}{fragment.replace(' ', '%20')}"
        return ""


def attribute(element: Tag, name: str) -> str:
    return str(element.get(name, "")).strip()


def one_line(text: str) -> str:
    return " ".join(text.split())


def _revealed(hidden: str) -> str:
    """An email address that Cloudflare has hidden: bytes in hex, each XORed with the first."""
    if not re.fullmatch(r"(?:[0-9A-Fa-f]{2}){2,255}", hidden):
        return ""
    key, *masked = bytes.fromhex(hidden)
    return bytes(byte ^ key for byte in masked).decode("utf-8", "replace")
