"""What the AI is told of the step that a learner is in, and of its own part there (WORK-33)."""

from hornbook_kernel.classroom.workspace.reading import Workspace
from hornbook_kernel.classroom.workspace.stepping import StepPosition, current_step
from hornbook_kernel.values import Map
from hornbook_kernel.values.bounds import filled
from hornbook_kernel.wording import Wording


def describe_step(workspace: Workspace, place: StepPosition, wording: Wording) -> str:
    """Describe the current step to the AI.

    This is empty if the activity has no steps and no opening words.
    """
    if not (step := current_step(workspace, place)):
        return workspace.says and wording("workspace.step_says", text=workspace.says)
    total = len(workspace.steps)
    number = min(place.index + 1, total)
    says = step.says or (workspace.says if number == 1 else "")
    following = workspace.steps[number].title if number < total else ""
    parts = [
        wording("workspace.step", number=number, total=total, title=step.title),
        step.brief and wording("workspace.step_brief", text=step.brief),
        says and wording("workspace.step_says", text=says),
        following and wording("workspace.step_next", title=following),
    ]
    return "\n\n".join(filter(None, parts))


def record_step(workspace: Workspace, place: StepPosition) -> Map | None:
    """Describe the current step for a turn's record."""
    step = current_step(workspace, place)
    return filled({"title": step.title, "brief": step.brief}) if step else None
