"""Markdown as words to read aloud (SPEECH-2 to SPEECH-4)."""

import re
from typing import Final

from hornbook_kernel.values import WHITESPACE, cut, length, trim

_LONGEST: Final = 4096
_EARLIEST_BREAK: Final = 0.6 * _LONGEST
_BREAKS: Final = (". ", "! ", "? ", "。", "\n")

_SPACE: Final = f"[{WHITESPACE}]"
_LINK: Final = r"\[([^\[\]]*+)\]\((?:[^()]++|\([^()]*+\))*+\)"
# Scripts from U+2E80 on put no spaces between words, so there a mark in a word is emphasis.
_TERM: Final = r"[^\W_\u2e80-\U0010ffff]"
_OPERATOR: Final = rf"(?:(?<={_TERM})|(?<=\)))[*_~]++(?={_TERM}|\(|[-−.][0-9])|(?<= )\*(?= )"

_CLEANING: Final = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\r\n", "\n"),
        (r"(?s)```.*?```", " "),
        (f"!{_LINK}", " "),
        (_LINK, r"\1"),
        (rf"(?<!{_SPACE}){_SPACE}*+\[[0-9]++(?:[, ]++[0-9]++)*+\]", ""),
        (r"(?m)^[ \t]{0,3}(?:(?:#{1,6}|[-*+]|[0-9]++\.)[ \t]++|>[ \t]?)", ""),
        ("`", ""),
        (f"({_OPERATOR})|[*_~]++", r"\1"),
        (r"[ \t]+", " "),
        (r"\n{3,}", "\n\n"),
    ]
]


def speakable(markdown: str) -> tuple[str, bool]:
    """The words, and whether some had to be left off the end."""
    text = markdown
    for pattern, replacement in _CLEANING:
        text = pattern.sub(replacement, text)
    text = trim(text)
    if length(text) <= _LONGEST:
        return text, False
    text = cut(text, _LONGEST)
    sentences = text[: max(map(text.rfind, _BREAKS)) + 1]
    return trim(sentences if length(sentences) - 1 > _EARLIEST_BREAK else text), True
