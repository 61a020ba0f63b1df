"""An HTML page as Markdown, with its links, pictures and title. Call these off the event loop.

Both raise `http_response_too_large` for a page past the limits, and `http_timeout`.
"""

from typing import Final

from hornbook_kernel.values import Map

_SECONDS_FOR_A_FILE: Final = 30


def to_markdown(html: str, base_url: str) -> str:
    """The whole of a page, less its navigation."""
    from hornbook.services.web.markdown import markdown_of
    from hornbook.services.web.page import Page

    return markdown_of(Page(html, base_url, _SECONDS_FOR_A_FILE), region=None)


def read_page(html: str, url: str, seconds: float) -> Map:
    """The Markdown of the page's main region, and the links and pictures of all of it."""
    from hornbook.services.web.markdown import markdown_of
    from hornbook.services.web.page import Page

    page = Page(html, url, seconds)
    found: Map = {"links": page.links(), "images": page.images(), "title": page.title()}
    return {"markdown": markdown_of(page, page.main_region()), **found}
