"""What a run is given, what it gathers as it goes, and where in a graph a walk is."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hornbook_kernel.chat.recent import recent_messages
from hornbook_kernel.safety import ConcernWatch
from hornbook_kernel.step_protocol.citations import Sources
from hornbook_kernel.step_protocol.content import each_content, without_recordings
from hornbook_kernel.step_protocol.conversation import Conversation
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.step_protocol.reviews import Reviews
from hornbook_kernel.step_protocol.step import Step
from hornbook_kernel.values import Map, Value

if TYPE_CHECKING:
    from hornbook_kernel.step_protocol.turn_brief import TurnBrief


@dataclass(frozen=True, slots=True)
class Graph:
    """A graph that has passed its checks."""

    steps: Mapping[str, Step]
    entry: str
    variables: Map
    run_limits: Map
    reply_steps: frozenset[str]
    """The model steps whose text goes straight to the learner."""


@dataclass(frozen=True, slots=True)
class Turn:
    """What a run is given."""

    text: str
    content: Value
    """The message as it came: its text, or a list of content parts."""
    context: Value = None
    """Sealed, with the teaching settings attached."""
    conversation: Conversation = field(default_factory=Conversation)
    learner: str | None = None
    """The pseudonymous id that memory is filed under. No model is ever sent it."""
    silent: bool = False
    """Whether Speech steps pass on without reading aloud."""
    stop_when_silent: bool = False
    """Whether a message that is only a recording without words fails the run."""
    review_all: bool = False
    """Whether the reply is reviewed after the walk, whatever the agent does itself."""


@dataclass(slots=True)
class RunState:
    """What a run gathers. Each value is replaced, never changed, so nothing kept goes stale."""

    turn: Turn
    content: Value
    """The message as models get it."""
    history: list[Value]
    """The earlier messages as models get them."""
    variables: Map
    conversation: Conversation
    """The conversation to hand back, less this turn's two messages."""
    concerns: ConcernWatch
    outputs: Map = field(default_factory=dict)
    sources: Sources = field(default_factory=Sources)
    reviews: Reviews = field(default_factory=Reviews)
    brief: "TurnBrief | None" = None
    """None in a sub-agent, and in a run with nothing of a lesson about it."""
    transcript: Map | None = None
    """What a Transcribe step heard in the message's own recording."""
    drawn: tuple[str, ...] = ()
    """The addresses of the pictures that this run has drawn for the conversation's memory."""
    has_read_key: bool = False
    """Whether a template or an expression has read an answer key, so that a prompt may hold it."""

    @classmethod
    def begin(cls, turn: Turn, variables: Map, host: Host, watch: ConcernWatch) -> "RunState":
        def for_models(content: Value) -> Value:
            return without_recordings(content, host.wording)

        recent = recent_messages(turn.conversation.history, host.max_history)
        history = each_content(recent, for_models)
        return cls(turn, for_models(turn.content), history, variables, turn.conversation, watch)


@dataclass(frozen=True, slots=True)
class WalkPosition:
    """Where a walk is: at the top of a graph, on a Parallel path, or in a For each body."""

    label: str | None = None
    """The `path` of the records made here; none at the top."""
    stop: Value = None
    """The step at which a nested walk ends, without running it."""
    takes_turns: bool = False
    items: Map = field(default_factory=dict)
    """The names that enclosing For each steps give."""
    loop_visits: dict[str, int] = field(default_factory=dict)
    collectors: tuple[Map, ...] = ()
    """For each enclosing item, the latest output of every step that ran for it."""
