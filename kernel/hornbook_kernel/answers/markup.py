"""A text without the Markdown and HTML that a page would not show (ANS-39).

Nothing moves: what is taken out is replaced by as many zero-width spaces, which fold to nothing.
"""

import html
import re
from typing import Final

NOTHING: Final = "\u200b"

_PAIRED: Final = re.compile(
    r"""
      (\*\*\*|\*\*|__|~~|`) (?=\S) ([^\n]{1,200}?) (?<=\S) \1
    | (?<![\w)*]) ([*_]) (?=[^\s*_]) ([^\n*_]{1,200}) (?<=\S) \3
    | ([*_]) (?=\w) ([^\s*_]{1,200}) \5 (?![\w({*])
    | (\\(?:math|text)(?:bf|it|rm)\{) ([0-9]{1,30}) \}
    | (\[) ([^\[\]\n]{1,200}) \]\((?:https?:|\#)[^()\s]{0,200}\)
    """,
    re.VERBOSE,
)
_TAG: Final = re.compile(
    r"</?(?:b|i|u|em|strong|span|mark|code|small|big|wbr)\b[^<>]{0,200}>|<!--[^<>]{0,200}-->"
)
_ENTITY: Final = re.compile(r"&(?:#[0-9]{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
_OPENER: Final = re.compile(r"[*_~`\\\[<&]")
"""Each kind of markup above starts with one of these."""


def without_markup(text: str) -> str:
    if not _OPENER.search(text):
        return text
    text = _TAG.sub(lambda tag: NOTHING * len(tag[0]), text)
    text = _ENTITY.sub(lambda code: html.unescape(code[0]).ljust(len(code[0]), NOTHING), text)
    for _ in range(2):  # Emphasis may lie inside emphasis.
        text, count = _PAIRED.subn(_content, text)
        if not count:
            break
    return text


def _content(pair: re.Match[str]) -> str:
    group = pair.lastindex or 0
    before = NOTHING * (pair.start(group) - pair.start())
    return (before + pair[group]).ljust(len(pair[0]), NOTHING)


def without_delimiters(text: str) -> str:
    """Replace LaTeX's `$$` by spaces, so that it is not read as a currency sign."""
    return text.replace("$$", "  ")
