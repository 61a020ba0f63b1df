"""A fetched page as the text that a knowledge base keeps."""

from dataclasses import dataclass
from typing import Final

from w3lib.encoding import html_to_unicode

from hornbook._deployment.refresh.crawler import SECONDS, Fetched
from hornbook.services.web.markdown import markdown_of
from hornbook.services.web.page import Page, attribute
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import as_map, as_text

_HTML: Final = ("", "text/html", "application/xhtml+xml")
_TEXT: Final = ("text/plain", "text/markdown")


@dataclass(frozen=True, slots=True)
class PageText:
    title: str
    markdown: str
    links: list[str]


def page_text(fetched: Fetched) -> PageText:
    """Of a link only its words are kept, and of a picture its alt text."""
    if fetched.media_type not in (*_HTML, *_TEXT):
        raise HornbookError("http_content_type_not_supported", f"It is {fetched.media_type}.")
    _, text = html_to_unicode(f"text/html; charset={fetched.charset or ''}", fetched.content)
    if fetched.media_type in _TEXT:
        return PageText("", text.strip(), [])
    page = Page(text, fetched.url, SECONDS)
    links = [as_text(as_map(link)["url"]) for link in page.links()]
    for link in page.tree.find_all("a"):
        link.name = "span"
    for image in page.tree.find_all("img"):
        image.name, image.string = "span", attribute(image, "alt")
    return PageText(page.title(), markdown_of(page, page.main_region()), links)
