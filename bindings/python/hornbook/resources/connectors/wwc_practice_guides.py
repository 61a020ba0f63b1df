"""The What Works Clearinghouse's practice guides: their recommendations, as a knowledge folder."""

import html
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Final

from bs4 import Tag
from bs4.element import PageElement

from hornbook.resources.connector import Connector, Source
from hornbook.resources.web_pages import KNOWLEDGE, knowledge_folder, read_page
from hornbook.services.web.page import Page, attribute, one_line
from hornbook_kernel.values.slugs import slugify

_SITE: Final = "https://ies.ed.gov/ncee/wwc"
_GUIDE: Final = re.compile(r"PracticeGuide/([0-9]+)", re.IGNORECASE)
_RECOMMENDATION: Final = re.compile(r"\Apgr([0-9]+)\Z")
_AFTER_IT: Final = re.compile(r"pgr[0-9]+(?:DetailContainer)?")
_RELEASED: Final = re.compile("Released:")


def fetch(source: Source) -> None:
    listing = read_page(source, f"{_SITE}/practiceguides")
    numbers = dict.fromkeys(_GUIDE.findall(str(listing.tree)))
    for number in numbers:
        if source.has(url := f"{_SITE}/PracticeGuide/{number}"):
            page = read_page(source, url)
            if recommendations := list(_recommendations(page)):
                title = re.sub(r"\AWWC\s*\|\s*", "", page.title())
                name = slugify(title, 80)
                # Two editions of a guide may share a title.
                if not name or f"{KNOWLEDGE}/{name}.md" in source.saved:
                    name = f"{name or 'guide'}-{number}"
                parts = [f"# {title}", *_opening(page, url), *recommendations]
                source.save(f"{KNOWLEDGE}/{name}.md", "\n\n".join(parts) + "\n")
    if not (source.saved or source.missing):
        raise ValueError("it has no recommendation" if numbers else "it links to no guide")


def _opening(page: Page, url: str) -> Iterator[str]:
    released = ""
    if label := page.tree.find(string=_RELEASED):
        # The date follows in the same text, or else in the next.
        date = label.partition("Released:")[2].strip() or label.find_next(string=re.compile(r"\S"))
        released = f", released {one_line(date or '')}"
    yield f"A What Works Clearinghouse practice guide{released}. In the public domain. From {url}"
    if description := page.tree.find("meta", attrs={"name": "description"}):
        # The site escapes it twice.
        yield one_line(html.unescape(attribute(description, "content")))


def _recommendations(page: Page) -> Iterator[str]:
    for start in page.tree.find_all("div", id=_RECOMMENDATION):
        number = attribute(start, "id").removeprefix("pgr")
        own = [each for each in takewhile(_is_within, start.next_elements) if isinstance(each, Tag)]
        texts = (each for each in own if "pgrText" in attribute(each, "class").split())
        if text := next((one_line(each.get_text()) for each in texts), ""):
            alts = (attribute(each, "alt") for each in own)
            rating = next((f" ({alt})" for alt in alts if "Evidence" in alt), "")
            yield f"## Recommendation {number}{rating}\n\n{text}"
            if link := page.tree.select_one(f"#pgr{number}Detail a[href^=http]"):
                yield f"More: {attribute(link, 'href')}"


def _is_within(element: PageElement) -> bool:
    return not (isinstance(element, Tag) and _AFTER_IT.fullmatch(attribute(element, "id")))


CONNECTOR: Final = Connector(id="wwc-practice-guides", fetch=fetch, use=knowledge_folder)
