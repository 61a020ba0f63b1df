"""Slugs: the form that a title takes in an address or a file's name."""

import re
from typing import Final

_SEPARATORS: Final = re.compile("[^a-z0-9]+")


def slugify(title: str, longest: int | None = None) -> str:
    """Give the title's ASCII letters and digits, in lower case, with a hyphen for each gap.

    The result can be empty. Addresses that people have saved depend on it, so it never changes.
    """
    return _SEPARATORS.sub("-", title.lower()).strip("-")[:longest]
