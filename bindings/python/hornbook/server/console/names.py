"""Learners' and sections' names in place of their ids, for the teacher's eyes only."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

from sqlalchemy import Connection

from hornbook._store import learners, sections
from hornbook._store.learners import Learner
from hornbook._store.sections import Section
from hornbook_kernel.classroom.course.names import given_name_first, name_order

_ID: Final = re.compile(r"(?:lrn|sec)_[A-Za-z0-9_-]+")
_MADE_SECTION: Final = re.compile("sec_[0-9a-f]{24}")
_VISITOR: Final = re.compile(r"chat:([0-9a-f]{6})[0-9a-f]{26}")
_TAG: Final = slice(len("lrn_"), len("lrn_") + 6)


@dataclass(frozen=True)
class Roster:
    learners: list[Learner]
    """In order of name."""
    sections: list[Section]
    names: Mapping[str, str]
    """By id. No two learners have the same."""

    @property
    def has_list(self) -> bool:
        return any(learner.listed for learner in self.learners)

    def named(self, text: str) -> str:
        text = _VISITOR.sub(r"Visitor \1", text)
        return _ID.sub(lambda found: self.names.get(found[0]) or _unknown(found[0]), text)


def read_roster(db: Connection, course: str) -> Roster:
    known, own_sections = learners.list_in_course(db, course), sections.list_in_course(db, course)
    counts = Counter(given_name_first(each.name or "") for each in known)
    names = {e.id: _name(e, is_shared=counts[given_name_first(e.name or "")] > 1) for e in known}
    in_order = sorted(known, key=lambda each: (not each.name, name_order(names[each.id])))
    return Roster(in_order, own_sections, names | {each.id: each.name for each in own_sections})


def _unknown(id: str) -> str:
    return "A removed section" if _MADE_SECTION.fullmatch(id) else id


def _name(learner: Learner, is_shared: bool) -> str:
    """Never the personal code, which would let whoever sees the page in."""
    if not learner.name:
        return f"Learner {learner.id[_TAG]}"
    tag = learner.student_id or learner.id[_TAG]
    return f"{learner.name} ({tag})" if is_shared else learner.name
