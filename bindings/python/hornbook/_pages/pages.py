"""Filling the HTML templates. Every value is escaped, and a missing one is an error.

A page extends `base.html`, which inlines `page.css`. `parts.html` has the macros that pages share.
"""

import json
import re
from collections.abc import Iterator
from functools import cache, partial
from typing import Final

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from hornbook_kernel.evidence.suggestions.levels import LEVEL_NAMES

_OWN: Final = "hornbook._pages"
_PIECE_LENGTH: Final = 65_536
# HTML has no way to hold control characters or half a surrogate pair.
_UNWRITABLE: Final = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def render(template: str, package: str = _OWN, /, **values: object) -> str:
    """The page as text that can be saved as UTF-8 or printed, with the same result.

    Another package's templates can build on these.
    """
    return _writable(load_templates(package).get_template(template).render(values))


def render_in_pieces(template: str, /, **values: object) -> Iterator[str]:
    """Give the text of `render` a piece at a time, for a page that may be too large to hold."""
    piece = ""
    for text in load_templates(_OWN).get_template(template).generate(values):
        piece += str.__str__(text)  # Adding markup to a plain text would escape the plain text.
        if len(piece) >= _PIECE_LENGTH and not piece.endswith("\r"):
            yield _writable(piece)
            piece = ""
    yield _writable(piece)


def _writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))


def plain_sections(text: str) -> str:
    """Show each section's id in a text as a teacher would say it: `sec_support` is "support"."""
    return re.sub(r"\bsec_(?=\w)", "", text)


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


@cache
def load_templates(package: str, *, is_html: bool = True) -> Environment:
    """Give the environment for a package's `templates` folder. Only HTML is escaped."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(_OWN)]),
        autoescape=is_html,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["counted"] = counted
    templates.filters["json"] = partial(json.dumps, ensure_ascii=False, indent=2)
    templates.filters["plain_sections"] = plain_sections
    templates.globals["LEVEL_NAMES"] = LEVEL_NAMES
    return templates
