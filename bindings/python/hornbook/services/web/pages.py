"""An HTML page as Markdown, with its links, pictures and title. Call these off the event loop."""

from hornbook_kernel.values import Map


def to_markdown(html: str, base_url: str) -> str:
    """The whole of a page. Raises `http_response_too_large` past the limits in `page`."""
    from hornbook.services.web.markdown import markdown_of
    from hornbook.services.web.page import Page

    return markdown_of(Page(html, base_url), region=None)


def read_page(html: str, url: str) -> Map:
    """The Markdown of the page's main region, and the links and pictures of all of it."""
    from hornbook.services.web.markdown import markdown_of
    from hornbook.services.web.page import Page

    page = Page(html, url)
    return {
        "markdown": markdown_of(page, page.main_region()),
        "links": page.links(),
        "images": page.images(),
        "title": page.title(),
    }
