"""Turning docstrings and help texts into Markdown."""

import re


def table_row(*cells: str) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"


def prose(text: str) -> str:
    """Give text as Markdown for a page in docs/reference/.

    The path of a guide or a chapter becomes a link, and `<` cannot open an HTML tag.
    """
    pieces = re.split(r"(`[^`]*`)", text)
    pieces[::2] = [
        re.sub(r"\b(?:docs|spec)/[\w/-]+\.md\b", r"[\g<0>](../../\g<0>)", piece.replace("<", r"\<"))
        for piece in pieces[::2]
    ]
    return "".join(pieces)
