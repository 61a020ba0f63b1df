"""Checking a built site: every link leads somewhere, and nothing is loaded from another host."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import lxml.html


def link_faults(site: Path) -> Iterator[str]:
    """Yield a sentence for each fault. A link to another site is allowed, and is not followed."""
    site = site.resolve()

    @cache
    def anchors(page: Path) -> set[str]:
        return set(lxml.html.parse(page).xpath("//@id"))

    @cache
    def fault(folder: Path, path: str, anchor: str) -> str | None:
        target = (folder / path).resolve()
        if not (target.is_file() and target.is_relative_to(site)):
            return "leads to no file"
        return "leads to no anchor" if anchor and anchor not in anchors(target) else None

    # The demo's script resolves its own links, and the demo has tests of its own.
    for page in sorted(set(site.rglob("*.html")) - set(site.glob("demo/**/*.html"))):
        for element, _, link, _ in lxml.html.parse(page).getroot().iterlinks():
            url = urlsplit(link)
            if url.scheme or url.netloc:
                is_loaded = element.tag != "a" and url.scheme != "data"
                found = "is loaded from another host" if is_loaded else None
            else:
                found = fault(page.parent, unquote(url.path) or page.name, unquote(url.fragment))
            if found:
                yield f"{page.relative_to(site)}: {link} {found}."
