"""A page's text as Markdown, by markdownify.

Lists, tables and preformatted text are written here, since the library's own take time that
grows with the square of their length.
"""

import re
from collections.abc import Set
from typing import Final

from bs4.element import NavigableString, Tag
from markdownify import MarkdownConverter

from hornbook.services.web.page import Page, attribute, one_line

_FURNITURE: Final = frozenset(
    {"noscript", "svg", "head", "title", "nav", "aside", "button", "dialog", "select"}
    | {"textarea", "iframe", "object"}
)
_PARAGRAPHS: Final = (
    *("p", "div", "section", "article", "main", "header", "footer", "blockquote", "figure"),
    *("figcaption", "dl", "dt", "dd", "address", "details", "summary", "form", "fieldset"),
)
_CONVERTED: Final = (
    *("h1", "h2", "h3", "h4", "h5", "h6", "br", "hr", "ul", "ol", "li", "a", "img", "pre", "sup"),
    *("div", "table", "caption", "tr", "td", "th"),
)
_MOST_INDENTS: Final = 8
_SPACES: Final = re.compile(r"\s+")


def markdown_of(page: Page, region: Tag | None) -> str:
    """The text of the region; with none, that of the page less its first header and last footer."""
    if region is None:
        for banner in [*page.tree.find_all("header")[:1], *page.tree.find_all("footer")[-1:]]:
            banner.extract()
    root = region or page.tree
    for element in root.find_all(True):
        if element.name in _PARAGRAPHS:
            element.name = "div"
    lines = _Converter(page).process_tag(root, set()).strip().split("\n")
    return "\n".join(map(str.rstrip, lines))


class _Converter(MarkdownConverter):
    def __init__(self, page: Page) -> None:
        super().__init__(convert=list(_CONVERTED), sup_symbol="^")
        self._page = page
        self._after_space = False

    def process_tag(self, node: Tag, parent_tags: Set[str]) -> str:
        self._page.check_time()
        if node.name in _FURNITURE:
            return ""
        text: str = super().process_tag(node, parent_tags)  # type: ignore[misc]
        return text

    def process_text(self, el: NavigableString, parent_tags: Set[str]) -> str:
        if "pre" in parent_tags:
            return str(el)
        text = _SPACES.sub(" ", super().process_text(el, parent_tags))  # type: ignore[misc]
        if self._after_space:
            text = text.lstrip()
        if text:
            self._after_space = text.endswith(" ")
        return text

    def escape(self, text: str, parent_tags: Set[str]) -> str:
        return text

    def convert_hN(self, n: int, el: Tag, text: str, parent_tags: Set[str]) -> str:  # noqa: N802
        if "_inline" in parent_tags:
            return f" {text} "
        return f"\n\n{'#' * n} {one_line(text)}\n\n" if text.strip() else ""

    def convert_br(self, el: Tag, text: str, parent_tags: Set[str]) -> str:
        self._after_space = True
        return " " if "_inline" in parent_tags else "\n"

    def convert_a(self, el: Tag, text: str, parent_tags: Set[str]) -> str:
        url = attribute(el, "href")
        if not url or not text.strip() or "pre" in parent_tags:
            return text
        before, after = (" " if end.isspace() else "" for end in (text[0], text[-1]))
        return f"{before}[{one_line(text)}]({url}){after}"

    def convert_img(self, el: Tag, text: str, parent_tags: Set[str]) -> str:
        if not (url := attribute(el, "src")):
            return ""
        self._after_space = False
        return f"![{one_line(attribute(el, 'alt'))}]({url})"

    def convert_pre(self, el: Tag, text: str, parent_tags: Set[str]) -> str:
        code = text.lstrip("\r\n").rstrip()
        return f"\n\n```\n{code}\n```\n\n" if code and "pre" not in parent_tags else code

    def convert_li(self, el: Tag, text: str, parent_tags: Set[str]) -> str:
        mark = "1. " if el.parent and el.parent.name == "ol" else "- "
        depth = sum(parent.name == "li" for parent in el.parents)
        item = text.strip().replace("\n", "\n  ") if depth < _MOST_INDENTS else text.strip()
        return item and f"{mark}{item}\n"

    def convert_tr(self, el: Tag, text: str, parent_tags: Set[str]) -> str:
        return text.removesuffix(" | ") + "\n"

    def convert_td(self, el: Tag, text: str, parent_tags: Set[str]) -> str:
        return one_line(text) + " | "

    convert_th = convert_td
