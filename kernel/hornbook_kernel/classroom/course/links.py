"""The names by which a link reaches a course, an activity or a section (COURSE-1, COURSE-2)."""

import re
import unicodedata
from collections.abc import Container
from itertools import count
from typing import Final

from hornbook_kernel.classroom.course.names import without_accents
from hornbook_kernel.values import Value, as_text
from hornbook_kernel.values.slugs import slugify

_GIVEN: Final = re.compile(r"[a-z0-9][a-z0-9-]{0,63}")
_CAPITAL: Final = re.compile("[A-Z]")
_LONGEST_SLUG: Final = 60


def link_name(given: Value, title: str, fallback: str, taken: Container[str]) -> str:
    name = as_text(given)
    return name if _GIVEN.fullmatch(name) and name not in taken else slug(title, fallback, taken)


def new_course_code(given: Value, title: str, taken: Container[str]) -> str:
    """Give the code to write into a course that is added, and so has no address yet (COURSE-34)."""
    return link_name(given, without_accents(title), "course", taken)


def slug(title: str, fallback: str, taken: Container[str], most: int = _LONGEST_SLUG) -> str:
    # Case is folded first, so a capital that NFKD makes (™ is TM) is a gap.
    plain = _CAPITAL.sub(" ", unicodedata.normalize("NFKD", title.lower()))
    stem = slugify(plain, most) or fallback
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)
