"""The changes suggested for an activity, and accepting one as its next version."""

import asyncio
from collections.abc import Sequence
from typing import Final

from hornbook._api.suggestions import apply_suggestion, suggest_changes
from hornbook._store import evidence
from hornbook.server.console.screens import ActionResult
from hornbook.server.console.visits import ConsoleVisit
from hornbook.server.packages.admission import activities_by_key
from hornbook.server.packages.drafts import Draft
from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import Map, as_map, as_text, parse_json

Documents = Sequence[Map]

_ABOUT_HELP: Final = ("answers_given_away", "stuck_on_a_skill")


def suggest_for_chat(records: Documents, runs: Documents) -> list[Map]:
    """A chat page has no teaching settings to change."""
    return [each for each in suggest_changes(records=records, runs=runs) if not each["patch"]]


async def suggest_for_activity(
    visit: ConsoleVisit, records: Documents, runs: Documents, known: Documents
) -> list[Map]:
    """A help level is judged only by what has happened since it was set.

    Otherwise the evidence for one step along the scale would go on to suggest the next.
    """
    activity = visit.activity

    def suggest(records: Documents, runs: Documents) -> list[Map]:
        teaching = as_map(activity.teaching)
        return suggest_changes(
            teaching=teaching, records=records, runs=runs, known_misconceptions=known
        )

    offered = await asyncio.to_thread(suggest, records, runs)
    if not (since := visit.course.source.content.help_changed.get(activity.activity.key)):
        return offered
    kept = await visit.console.store.read(
        lambda db: [each for each in evidence.read(db, activity.place) if each.at > since]
    )
    recent = ([each.document for each in kept if each.kind == kind] for kind in ("record", "run"))
    return [
        *(
            each
            for each in await asyncio.to_thread(suggest, *recent)
            if each["rule"] in _ABOUT_HELP
        ),
        *(each for each in offered if each["rule"] not in _ABOUT_HELP),
    ]


async def accept(visit: ConsoleVisit) -> ActionResult:
    """The form holds the suggestion that was read, which newer evidence may have changed since."""
    activity = visit.activity.activity
    suggestion = as_map(parse_json(visit.form.raw("suggestion").encode("utf-8", "replace")))
    if not visit.form.raw("base"):
        raise bad_request("The form must give the version that the suggestion was made for.")

    def edit(draft: Draft) -> None:
        entry = activities_by_key(draft.document)[activity.key]
        entry["teaching"] = apply_suggestion(as_map(entry.get("teaching")), suggestion)

    note = f"{activity.title}: accepted a suggestion. {as_text(suggestion.get('change'))[:300]}"
    return ActionResult(await visit.change(edit, note))
