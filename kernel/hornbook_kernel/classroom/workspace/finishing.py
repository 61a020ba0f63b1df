"""Whether a learner's work finishes an activity by itself (WORK-21)."""

from collections.abc import Collection, Sequence

from hornbook_kernel.classroom.workspace.panels import Panel
from hornbook_kernel.classroom.workspace.reading import Workspace
from hornbook_kernel.values import Map, as_map


def finishes_by_button(workspace: Workspace) -> bool:
    """Whether there is nothing to hand in, answer or complete."""
    return not _to_finish(workspace)


def is_done(workspace: Workspace, submitted: Collection[str], events: Sequence[Map]) -> bool:
    """Say whether the learner has finished.

    `submitted` holds the ids of the writing panels that were handed in.
    """
    panels = _to_finish(workspace)
    return bool(panels) and all(_is_finished(panel, submitted, events) for panel in panels)


def _to_finish(workspace: Workspace) -> list[Panel]:
    return [
        panel
        for panel in workspace.panels
        if panel.quiz or panel.settings.get("submit") or panel.settings.get("completes")
    ]


def _is_finished(panel: Panel, submitted: Collection[str], events: Sequence[Map]) -> bool:
    if panel.quiz:
        return all(progress.tries for progress in panel.quiz.progress(events).values())
    if panel.type == "writing":
        return panel.id in submitted
    reports = reported(events, panel, "embed.event")
    return any(data.get("verb") == "completed" or data.get("completion") for data in reports)


def reported(events: Sequence[Map], panel: Panel, event_type: str) -> list[Map]:
    """The data of a panel's events of one type."""
    own = (event for event in events if event.get("panel") == panel.id)
    return [as_map(event.get("data")) for event in own if event.get("type") == event_type]
