"""An activity's workspace: its panels and steps, a learner's work in it, and what the AI is
shown of that work (spec/workspace.md).

The host keeps a learner's `StepPosition` and their events, and hands both back with each request.
"""

from hornbook_kernel.classroom.workspace.ai_context import build_ai_context, record_open_panel
from hornbook_kernel.classroom.workspace.events import clean_events, work_on_question
from hornbook_kernel.classroom.workspace.finishing import finishes_by_button, is_done
from hornbook_kernel.classroom.workspace.panels import Panel
from hornbook_kernel.classroom.workspace.reading import Workspace, read_workspace
from hornbook_kernel.classroom.workspace.step_context import record_step
from hornbook_kernel.classroom.workspace.stepping import (
    StepNotOpen,
    StepPosition,
    advance,
    chat_starts_at,
    open_panel,
    require_ai,
)
from hornbook_kernel.classroom.workspace.views import panel_views, step_view, workspace_view
from hornbook_kernel.classroom.workspace.writing import count_words

__all__ = [
    "Panel",
    "StepNotOpen",
    "StepPosition",
    "Workspace",
    "advance",
    "build_ai_context",
    "chat_starts_at",
    "clean_events",
    "count_words",
    "finishes_by_button",
    "is_done",
    "open_panel",
    "panel_views",
    "read_workspace",
    "record_open_panel",
    "record_step",
    "require_ai",
    "step_view",
    "work_on_question",
    "workspace_view",
]
