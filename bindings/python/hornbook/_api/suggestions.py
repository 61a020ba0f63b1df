"""A class's runs and records: reading them from files, and the changes that they suggest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hornbook._api.arguments import refuse_path
from hornbook._evidence import EvidenceFile, Kind
from hornbook_kernel.evidence import suggestions
from hornbook_kernel.evidence.records import read_record
from hornbook_kernel.evidence.summary import ClassSummary
from hornbook_kernel.formats.agents import find_activity_with_teaching
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.values import Fields, Map, adopt, as_map, as_text, export


@dataclass(frozen=True, slots=True)
class ClassActivity:
    title: str | None = None
    teaching: Map | None = None
    """As written, not normalised."""


class ActivityFinder:
    """Finds the first activity of a package that has settings, or else the first such run's."""

    def __init__(self) -> None:
        self._found: dict[Kind, ClassActivity] = {}

    def add(self, file: EvidenceFile) -> None:
        if file.kind == "record" or file.kind in self._found:
            return
        is_run = file.kind == "run"
        source = file.data if is_run else find_activity_with_teaching(file.data) or {}
        if teaching := as_map(source.get("teaching")):
            title = as_text(source.get("activity" if is_run else "title"))
            self._found[file.kind] = ClassActivity(title or None, as_map(adopt(teaching)))

    def activity(self) -> ClassActivity:
        return self._found.get("package") or self._found.get("run") or ClassActivity()


def summarise_class(files: Iterable[EvidenceFile], summary: ClassSummary) -> ClassActivity:
    """Add each run and record to the summary, and give the activity that they come from."""
    finder = ActivityFinder()
    for file in files:
        finder.add(file)
        if file.kind == "record":
            summary.add_record(read_record(file.data))
        elif file.kind == "run":
            summary.add_run(file.data)
    return finder.activity()


def suggest_changes(
    *,
    teaching: Mapping[str, Any] | None = None,
    runs: Sequence[Mapping[str, Any]] = (),
    records: Sequence[Mapping[str, Any]] = (),
    known_misconceptions: Sequence[Mapping[str, Any]] = (),
    thresholds: Mapping[str, float] | None = None,
) -> list[dict[str, Any]]:
    """Suggest changes to teaching settings, from a class's runs and records.

    Fixed rules make the suggestions, and no model is called. Each suggestion is `{id, rule, change,
    why, evidence, patch, conflicts_with}`. A run is what `RunResult.to_json` returns. A suggestion
    can add a misconception only if it is in `known_misconceptions`.
    """
    refuse_path("teaching", teaching)
    given = {
        "teaching": teaching,
        "runs": runs,
        "records": records,
        "known_misconceptions": known_misconceptions,
        "thresholds": thresholds,
    }
    fields = Fields(adopt(given, ENVELOPE_NESTING), "suggest_changes")
    summary = ClassSummary()
    summary.add_all(fields)
    return [export(suggestion) for suggestion in suggestions.suggest_from(summary, fields)]


def suggest_from(
    summary: ClassSummary,
    *,
    teaching: Mapping[str, Any] | None = None,
    known_misconceptions: Sequence[Mapping[str, Any]] = (),
) -> list[dict[str, Any]]:
    """Do as `suggest_changes` does, for a class that has been summed up."""
    given = {"teaching": teaching, "known_misconceptions": known_misconceptions}
    fields = Fields(adopt(given, ENVELOPE_NESTING), "suggest_changes")
    return [export(suggestion) for suggestion in suggestions.suggest_from(summary, fields)]


def apply_suggestion(
    teaching: Mapping[str, Any] | None, suggestion: Mapping[str, Any]
) -> dict[str, Any]:
    """Return a copy of the teaching settings with one suggestion's change made."""
    refuse_path("teaching", teaching)
    applied = suggestions.apply_suggestion(adopt(teaching), adopt(suggestion))
    return export(applied) or {}
