"""A reply's sources listed under its text, for a channel that can show nothing but text."""

import re
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.step_protocol.citations import MARKER, marker_numbers, one_line
from hornbook_kernel.values import Value, as_map, as_text, to_text
from hornbook_kernel.wording import Wording

STYLES: Final = ("none", "markdown", "text")

# A relative address has no scheme, nor an `&` with which Markdown could spell one.
_WEB_OR_RELATIVE: Final = re.compile(r"https?://|(?!\s|//)[^:&/?#]*+(?:[/?#]|\Z)", re.I | re.A)
_NEVER_IN_A_LINK: Final = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\\]")
_NEEDS_BRACKETS: Final = re.compile(r"[\s()<>]")
_UP_TO_MARKUP: Final = re.compile(r"\A[0-9]++(?=[.)] )|\A(?=[#+-])|(?=[\\\[\]*_`<>&~])")
_MARKER_OR_ITS_BANG: Final = re.compile(f"{MARKER.pattern}|!(?={MARKER.pattern})")


def with_source_list(text: str, citations: list[Value], style: str, wording: Wording) -> str:
    """Raises `invalid_sources` for a style that is not one of `STYLES`."""
    if style not in STYLES:
        message = f'The style of a source list is one of {", ".join(STYLES)}, not "{style}".'
        raise HornbookError("invalid_sources", message, 400)
    if style == "none" or not citations:
        return text
    heading, untitled = wording("knowledge.sources"), wording("knowledge.untitled")
    sources = {
        to_text(cited.get("index")): (
            one_line(to_text(cited.get("title"))) or untitled,
            _safe_link(as_text(cited.get("link"))),
        )
        for cited in map(as_map, citations)
    }
    return (_as_text if style == "text" else _as_markdown)(text, heading, sources)


def _safe_link(link: str) -> str:
    return link if _WEB_OR_RELATIVE.match(link) and not _NEVER_IN_A_LINK.search(link) else ""


def _as_text(text: str, heading: str, sources: dict[str, tuple[str, str]]) -> str:
    lines = [f"[{n}] {title}{link and f' — {link}'}" for n, (title, link) in sources.items()]
    return "\n".join([text, "", f"{heading}:", *lines])


def _as_markdown(text: str, heading: str, sources: dict[str, tuple[str, str]]) -> str:
    def linked(label: str, number: str) -> str:
        link = sources[number][1] if number in sources else ""
        if _NEEDS_BRACKETS.search(link):
            link = f"<{link.replace('<', '%3C').replace('>', '%3E')}>"
        return f"[{label}]({link})" if link else label

    def marker(found: re.Match[str]) -> str:
        if found[0] == "!":
            # Left bare, it would turn the link after it into a picture.
            return "\\!"
        numbers = [str(number) for number in marker_numbers(found)]
        if sources.keys().isdisjoint(numbers):
            return found[0]
        return "".join(linked(f"[{number}]", number) for number in numbers)

    lines = [f"{n}. {linked(_escaped(title), n)}" for n, (title, _) in sources.items()]
    return "\n".join([_MARKER_OR_ITS_BANG.sub(marker, text), "", f"**{heading}**", *lines])


def _escaped(title: str) -> str:
    return _UP_TO_MARKUP.sub(r"\g<0>\\", title)
