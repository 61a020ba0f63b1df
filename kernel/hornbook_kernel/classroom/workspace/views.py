"""A workspace as a learner's browser gets it (WORK-15, WORK-16)."""

from hornbook_kernel.classroom.questions import learner_view
from hornbook_kernel.classroom.workspace.ai_visibility import parts_seen
from hornbook_kernel.classroom.workspace.panels import Panel
from hornbook_kernel.classroom.workspace.reading import Workspace
from hornbook_kernel.classroom.workspace.stepping import (
    StepPosition,
    current_step,
    next_step,
    open_panels,
    step_fields,
)
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, iso_time
from hornbook_kernel.values.bounds import filled


def workspace_view(workspace: Workspace, place: StepPosition | None) -> Map:
    """Give the workspace as a browser gets it.

    With no `place`, as for a visitor who has not signed in, every panel is locked.
    """
    return {
        "ai": workspace.ai,
        "title": workspace.title,
        "layout": workspace.layout,
        "panels": panel_views(workspace, place),
        "steps": [step_fields(step) for step in workspace.steps],
    }


def panel_views(workspace: Workspace, place: StepPosition | None) -> list[Value]:
    usable = [] if place is None else [panel.id for panel in open_panels(workspace, place)]
    return [
        _whole(panel) if panel.id in usable else name_of(panel) | {"locked": True}
        for panel in workspace.panels
    ]


def step_view(workspace: Workspace, place: StepPosition) -> Map:
    if not (step := current_step(workspace, place)):
        raise HornbookError("no_steps", "This activity has no steps.", 404)
    return {
        "object": "workspace.step",
        "index": min(place.index, len(workspace.steps) - 1),
        "started_at": iso_time(place.started_at),
        "steps": [step_fields(step) for step in workspace.steps],
        **filled({"says": step.says}),
        "next": next_step(workspace, place),
        "panels": [_whole(panel) for panel in open_panels(workspace, place)],
    }


def name_of(panel: Panel) -> Map:
    return {"id": panel.id, "type": panel.type, "title": panel.title}


def _whole(panel: Panel) -> Map:
    view = name_of(panel)
    view |= {"starters": list(panel.starters), "ai_sees": parts_seen(panel.sees)}
    view |= {key: value for key, value in panel.settings.items() if key != "file_ref"}
    if quiz := panel.quiz:
        view["items"] = [learner_view(item, hints=quiz.hints) for item in quiz.items]
    return view
