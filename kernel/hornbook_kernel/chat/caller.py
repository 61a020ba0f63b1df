"""What code below the steps needs in order to call a model."""

from typing import Protocol

from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.events import Event
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.tasks import Task
from hornbook_kernel.wording import Wording


class Caller(Protocol):
    """Lets one step call models, within the budgets of its run."""

    @property
    def step_id(self) -> str: ...

    @property
    def now(self) -> int: ...

    @property
    def wording(self) -> Wording: ...

    @property
    def context_window(self) -> int:
        """The tokens that a model can read at once, as the operator states it."""

    @property
    def code_checks(self) -> bool:
        """Whether code looks for the key in a draft before the reviewer is asked."""

    def chat(self, request: ChatRequest) -> Task[Completion]:
        """Count a model call, make it and read the answer. Any failure is a `HornbookError`."""

    def emit(self, event: Event) -> None: ...

    def warn(self, code: str, message: str) -> None:
        """Add a warning for the operator to the result. It must not quote a learner or a key."""
