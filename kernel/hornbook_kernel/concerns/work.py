"""Reading work that is saved again and again, so that each concern is raised once (CONC-19)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from hornbook_kernel.concerns.concern import LEVELS, Concern
from hornbook_kernel.concerns.reader import read_concern
from hornbook_kernel.concerns.school import SchoolPhrases

_SENTENCE_END: Final = re.compile(r"[.!?。！？\n]+")


@dataclass(frozen=True, slots=True)
class WorkConcern:
    concern: Concern
    passage: str
    """The lines that the save added or changed."""


def read_work(text: str, before: str, phrases: SchoolPhrases | None = None) -> WorkConcern | None:
    """Give the concern that saving `text` over `before` raises, or None if there is no new one."""
    lines, earlier = text.split("\n"), before.split("\n")
    added, removed = _lines_not_in(lines, earlier), _lines_not_in(earlier, lines)
    if (found := read_concern(added, phrases)).level == "none":
        return None
    known = read_concern(removed, phrases)
    is_new = (
        LEVELS.index(found.level) > LEVELS.index(known.level)
        or not set(found.kinds) <= set(known.kinds)
        or _count_concerning(added, phrases) > _count_concerning(removed, phrases)
    )
    return WorkConcern(found, added) if is_new else None


def _lines_not_in(lines: Sequence[str], others: Sequence[str]) -> str:
    known = {"", *others}
    return "\n".join(line for line in lines if line not in known)


def _count_concerning(text: str, phrases: SchoolPhrases | None) -> int:
    sentences = _SENTENCE_END.split(text)
    return sum(read_concern(sentence, phrases).level != "none" for sentence in sentences)
