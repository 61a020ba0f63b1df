"""Markdown with maths as HTML that is safe to put in a page, whoever wrote it.

HTML in the text stays text, and nothing here makes a browser fetch anything.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Final

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from hornbook.server.learner.pages import formulas
from hornbook_kernel.step_protocol.citations import MARKER

# In 2*3*4 and 2**3 the stars multiply, and [[1]] is a question's blank, even before a bracket.
_LITERAL: Final = re.compile(
    r"(?<=[0-9A-Za-z)])\*(?=[0-9A-Za-z(])|(?<=[0-9])\*\*(?=[0-9])|\[\[[0-9]+\]\]"
)

_TEXT_TAGS: Final = "a blockquote br code em h3 hr li ol p pre s strong sup ul"
_TABLE_TAGS: Final = "table tbody td th thead tr"
_MATHS_TAGS: Final = (
    "math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow "
    "mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
_MATHS_ATTRIBUTES: Final = (
    "accent accentunder depth display displaystyle form height largeop linethickness lspace "
    "mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy style "
    "symmetric width"
)
_CLEANER: Final = nh3.Cleaner(
    tags=set(f"{_TEXT_TAGS} {_TABLE_TAGS} {_MATHS_TAGS}".split()),
    attributes={tag: set(_MATHS_ATTRIBUTES.split()) for tag in _MATHS_TAGS.split()}
    | {"a": {"href"}, "ol": {"start"}, "sup": {"title"}, "td": {"style"}, "th": {"style"}},
    filter_style_properties={"text-align", "justify-items", "padding-left", "padding-right"}
    | {f"border-{side}" for side in ("top", "right", "bottom", "left")},
    set_tag_attribute_values={
        "a": {"target": "_blank"},
        **{tag: {"dir": "auto"} for tag in ("p", "ol", "ul", "h3")},
    },
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
)


def block_html(text: str, sources: Mapping[int, str] | None = None) -> str:
    """`sources` are the titles, by number, that the text may cite as [1]."""
    shielded = formulas.shield(replace_surrogates(text))
    html = _MARKDOWN.render(shielded, {"sources": sources or {}})
    return _CLEANER.clean(formulas.unshield(html))


def inline_html(text: str) -> str:
    """For a phrase such as a choice, where `- 5` and `3.` begin no list."""
    return _CLEANER.clean(_MARKDOWN.renderInline(replace_surrogates(text), {"sources": {}}))


def replace_surrogates(text: str) -> str:
    """UTF-8 has no way to hold half a surrogate pair."""
    return text.encode(errors="replace").decode()


def _inline_rule(
    pattern: re.Pattern[str], html: Callable[[re.Match[str], Mapping[int, str]], str]
) -> Callable[[StateInline, bool], bool]:
    def rule(state: StateInline, silent: bool) -> bool:
        # A silent call asks where a link's text ends, and brackets must count there.
        if silent or not (found := pattern.match(state.src, state.pos, state.posMax)):
            return False
        state.push("html_inline", "", 0).content = html(found, state.env["sources"])
        state.pos = found.end()
        return True

    return rule


def _formula(found: re.Match[str], _: object) -> str:
    return formulas.to_mathml(found)


def _cited(found: re.Match[str], sources: Mapping[int, str]) -> str:
    numbers = [int(digits) for digits in re.findall("[0-9]+", found[0])]
    if not all(number in sources for number in numbers):
        return found[0]
    titles = "; ".join(sources[number] for number in numbers)
    return f'<sup title="{escape(replace_surrogates(titles))}">{found[0]}</sup>'


def _picture_as_link(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    address = escape(str(tokens[index].attrs["src"]))
    return f'<a href="{address}">{escape(tokens[index].content) or address}</a>'


def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20})
    # A line such as `[1]: a source` would vanish as a reference, and an indented one be code.
    # A line that is only `=` would vanish too, and make the line above it a heading.
    markdown.disable(["reference", "code", "lheading"])
    rules = markdown.inline.ruler
    rules.before("escape", "formula", _inline_rule(formulas.FORMULA, _formula))
    rules.before("emphasis", "literal", _inline_rule(_LITERAL, lambda found, _: found[0]))
    rules.after("link", "citation", _inline_rule(MARKER, _cited))
    markdown.add_render_rule("image", _picture_as_link)
    # The page has its own outline, below which every heading of a text belongs.
    markdown.add_render_rule("heading_open", lambda *_: "<h3>")
    markdown.add_render_rule("heading_close", lambda *_: "</h3>")
    return markdown


_MARKDOWN: Final = _markdown()
