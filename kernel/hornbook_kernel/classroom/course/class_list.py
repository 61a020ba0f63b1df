"""Which learner each row of a class list stands for (COURSE-33)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from hornbook_kernel.classroom.course.entries import entry_key
from hornbook_kernel.classroom.course.names import given_name_first, is_same_name
from hornbook_kernel.errors import HornbookError


class ListRow(NamedTuple):
    name: str
    section: str | None = None
    """The section's name."""
    student_id: str | None = None
    """The school's own number for the learner."""


class KnownLearner(NamedTuple):
    row: ListRow
    listed: bool


def id_key(student_id: str | None) -> str:
    """Give the key by which IDs are compared.

    Leading zeros do not count, since a spreadsheet drops them.
    """
    key = entry_key(student_id)
    return key.lstrip("0") or key[:1]


def match_rows(rows: Sequence[ListRow], known: Sequence[KnownLearner]) -> list[int | None]:
    """For each row, give the place of the learner whom it names, or None for a new learner."""
    _refuse_twins(rows)
    by_id = {id_key(each.row.student_id): at for at, each in enumerate(known)}
    by_id.pop("", None)
    matches = [by_id.get(id_key(row.student_id)) for row in rows]
    for row, at in zip(rows, matches, strict=True):
        if at is not None and not is_same_name(row.name, name := known[at].row.name):
            raise _unclear(
                f"The student ID {row.student_id} is “{name}” here, and “{row.name}” in this "
                "list. If that is one learner, change their name on their page first. If the "
                "column holds no student IDs, choose None for it."
            )
    by_name: defaultdict[str, list[int]] = defaultdict(list)
    for at, each in enumerate(known):
        by_name[given_name_first(each.row.name)].append(at)
    taken = set(matches)
    unlisted = [at for at, each in enumerate(known) if each.row.name and not each.listed]
    waiting = [(place, row) for place, row in enumerate(rows) if matches[place] is None]
    for place, row in waiting:
        rivals = [each for _, each in waiting if is_same_name(each.name, row.name)]
        same = by_name[key := given_name_first(row.name)]
        if not same and len(rivals) == 1:
            same = [at for at in unlisted if is_same_name(known[at].row.name, row.name)]
        if row.student_id:
            same = [at for at in same if not known[at].row.student_id]
        free = [at for at in same if at not in taken]
        twins = [each for each in rivals if given_name_first(each.name) == key]
        matches[place] = _choose(row, twins, free, known)
        taken.add(matches[place])
    return matches


def _choose(
    row: ListRow, twins: Sequence[ListRow], free: list[int], known: Sequence[KnownLearner]
) -> int | None:
    """Choose a row's learner.

    `twins` are the rows of this name that no ID has matched, this one included.
    """
    free = [at for at in free if known[at].listed] or free
    if not free or len(free) == len(twins) == 1:
        return next(iter(free), None)
    sections = [entry_key(each.section) for each in twins]
    own = [at for at in free if entry_key(known[at].row.section) == entry_key(row.section)]
    if len(own) == sections.count(entry_key(row.section)) == 1:
        return own[0]
    if not own and all(entry_key(known[at].row.section) in sections for at in free):
        return None
    raise _unclear(
        f"More than one learner is called “{row.name}”, and it is not clear which is which. "
        "Add student IDs to the list, and type the ID on the page of each who is already here."
    )


def _refuse_twins(rows: Sequence[ListRow]) -> None:
    ids = Counter(id_key(row.student_id) for row in rows)
    names = Counter(given_name_first(row.name) for row in rows)
    for row in rows:
        if row.student_id and (count := ids[id_key(row.student_id)]) > 1:
            raise _unclear(f"The student ID {row.student_id} is on the list {count} times.")
        if not row.student_id and (count := names[given_name_first(row.name)]) > 1:
            raise _unclear(
                f"“{row.name}” is on the list {count} times, and would be one learner. Choose a "
                "column of student IDs or for the rest of the name, or add an initial in your list."
            )


def _unclear(message: str) -> HornbookError:
    return HornbookError("unclear_class_list", message, 400)
