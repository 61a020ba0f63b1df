"""How much of a conversation a model is given."""

from typing import Final

from hornbook_kernel.step_protocol.prompts import history_for
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.values import Value

_RECENT_MESSAGES: Final = 8
_MOST_ROOM_TO_WRITE: Final = 32_000


def recent_history(step: Step, scope: Scope) -> list[Value]:
    """The last few messages, for a step that reads them only when told to."""
    wanted = step.setting("includeHistory") is True
    return history_for(step, scope)[-_RECENT_MESSAGES:] if wanted else []


def usable_window(scope: Scope) -> int:
    """The tokens that a request may hold and still leave room for the answer."""
    return scope.context_window - min(_MOST_ROOM_TO_WRITE, scope.context_window // 4)
