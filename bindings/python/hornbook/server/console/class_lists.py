"""Finding the names, sections and student IDs in a table. The teacher sees the result first."""

import re
from dataclasses import dataclass, replace
from typing import Final

from hornbook.server.console.spreadsheets import Table
from hornbook_kernel.classroom.course import clean_entry, entry_key
from hornbook_kernel.classroom.course.class_list import ListRow
from hornbook_kernel.classroom.course.names import without_accents
from hornbook_kernel.errors import bad_request, limit_exceeded

_MOST_LEARNERS: Final = 1000
_ROWS_ABOVE_HEADINGS: Final = 10
_WHO: Final = r"(?:(?:student|pupil|learner|child|participant)s?)"
_OWN: Final = rf"{_WHO}?(?:legal|preferred)?"
_GIVEN: Final = r"(?:firstname|first|givenname|forename|prenom|vorname|nombre)s?"
_FAMILY: Final = r"(?:lastname|last|familyname|surname|nomdefamille|nachname|apellido)s?"
_BOTH: Final = rf"(?:{_FAMILY}(?:and|y)?{_GIVEN}|{_GIVEN}(?:and|y)?{_FAMILY})(?:middle|mi?)?"
_HEADINGS: Final = {
    "given": (_OWN + _GIVEN,),
    "family": (_OWN + _FAMILY,),
    "name": (
        rf"{_OWN}(?:full|display)?names?(?:{_BOTH})?|{_OWN}{_BOTH}|nom|nome|naam|nombrecompleto",
        rf"{_WHO}|eleve|schuler|alumno|estudiante",
    ),
    "section": (
        r"(?:section|class|group|period|form|homeroom)(?:name)?|classe|klasse|grupo|groupe|clase",
        r"(?:reg|register|registration|tutor|form)(?:group|class|form)|reg|registration",
    ),
    "student_id": (
        rf"(?:{_WHO}|sisuser|sis|local|admission|adm|ad|roll)(?:id|idnumber|number|no)|upn",
        "id|idnumber|matricula",
    ),
    "email": (rf"{_WHO}?email(?:address)?",),
}
"""Patterns for a heading without its accents, spaces and punctuation. The first is preferred."""

_NO_ID: Final = ("", "-", "n/a", "#n/a", "nan", "none", "null")
_NOT_LEARNERS: Final = ("points possible", "student, test")
"""The rows that a gradebook adds to its class."""


@dataclass(frozen=True)
class Layout:
    """Rows and columns count from 1, as the teacher sees them. Column 0 is none."""

    first_row: int
    name: int
    rest_of_name: int = 0
    section: int = 0
    student_id: int = 0


def guess_layout(table: Table, ask: str = "name") -> Layout:
    """`ask` is what learners will type to get in, which is the column that the list needs."""
    if not table:
        raise bad_request("The list is empty. Paste some names, or choose a file.")
    layout = _by_headings(table, ask)
    ids = [row[layout.student_id - 1] for row in table[layout.first_row - 1 :]]
    counts_rows = [cell.rstrip(".") for cell in ids] == [str(n + 1) for n in range(len(ids))]
    is_an_id = layout.student_id != layout.name and not counts_rows
    return layout if is_an_id else replace(layout, student_id=0)


def _by_headings(table: Table, ask: str) -> Layout:
    headed = [_headings(row) for row in table[:_ROWS_ABOVE_HEADINGS]]
    # A title such as "Students" may stand above the headings, which then name more.
    place = max(range(len(headed)), key=lambda at: len(headed[at]))
    found = headed[place]
    layout = Layout(place + 2, 0, 0, found.get("section", 0), found.get("student_id", 0))
    wanted = "student_id" if ask == "participant_id" else ask
    if wanted != "name" and wanted in found:
        return replace(layout, name=found[wanted])
    if "given" in found:
        rest_of_name = found.get("family", found.get("name", 0))
        return replace(layout, name=found["given"], rest_of_name=rest_of_name)
    if found == {"name": 1} and not any(table[place][1:]) and (rest := table[place + 1 :]):
        below = _without_headings(rest)
        return replace(below, first_row=place + 1 + below.first_row)
    if name := next((found[k] for k in ("name", "family", "email", "student_id") if k in found), 0):
        return replace(layout, name=name)
    return _without_headings(table)


def _headings(row: list[str]) -> dict[str, int]:
    words = [re.sub(r"[\W_]+", "", without_accents(cell)) for cell in row]
    return {
        kind: column
        for kind, patterns in _HEADINGS.items()
        for pattern in reversed(patterns)
        for column, word in reversed(list(enumerate(words, 1)))
        if re.fullmatch(pattern, word)
    }


def _without_headings(table: Table) -> Layout:
    # A row of one cell may be a name with no section, but above a column of IDs it is a title.
    titles = next((at for at, row in enumerate(table) if any(row[1:])), 0)
    if titles and (layout := _without_headings(table[titles:])).student_id == 1:
        return replace(layout, first_row=titles + 1)
    columns = list(zip(*table, strict=True))
    ids = next((at for at, cells in enumerate(columns, 1) if _holds_ids(cells, at == 1)), 0)
    others = [(at, cells) for at, cells in enumerate(columns, 1) if at != ids]
    # With no names beside them, the IDs are what the learners are known by.
    if not others or (ids == 1 and _holds_labels(others[0][1])):
        return Layout(1, 1, 0, 2 if others else 0)
    (name, names), (second, cells), (third, _) = (*others, (0, ()), (0, ()))[:3]
    # In "Lovelace, Ada" the second cell is seldom repeated, and is no label such as "7B".
    if _holds_labels(cells) or all(" " in cell for cell in names):
        return Layout(1, name, 0, second, ids)
    return Layout(1, name, second, third, ids)


def _holds_ids(cells: tuple[str, ...], is_first: bool) -> bool:
    """Past the first column, a short number is more likely a class's."""
    pattern = r"[^\s@]*[0-9][^\s@]*" if is_first else r"[A-Za-z]*[0-9]{4,}[A-Za-z]*"
    ids = [id for cell in cells if re.fullmatch(pattern, id := _student_id(cell) or "")]
    return 2 * len(ids) > len(cells) and len(set(ids)) == len(ids)


def _student_id(cell: str) -> str | None:
    """A spreadsheet may have written the ID as a number: `40,011` or `40011.0`."""
    if re.fullmatch(r"[0-9]{1,3}(?:[ ,.][0-9]{3})+", cell):
        return re.sub("[ ,.]", "", cell)
    return None if entry_key(cell) in _NO_ID else re.sub(r"^([0-9]+)[.,]0+$", r"\1", cell)


def _holds_labels(cells: tuple[str, ...]) -> bool:
    filled = [cell for cell in cells if cell]
    if any(re.search("[0-9]", cell) or len(cell) < 2 for cell in filled):
        return True
    return 2 * len(set(filled)) <= len(filled) and not any("," in cell for cell in filled)


def entries(table: Table, layout: Layout) -> list[ListRow]:
    """A row that names no learner is left out, and one that repeats a student ID counts once."""
    listed, seen = [], set()
    for cells in (["", *row] for row in table[layout.first_row - 1 :]):
        name = clean_entry(f"{cells[layout.name]} {cells[layout.rest_of_name]}")
        row = ListRow(name, cells[layout.section] or None, _student_id(cells[layout.student_id]))
        is_learner = name and not any(entry_key(cell) in _NOT_LEARNERS for cell in cells)
        if is_learner and not (row.student_id and row in seen):
            listed.append(row)
            seen.add(row)
    return listed


def check_entries(listed: list[ListRow]) -> None:
    if not listed:
        raise bad_request("No names were found. Choose the column that holds them.")
    if len(listed) > _MOST_LEARNERS:
        raise limit_exceeded(f"The list has {len(listed):,} names. Add up to 1,000 at a time.")
