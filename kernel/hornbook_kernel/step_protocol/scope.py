"""One visit to one step: the names its templates read, its calls to the host, its record."""

from collections.abc import Callable
from dataclasses import replace
from typing import Final, Protocol, TypeVar

from hornbook_kernel.chat.completion import Completion, DistressError
from hornbook_kernel.chat.thinking import has_no_tags, was_opened_in_prompt
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.events import Event
from hornbook_kernel.expressions import (
    Environment,
    evaluate,
    placeholders,
    render_text,
    render_value,
)
from hornbook_kernel.requests import ChatRequest
from hornbook_kernel.step_protocol.budget import Budget
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.step_protocol.host_calls import HostCaller
from hornbook_kernel.step_protocol.models import ModelPlan
from hornbook_kernel.step_protocol.reviews import texts_in
from hornbook_kernel.step_protocol.state import Graph, RunState, WalkPosition
from hornbook_kernel.step_protocol.step import Outcome, Reply, Step
from hornbook_kernel.tasks import Listener, Task
from hornbook_kernel.values import Map, Value, in_key_order, to_text, trim

_T = TypeVar("_T", bound=Value)

_GIVEN_NAMES: Final = ("input", "input_content", "history", "context")


class Run(Protocol):
    """The run that a step is part of."""

    host: Host
    budget: Budget
    graph: Graph
    state: RunState
    models: ModelPlan
    prefix: str
    """In a sub-agent, the calling steps' ids, each followed by a slash. Otherwise empty."""

    def call_agent(self, scope: "Scope", slug: str, message: str) -> Task[Map]:
        """Run another agent on a message, and give `{agent, text, attachments, steps, ...}`."""

    def walk(self, start: Value, place: WalkPosition) -> Task[Outcome | None]:
        """Run steps from `start`. Gives the outcome of the step that ended the run, if any."""

    def walk_for_output(self, start: Value, place: WalkPosition) -> Task[tuple[Step | None, Value]]:
        """Run a nested walk. Gives its last step, if any ran, and that step's traced output."""


class Scope(HostCaller):
    __slots__ = ("acted_on", "place", "read_withheld", "run", "state")

    def __init__(self, run: Run, step_id: str, place: WalkPosition) -> None:
        super().__init__(run.host, run.budget, run.prefix + step_id)
        self.run = run
        self.state = run.state
        self.place = place
        self.acted_on: Value = None
        """The `input` of the step's record. Set it early: it is kept if the step fails."""
        self.read_withheld = False
        """Whether a template of this visit has given something made from a withheld draft."""

    def emit(self, event: Event) -> None:
        """Send an event to the host. A sub-agent sends none, since the host sees it as one step."""
        if not self.run.prefix:
            self.host.events.append(event)

    def chat(
        self, request: ChatRequest, listen: Callable[[], Listener] | None = None
    ) -> Task[Completion]:
        """Make one model call.

        A refusal for self-harm is noted at once, so that no other failure can hide it.
        """
        try:
            return (yield from super().chat(request, listen))
        except DistressError:
            self.state.concerns.note_refusal()
            raise

    def _read_answer(self, request: ChatRequest, answer: Value) -> Completion:
        """Remember a model whose prompt opens its thinking, and drop any cut short (RUN-37)."""
        completion = super()._read_answer(request, answer)
        conversation = self.state.conversation
        if request.model in conversation.thinking_models:
            if completion.finish_reason == "length" and has_no_tags(completion.written):
                return replace(completion, content="")
        elif was_opened_in_prompt(completion.written):
            models = (*conversation.thinking_models, request.model)
            self.state.conversation = replace(conversation, thinking_models=models)
        return completion

    def evaluate(self, expression: Value) -> Value:
        """A bare expression's value."""
        return self._compute(evaluate, expression, None)

    def text(self, template: Value, extra: Map | None = None) -> str:
        """A template as text. `extra` names hide the outputs of steps."""
        return self._compute(render_text, template, extra)

    def value(self, template: Value, extra: Map | None = None) -> Value:
        """A template as a value, through lists and maps."""
        return self._compute(render_value, template, extra)

    def assign(self, name: str, value: Value) -> None:
        self.state.variables = in_key_order({**self.state.variables, name: value})

    def reply_of(self, template: Value, source_style: str = "none") -> Reply:
        """Work out the review of a reply from its template, which has just been rendered."""
        withheld = self.read_withheld
        sources = placeholders(template) if isinstance(template, str) else ()
        inserted = [to_text(self.evaluate(source)) for source in sources]
        review = self.state.reviews.of_reply(inserted)
        return Reply(review, source_style, withheld, any(map(trim, inserted)))

    def _compute(
        self, function: Callable[[Value, Environment], _T], source: Value, extra: Map | None
    ) -> _T:
        names = self._names(extra)
        environment = Environment(names, self.host.now, self.host.work)
        try:
            result = function(source, environment)
        except HornbookError as error:
            message = f'Step "{self.step_id}": {error.message}'
            raise HornbookError(error.code, message, error.status) from None
        self.state.has_read_key |= environment.has_read_key
        if self.state.reviews.withholds:
            self._follow_drafts(function, source, names, result)
        return result

    def _follow_drafts(
        self, function: Callable[[Value, Environment], _T], source: Value, names: Map, result: _T
    ) -> None:
        """Withhold each text of a result that changes when a withheld draft does (SAFE-13)."""
        reviews, written = self.state.reviews, to_text(source)
        read = (name for name in names if name in written and name not in _GIVEN_NAMES)
        masked = {name: reviews.masked(names[name]) for name in read}
        if all(value is names[name] for name, value in masked.items()):
            return
        try:
            other: Value = function(
                source, Environment(names | masked, self.host.now, self.host.work)
            )
        except HornbookError:
            other = None
        if changed := set(texts_in(result)) - set(texts_in(other)):
            self.read_withheld = True
            reviews.withhold(changed)

    def _names(self, extra: Map | None) -> Map:
        """Give the names that templates can read. Later ones hide earlier ones."""
        state = self.state
        names: Map = {
            "conversation": state.conversation.pictures.for_templates,
            **self.place.items,
            **state.outputs,
            **(extra or {}),
            "vars": state.variables,
            "input": state.turn.text,
            "input_content": state.content,
            "history": state.history,
        }
        if state.turn.context is not None:
            names["context"] = state.turn.context
        return names
