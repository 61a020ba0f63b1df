"""What a waiting learner is told: the kind of work, and never a step or a tool (COURSE-19)."""

from typing import Final

from hornbook_kernel.events import Event, StepStarted, ToolsFinished, ToolStarted

_OF_STEPS: Final = {
    "knowledge": "searching",
    "http": "reading",
    "image": "creating",
    "speech": "speaking",
    **dict.fromkeys(("guardrail", "vetting"), "checking"),
    **dict.fromkeys(("output", "ask"), "writing"),
    **dict.fromkeys(("llm", "agent", "router", "memory", "subagent"), "thinking"),
}


def stage_of(event: Event) -> str | None:
    if isinstance(event, StepStarted):
        return _OF_STEPS.get(event.type)
    if isinstance(event, ToolStarted):
        return "searching" if "search" in event.tool.lower() else "thinking"
    return "thinking" if isinstance(event, ToolsFinished) else None
