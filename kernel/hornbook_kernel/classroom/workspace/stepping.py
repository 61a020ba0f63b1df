"""Where a learner is among the steps, and what is open there (WORK-11 to WORK-14)."""

from dataclasses import dataclass
from typing import Final

from hornbook_kernel.classroom.workspace.panels import Panel
from hornbook_kernel.classroom.workspace.reading import Step, Workspace
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.values import Map, Value, is_whole, iso_time

_GRACE_MS: Final = 2000


@dataclass(frozen=True, slots=True)
class StepPosition:
    """A learner's step, and when they began it."""

    index: int = 0
    started_at: int = 0


class StepNotOpen(HornbookError):  # noqa: N818
    def __init__(self, opens_at: int) -> None:
        super().__init__("step_not_open", "The next step is not open yet.", 409)
        self.opens_at = iso_time(opens_at)


def _reached(workspace: Workspace, place: StepPosition) -> tuple[Step, ...]:
    """Give the steps so far.

    The last is the current one, even if steps were removed since the learner got there.
    """
    return workspace.steps[: place.index + 1]


def current_step(workspace: Workspace, place: StepPosition) -> Step | None:
    return next(reversed(_reached(workspace, place)), None)


def reached_panels(workspace: Workspace, place: StepPosition) -> list[Panel]:
    return _panels_of(workspace, _reached(workspace, place))


def open_panels(workspace: Workspace, place: StepPosition) -> list[Panel]:
    steps = _reached(workspace, place)
    return _panels_of(workspace, steps if steps and steps[-1].back else steps[-1:])


def _panels_of(workspace: Workspace, steps: tuple[Step, ...]) -> list[Panel]:
    return [p for p in workspace.panels if not steps or any(p.id in s.panels for s in steps)]


def open_panel(
    workspace: Workspace, place: StepPosition, panel_id: Value, type: str | None = None
) -> Panel:
    """Find a panel by its id. Raises unless the learner may work in it now."""
    for panel in workspace.panels:
        if panel.id == panel_id and type in (None, panel.type):
            if all(panel is not each for each in open_panels(workspace, place)):
                raise HornbookError("step_closed", "That part is not open in this step.", 409)
            return panel
    raise HornbookError("panel_not_found", "This activity has no such panel.", 404)


def require_ai(workspace: Workspace, place: StepPosition) -> None:
    if workspace.ai == "off":
        raise HornbookError("no_assistant", "This activity is done without the AI.", 404)
    if any(step.ai == "off" for step in _reached(workspace, place)[-1:]):
        raise HornbookError("step_no_ai", "This step is done without the AI.", 409)


def chat_starts_at(workspace: Workspace, place: StepPosition) -> int | None:
    """Give the time before which a conversation is not continued, if this step starts a new one."""
    steps = _reached(workspace, place)
    return place.started_at if len(steps) > 1 and steps[-1].chat == "new" else None


def advance(workspace: Workspace, place: StepPosition, to: Value, now: int) -> StepPosition:
    """Move to the step `to`.

    Only the very next step is allowed, so that a request sent twice moves once.
    """
    if not is_whole(to) or to != place.index + 1 or to >= len(workspace.steps):
        return place
    opens_at = _opens_at(workspace.steps[place.index + 1], place)
    if opens_at is not None and now + _GRACE_MS < opens_at:
        raise StepNotOpen(opens_at)
    return StepPosition(place.index + 1, now)


def _opens_at(following: Step, place: StepPosition) -> int | None:
    return place.started_at + following.minutes * 60_000 if following.minutes else None


def step_fields(step: Step) -> Map:
    return {
        "id": step.id,
        "title": step.title,
        "panels": list(step.panels),
        "ai": step.ai,
        "chat": step.chat,
        "move": step.move,
        "minutes": step.minutes,
        "back": step.back,
    }


def next_step(workspace: Workspace, place: StepPosition) -> Map | None:
    for step in workspace.steps[place.index + 1 :][:1]:
        opens_at = _opens_at(step, place)
        when = None if opens_at is None else iso_time(opens_at)
        return {"move": step.move, "minutes": step.minutes, "opens_at": when}
    return None
