"""A class's runs and records: reading them from files, and the changes that they suggest."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from hornbook._api.arguments import refuse_path
from hornbook._evidence import Kind, Warn, evidence_files, refuse_overwrite
from hornbook_kernel.evidence import suggestions
from hornbook_kernel.formats.agents import find_activity_with_teaching
from hornbook_kernel.limits import ENVELOPE_NESTING
from hornbook_kernel.values import Fields, Map, adopt, as_map, as_text, export


@dataclass(frozen=True, slots=True)
class ClassEvidence:
    title: str | None
    teaching: Map | None
    """As written, not normalised."""
    runs: list[Map]
    records: list[Map]


class ClassDocuments(TypedDict):
    """The keywords that `suggest_changes` and `teacher_view` share."""

    teaching: Map | None
    records: list[Map]
    runs: list[Map]
    known_misconceptions: list[Map]


def read_class(
    paths: Iterable[str | os.PathLike[str]],
    teaching: Map | None,
    warn: Warn,
    out: str | None = None,
) -> ClassEvidence:
    """What the files and folders hold.

    The title and settings are those of the first activity that has settings, else of the first
    such run. `teaching` replaces the settings and leaves the title alone. `out` is a file that
    the caller will write, and must be none of those read.
    """
    found: dict[Kind, list[Map]] = {"package": [], "run": [], "record": []}
    for file in refuse_overwrite(evidence_files(paths, warn), out):
        found[file.kind].append(file.data)
    activities = filter(None, map(find_activity_with_teaching, found["package"]))
    sources = [(activity.get("title"), activity.get("teaching")) for activity in activities]
    sources += [(run.get("activity"), run.get("teaching")) for run in found["run"]]
    title, own = next(
        ((as_text(title), as_map(own)) for title, own in sources if as_map(own)), ("", None)
    )
    settings = own if teaching is None else teaching
    return ClassEvidence(title or None, settings, found["run"], found["record"])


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
    return [export(suggestion) for suggestion in suggestions.suggest(fields)]


def apply_suggestion(
    teaching: Mapping[str, Any] | None, suggestion: Mapping[str, Any]
) -> dict[str, Any]:
    """Return a copy of the teaching settings with one suggestion's change made."""
    refuse_path("teaching", teaching)
    applied = suggestions.apply_suggestion(adopt(teaching), adopt(suggestion))
    return export(applied) or {}
