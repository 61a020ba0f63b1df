"""An activity's `workspace` as a typed value: its layout, panels and steps (WORK-1, WORK-10)."""

from dataclasses import dataclass
from typing import Final

from hornbook_kernel.classroom.workspace.panels import (
    Panel,
    course_locale,
    invalid_workspace,
    read_panel,
    usable_id,
)
from hornbook_kernel.values import Map, as_list, as_map, as_text
from hornbook_kernel.values.bounds import line, one_of, text, whole
from hornbook_kernel.wording import Wording

_MOST: Final = {"panels": 8, "steps": 6}


@dataclass(frozen=True, slots=True)
class Step:
    id: str
    title: str
    panels: tuple[str, ...]
    ai: str
    chat: str
    move: str
    minutes: int
    """How long the step before must have lasted."""
    back: bool
    says: str
    """The AI's first words to the learner in this step."""
    brief: str
    """The AI's part in this step. It never goes to a browser."""


@dataclass(frozen=True, slots=True)
class Workspace:
    ai: str
    title: str
    layout: Map
    panels: tuple[Panel, ...]
    steps: tuple[Step, ...]
    says: str
    """The AI's first words in the activity."""
    locale: str = ""
    """The course's, which settles how numbers are read."""


def read_workspace(activity: Map, package: Map, wording: Wording | None = None) -> Workspace:
    wording = wording or Wording()
    written = as_map(activity.get("workspace"))
    panels: list[tuple[str, Panel]] = []
    for position, fields in enumerate(_listed(written, "panels"), 1):
        if panel := read_panel(fields, position, package, wording):
            if any(panel.id == other.id for _, other in panels):
                raise invalid_workspace(f'Two panels have the id "{panel.id}".')
            panels.append((as_text(fields.get("id")) or panel.id, panel))
    layout = as_map(written.get("layout"))
    return Workspace(
        ai=one_of(written.get("ai"), ("left", "corner", "off")) or "right",
        title=line(written.get("title"), 80) or line(activity.get("title"), 80),
        layout={
            "ai_width": whole(layout.get("ai_width"), 24, 60) or 36,
            "resizable": layout.get("resizable") is not False,
            "collapsible": layout.get("collapsible") is not False,
            "corner": one_of(layout.get("corner"), ("left",)) or "right",
        },
        panels=tuple(panel for _, panel in panels),
        steps=_steps(_listed(written, "steps"), panels, wording),
        says=text(as_map(activity.get("opening")).get("says"), 800),
        locale=course_locale(package),
    )


def _listed(written: Map, key: str) -> list[Map]:
    if len(listed := as_list(written.get(key))) > _MOST[key]:
        raise invalid_workspace(f"A workspace has at most {_MOST[key]} {key}, not {len(listed)}.")
    return [as_map(each) for each in listed]


def _steps(
    written: list[Map], panels: list[tuple[str, Panel]], wording: Wording
) -> tuple[Step, ...]:
    """Read the steps, which name their panels by the ids that the author wrote."""
    steps: list[Step] = []
    for fields in written:
        named = as_list(fields.get("panels"))
        if own := tuple(panel.id for name, panel in panels if name in named):
            steps.append(_step(fields, own, len(steps) + 1, wording))
    if len(steps) < 2:
        return ()
    for _, panel in panels:
        if not any(panel.id in step.panels for step in steps):
            raise invalid_workspace(
                f'The panel "{panel.id}" is in no step, so it would never open.'
            )
    return tuple(steps)


def _step(fields: Map, panels: tuple[str, ...], position: int, wording: Wording) -> Step:
    later = fields if position > 1 else {}
    minutes = whole(later.get("minutes"), 0, 240) or 0
    if later.get("move") == "auto" and not minutes:
        raise invalid_workspace(
            f"Step {position} opens by itself, so it needs `minutes`, 1 to 240."
        )
    spoken = {} if fields.get("ai") == "off" else fields
    return Step(
        id=usable_id(fields.get("id"), f"step-{position}"),
        title=line(fields.get("title"), 60) or wording("workspace.title_step", number=position),
        panels=panels,
        ai=one_of(fields.get("ai"), ("off",)) or "on",
        chat=one_of(fields.get("chat"), ("new",)) or "continue",
        move=one_of(later.get("move"), ("auto",)) or "ready",
        minutes=minutes,
        back=later.get("back") is True,
        says=text(spoken.get("says"), 800),
        brief=text(spoken.get("brief"), 1500),
    )
