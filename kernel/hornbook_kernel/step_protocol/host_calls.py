"""One step's calls to the host. Every request that the kernel makes goes through here."""

from collections.abc import Callable

from hornbook_kernel.chat.answer import read_answer
from hornbook_kernel.chat.call import complete
from hornbook_kernel.chat.completion import Completion
from hornbook_kernel.chat.distress import distress, names_self_harm
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import Event
from hornbook_kernel.requests import ChatRequest, Request, with_fields
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.step_protocol.budget import Budget
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.tasks import Listener, Task, ask
from hornbook_kernel.values import Value
from hornbook_kernel.wording import Wording


class HostCaller:
    """Holds requests to the run's budgets. It is the `Caller` that VETTING takes."""

    __slots__ = ("budget", "host", "step_id")

    def __init__(self, host: Host, budget: Budget, step_id: str) -> None:
        self.host = host
        self.budget = budget
        self.step_id = step_id

    @property
    def now(self) -> int:
        return self.host.now

    @property
    def wording(self) -> Wording:
        return self.host.wording

    @property
    def context_window(self) -> int:
        return self.host.context_window

    @property
    def code_checks(self) -> bool:
        return self.host.code_checks

    def emit(self, event: Event) -> None:
        self.host.events.append(event)

    def warn(self, code: str, message: str) -> None:
        self.host.warn(code, message, self.step_id)

    def ask(self, request: Request, listener: Listener | None = None) -> Task[Value]:
        """The host's answer, within the run's time and any shorter `timeout_ms` of the request."""
        left = self._time_for(request)
        timeout = min(request.timeout_ms or left, left)
        return ask(with_fields(request, step=self.step_id, timeout_ms=timeout), listener)

    def ask_model(self, request: ChatRequest, listener: Listener | None = None) -> Task[Value]:
        """Ask a chat model.

        A host's error that names self-harm is raised as a refusal for it (SAFE-15).
        """
        try:
            return (yield from self.ask(request, listener))
        except HornbookError as error:
            if names_self_harm(error.message):
                raise distress() from None
            raise

    def count_call(self, request: Request) -> None:
        """Charge one model call for a request that can be made."""
        self._time_for(request)
        self.budget.count_call()

    def chat(
        self, request: ChatRequest, listen: Callable[[], Listener] | None = None
    ) -> Task[Completion]:
        """One model call. `listen` makes a listener for each time that the request is sent."""

        def send(sent: ChatRequest) -> Task[Completion]:
            answer = yield from self.ask_model(sent, listen() if listen else None)
            completion = self._read_answer(sent, answer)
            self.budget.count_usage(completion.usage)
            return completion

        self.count_call(request)
        return (yield from complete(with_fields(request, stream=listen is not None), send))

    def _read_answer(self, request: ChatRequest, answer: Value) -> Completion:
        return read_answer(answer)

    def _time_for(self, request: Request) -> int:
        service = SERVICES[request.kind]
        if request.kind not in self.host.services:
            raise service.missing(self.step_id)
        if self.now >= self.budget.deadline:
            raise service.timed_out(0)
        return self.budget.deadline - self.now
