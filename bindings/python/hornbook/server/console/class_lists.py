"""Finding the names and sections in a table. The teacher sees the result before it is saved."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Final

from hornbook.server.console.spreadsheets import Table
from hornbook_kernel.classroom.course import clean_entry, entry_key
from hornbook_kernel.errors import bad_request, limit_exceeded

_MOST_LEARNERS: Final = 1000
_ROWS_ABOVE_HEADINGS: Final = 10
_WHO: Final = r"(?:(?:student|pupil|learner|child|participant)s?)"
_HEADINGS: Final = {
    "given": rf"{_WHO}?(?:firstname|first|givenname|forename|prénom|vorname|nombres?)",
    "family": rf"{_WHO}?(?:lastname|last|familyname|surname|nomdefamille|nachname|apellidos?)",
    "name": rf"{_WHO}|{_WHO}?(?:full|display)?names?|nom|nome|naam|élève|schüler|alumno",
    "section": r"(?:section|class|group|period|form|homeroom)(?:name)?|classe|klasse|grupo|groupe",
    "student_id": rf"id|{_WHO}(?:id|number|no)|sisuserid",
    "email": rf"{_WHO}?email(?:address)?",
}


@dataclass(frozen=True)
class Layout:
    """Rows and columns count from 1, as the teacher sees them. Column 0 is none."""

    first_row: int
    name: int
    rest_of_name: int = 0
    section: int = 0


def guess_layout(table: Table, ask: str = "name") -> Layout:
    """`ask` is what learners will type to get in, which is the column that the list needs."""
    if not table:
        raise bad_request("The list is empty. Paste some names, or choose a file.")
    headed = [_headings(row) for row in table[:_ROWS_ABOVE_HEADINGS]]
    # A title such as "Students" may stand above the headings, which then name more.
    place = max(range(len(headed)), key=lambda at: len(headed[at]))
    found, section = headed[place], headed[place].get("section", 0)
    wanted = "student_id" if ask == "participant_id" else ask
    if wanted != "name" and wanted in found:
        return Layout(place + 2, found[wanted], 0, section)
    if "given" in found:
        return Layout(place + 2, found["given"], found.get("family", found.get("name", 0)), section)
    if found == {"name": 1} and not any(table[place][1:]) and (rest := table[place + 1 :]):
        return replace(_without_headings(rest), first_row=place + 2)
    if name := next((found[k] for k in ("name", "family", "email", "student_id") if k in found), 0):
        return Layout(place + 2, name, 0, section)
    return _without_headings(table)


def _headings(row: list[str]) -> dict[str, int]:
    words = [re.sub(r"[\W_]+", "", cell.casefold()) for cell in row]
    return {
        kind: column
        for kind, pattern in _HEADINGS.items()
        for column, word in reversed(list(enumerate(words, 1)))
        if re.fullmatch(pattern, word)
    }


def _without_headings(table: Table) -> Layout:
    columns = list(zip(*table, strict=True))
    is_numbered = len(columns) > 1 and all(cell.isdecimal() for cell in columns[0])
    name = 2 if is_numbered and all(" " in cell for cell in columns[1]) else 1
    if len(columns) == name:
        return Layout(1, name)
    # In "Lovelace, Ada" the second cell is seldom repeated, and is no label such as "7B".
    second = [cell for cell in columns[name] if cell]
    is_label = any(len(cell) < 2 or re.search("[0-9]", cell) for cell in second)
    has_whole_names = all(" " in cell for cell in columns[name - 1])
    if is_label or has_whole_names or 2 * len(set(second)) <= len(second):
        return Layout(1, name, 0, name + 1)
    return Layout(1, name, name + 1, name + 2 if len(columns) > name + 1 else 0)


def entries(table: Table, layout: Layout) -> list[tuple[str, str | None]]:
    """Each name with its section's. A row with no name is left out."""
    rows = [["", *row] for row in table[layout.first_row - 1 :]]
    named = (
        (f"{row[layout.name]} {row[layout.rest_of_name]}", row[layout.section]) for row in rows
    )
    return [(clean_entry(name), section or None) for name, section in named if name.strip()]


def check_entries(listed: list[tuple[str, str | None]]) -> None:
    if not listed:
        raise bad_request("No names were found. Choose the column that holds them.")
    if len(listed) > _MOST_LEARNERS:
        raise limit_exceeded(f"The list has {len(listed):,} names. Add up to 1,000 at a time.")
    counts = Counter(entry_key(name) for name, _ in listed)
    for name, _ in listed:
        if (count := counts[entry_key(name)]) > 1:
            raise bad_request(
                f"“{name}” is on the list {count} times, and would be one learner. "
                "Choose a column for the rest of the name, or add an initial in your list."
            )
