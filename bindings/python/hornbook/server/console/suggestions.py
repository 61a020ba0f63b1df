"""The changes suggested for an activity, and accepting one as its next version."""

from collections.abc import Sequence
from typing import Final

from hornbook._api.suggestions import apply_suggestion, suggest_from
from hornbook._store.evidence import Evidence
from hornbook.server.console.screens import ActionResult
from hornbook.server.console.visits import ConsoleVisit
from hornbook.server.packages.admission import activities_by_key
from hornbook.server.packages.drafts import Draft
from hornbook_kernel.errors import bad_request
from hornbook_kernel.evidence.records import read_record
from hornbook_kernel.evidence.summary import ClassSummary
from hornbook_kernel.values import Map, as_map, as_text, parse_json

_ABOUT_HELP: Final = ("answers_given_away", "stuck_on_a_skill")


def suggest_for_chat(summary: ClassSummary, _: Sequence[Map]) -> list[Map]:
    """A chat page has no teaching settings to change."""
    return [each for each in suggest_from(summary) if not each["patch"]]


class ActivitySuggestions:
    """A help level is judged only by what has happened since it was set.

    Otherwise the evidence for one step along the scale would go on to suggest the next.
    """

    def __init__(self, visit: ConsoleVisit) -> None:
        self._teaching = as_map(visit.activity.teaching)
        self._since = visit.course.source.content.help_changed.get(visit.activity.activity.key)
        self._recent = ClassSummary()

    def take(self, item: Evidence) -> None:
        if not self._since or item.at <= self._since:
            return
        if item.kind == "run":
            self._recent.add_run(item.document)
        else:
            self._recent.add_record(read_record(item.document))

    def suggest(self, summary: ClassSummary, known: Sequence[Map]) -> list[Map]:
        """`summary` is of all the evidence that `take` was given."""
        offered = suggest_from(summary, teaching=self._teaching, known_misconceptions=known)
        if not self._since:
            return offered
        recent = suggest_from(self._recent, teaching=self._teaching, known_misconceptions=known)
        return [
            *(each for each in recent if each["rule"] in _ABOUT_HELP),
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
