"""A course's learners and sections: the class list, and the codes to hand out."""

import asyncio
import csv
import io
from dataclasses import fields
from typing import Final

from starlette.responses import Response

from hornbook._pages.cells import escape_formula
from hornbook._pages.pages import counted
from hornbook._store import learners, sections
from hornbook.server.console.class_lists import Layout, check_entries, entries, guess_layout
from hornbook.server.console.names import Roster
from hornbook.server.console.screens import PACKAGE, Action, ActionResult, Screen
from hornbook.server.console.spreadsheets import ENCODINGS, Table, table_of_file, table_of_text
from hornbook.server.console.visits import ConsoleVisit, download
from hornbook.server.learner.site import identity_method_of
from hornbook_kernel.classroom.course import shown_code
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.limits import MIB
from hornbook_kernel.values import as_map


async def _show(visit: ConsoleVisit) -> Response:
    roster = await visit.roster()
    return visit.page(
        "people",
        roster=roster,
        way=identity_method_of(visit.course.course, visit.console.settings, roster.has_list),
        unclaimed=_unclaimed(visit, roster),
        encodings=ENCODINGS,
        shown_code=shown_code,
    )


async def _read_list(visit: ConsoleVisit) -> Response:
    form = visit.form
    if form.uploads:
        encoding = form.choice("encoding", "The alphabet", ("", *ENCODINGS)) or "cp1252"
        table = await asyncio.to_thread(table_of_file, form.upload(), encoding)
    else:
        table = await asyncio.to_thread(table_of_text, form.raw("list"))
    course = visit.course.course
    return await _preview(
        visit, table, guess_layout(table, course.ask if course.identify == "ask" else "name")
    )


async def _read_again(visit: ConsoleVisit) -> Response:
    return await _preview(visit, *_as_previewed(visit))


async def _preview(visit: ConsoleVisit, table: Table, layout: Layout) -> Response:
    listed = entries(table, layout)
    known: list[learners.Learner | None] = []
    try:
        check_entries(listed)
        code = visit.course.course.code
        known = await visit.console.store.read(learners.match_list, code, listed)
    except HornbookError as error:
        visit.problem = error
    text = io.StringIO()
    csv.writer(text, "excel-tab").writerows(table)
    return visit.page(
        "class_list",
        table=table,
        cells=f"sep=\t\n{text.getvalue()}",
        layout=layout,
        listed=listed,
        known=known,
        roster=await visit.roster(),
    )


def _as_previewed(visit: ConsoleVisit) -> tuple[Table, Layout]:
    if not (table := table_of_text(visit.form.raw("cells"))):
        raise bad_request("The list is empty.")
    first_row = visit.form.number("first_row", "The first row", 1)
    columns = (visit.form.number(f.name, "A column", 0, len(table[0])) for f in fields(Layout)[1:])
    return table, Layout(first_row, *columns)


async def _add_list(visit: ConsoleVisit) -> ActionResult:
    listed = entries(*_as_previewed(visit))
    check_entries(listed)
    counts = await visit.console.store.run(learners.add_to_list, visit.course.course.code, listed)
    news = f"Added {counted(counts['added'], 'learner')}."
    news += f" {counts['moved']:,} changed section." if counts["moved"] else ""
    return ActionResult(
        news + (f" Already on the list: {counts['known']:,}." if counts["known"] else "")
    )


async def _add_section(visit: ConsoleVisit) -> ActionResult:
    unclaimed = _unclaimed(visit, await visit.roster())
    id = visit.form.choice("settings_of", "The settings", ("", *unclaimed)) or None
    name = visit.form.text("new_section", "A section's name", 80)
    await visit.console.store.run(sections.add, visit.course.course.code, name, id)
    return ActionResult("The section is added.")


async def _rename_section(visit: ConsoleVisit) -> ActionResult:
    id = visit.form.text("section")
    name = visit.form.text(f"name-{id}", "A section's name", 80)
    await visit.console.store.run(sections.rename, visit.course.course.code, id, name)
    return ActionResult("The section is renamed.")


async def _remove_section(visit: ConsoleVisit) -> ActionResult:
    code = visit.course.course.code
    await visit.console.store.run(sections.remove, code, visit.form.text("section"))
    return ActionResult("The section is removed. Its learners and their work stay.")


def _unclaimed(visit: ConsoleVisit, roster: Roster) -> list[str]:
    """The sections that the package has settings for, and that the course lacks."""
    settings = (as_map(each.teaching) for each in visit.course.activities.values())
    ids = dict.fromkeys(id for each in settings for id in as_map(each.get("sections")))
    return [id for id in ids if id not in roster.names]


async def _cards(visit: ConsoleVisit) -> Response:
    roster, query = await visit.roster(), visit.request.query_params
    chosen = [
        learner
        for learner in roster.learners
        if query.get("learner", learner.id) == learner.id
        and query.get("section", learner.section) == learner.section
    ]
    return visit.page("cards", roster=roster, chosen=chosen, shown_code=shown_code)


async def _codes(visit: ConsoleVisit) -> Response:
    roster, text = await visit.roster(), io.StringIO()
    rows = csv.writer(text)
    rows.writerow(("Name", "Section", "Code", "ID in the records", "Student ID"))
    for learner in roster.learners:
        about = (learner.name or "", roster.names.get(learner.section or "", ""))
        ids = (shown_code(learner.code), learner.id, escape_formula(learner.student_id or ""))
        rows.writerow((*map(escape_formula, about), *ids))
    content = text.getvalue().encode("utf-8-sig", "replace")
    return download(f"{visit.course.course.code}-codes.csv", content, "text/csv")


_ACTIONS: Final[dict[str, Action]] = {
    "read_list": _read_list,
    "read_again": _read_again,
    "add_list": _add_list,
    "add_section": _add_section,
    "rename_section": _rename_section,
    "remove_section": _remove_section,
}
SCREENS: Final = (
    Screen(f"{PACKAGE}/people", _show, _ACTIONS, 5 * MIB),
    Screen(f"{PACKAGE}/cards", _cards),
    Screen(f"{PACKAGE}/codes.csv", _codes),
)
