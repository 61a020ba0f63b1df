"""What the kernel asks of a host. A request is a frozen record; its answer is JSON.

Each kind of request is served by the host's service of the same name (spec/runs.md).
"""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal, TypeVar

from hornbook_kernel.values import export

Purpose = Literal["reply", "write", "review", "data", "screen"]


@dataclass(frozen=True, kw_only=True)
class Request:
    """What every request carries."""

    kind: ClassVar[str]
    """The name of the service that answers this request."""

    id: int = 0
    """Counts up from 1 within a run. The answer quotes it."""
    step: str = ""
    """The id of the step that asks."""
    timeout_ms: int = 0
    """The time left for the whole answer. The host enforces it."""

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind} | {f.name: export(getattr(self, f.name)) for f in fields(self)}


_Request = TypeVar("_Request", bound=Request)


def with_fields(request: _Request, **changes: object) -> _Request:
    """Do as `dataclasses.replace` does, in a fifth of the time. Each request passes here often."""
    changed = object.__new__(type(request))
    vars(changed).update(vars(request), **changes)
    return changed


@dataclass(frozen=True, kw_only=True)
class ChatRequest(Request):
    """One call to a chat model. The answer is its text, or an OpenAI chat completion."""

    kind: ClassVar[str] = "chat"

    model: str
    """The name of the model to call."""
    messages: list[Any]
    """OpenAI chat messages."""
    params: dict[str, Any] = field(default_factory=dict)
    """Other fields of an OpenAI chat request, such as `temperature` and `response_format`."""
    purpose: Purpose = "reply"
    """`write` and `review` are VETTING's two models; `data` is an answer that code reads."""
    stream: bool = False
    """Whether pieces of the answer are wanted as they come. A whole answer is always fine."""


@dataclass(frozen=True, kw_only=True)
class JudgeRequest(ChatRequest):
    """A call to the judge of an agent test. It has its own service, and so its own credentials."""

    kind: ClassVar[str] = "judge"


@dataclass(frozen=True, kw_only=True)
class ScreenRequest(ChatRequest):
    """A learner's message, to be read for a concern.

    A classifier reads `text`, and answers `{level, kinds}`, the level being `none`, `possible`
    or `clear`. A chat service can serve it too: `messages` ask a model the same question.
    """

    kind: ClassVar[str] = "screen"

    text: str = field(repr=False)
    """The learner's message."""


@dataclass(frozen=True, kw_only=True)
class KnowledgeRequest(Request):
    """A search. The answer is a list of passages, best first, each with at least `text`."""

    kind: ClassVar[str] = "search_knowledge"

    knowledge_bases: list[str]
    """The ids of the knowledge bases to search."""
    query: str
    """The words to search for."""
    top_k: int = 5
    """The most passages to return."""
    min_score: float = 0
    """The lowest score that a passage may have."""


@dataclass(frozen=True, kw_only=True)
class MemoryRequest(Request):
    """Reading or changing what is kept about one learner.

    The answer is a list of `{id, content, created_at}`: the facts found, or newly saved.
    """

    kind: ClassVar[str] = "memory"

    action: Literal["list", "recall", "save", "remove"]
    """What to do with the learner's facts."""
    learner: str
    """The learner's id."""
    query: str = ""
    """For `recall`, the text that the facts should be relevant to."""
    limit: int = 0
    """The most facts to return."""
    facts: list[str] = field(default_factory=list)
    """For `save`, the facts to add."""
    ids: list[str] = field(default_factory=list)
    """For `remove`, the ids of the facts to remove."""


@dataclass(frozen=True, kw_only=True)
class FetchRequest(Request):
    """One public web address. The answer is `{status, url, data}`, whatever the status."""

    kind: ClassVar[str] = "fetch"

    method: str
    """The HTTP method."""
    url: str
    """The address to fetch."""
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    """The headers to send."""
    body: str | None = None
    """The body to send, if there is one."""


@dataclass(frozen=True, kw_only=True)
class SpeechRequest(Request):
    """Text to read aloud as one recording.

    The answer is `{url}`, and may add `format`, `voice` and `duration_seconds`.
    """

    kind: ClassVar[str] = "speech"

    model: str
    """The name of the model to call."""
    passages: list[dict[str, Any]]
    """`{text, voice}` for each stretch of the text that has a voice of its own, in order."""
    format: str | None = None
    """The audio format that the step asks for, if it names one."""
    speed: float | None = None
    """How fast to speak, if the step says."""


@dataclass(frozen=True, kw_only=True)
class ImageRequest(Request):
    """Pictures to draw or to change.

    The answer is `{urls}`, or `{failure: "safety"}` for a prompt that was refused, or
    `{failure: "busy"}` when another try may work. A failure may add `message`, `status` and
    `retry_after_ms`.
    """

    kind: ClassVar[str] = "image"

    model: str
    """The name of the model to call."""
    prompt: str
    """What to draw, or what to change."""
    operation: Literal["generate", "edit"] = "generate"
    """Whether to draw a new picture or to edit one."""
    params: dict[str, Any] = field(default_factory=dict)
    """Other fields of an OpenAI image request, such as `n`, `size` and `images`."""


@dataclass(frozen=True, kw_only=True)
class TranscribeRequest(Request):
    """A recording to put into words. The answer is `{text, language, duration_seconds}`."""

    kind: ClassVar[str] = "transcribe"

    model: str
    """The name of the model to call."""
    audio: str = field(repr=False)
    """An https address or a data URI."""
    filename: str | None = None
    """None only for an address that says nothing of the recording's format."""
    language: str | None = None
    """The language that is spoken, if the step names it."""
    prompt: str | None = None
    """A hint for the model about what the recording may say."""


@dataclass(frozen=True, kw_only=True)
class ComponentRequest(Request):
    """One call to a component. The answer is the JSON that the component gave."""

    kind: ClassVar[str] = "component"

    manifest: dict[str, Any]
    """The component's manifest, which says how to call it."""
    pin: str
    """`<id>@sha256:<hash>`, which names this manifest and no other."""
    url: str | None
    """For the kind `http`, the address to call: `runs.entry`, read and checked."""
    payload: dict[str, Any]
    """Already cut down to the fields that the manifest `receives`."""


@dataclass(frozen=True, kw_only=True)
class AgentRequest(Request):
    """A sub-agent that the document does not hold. The answer is its document, or null."""

    kind: ClassVar[str] = "resolve_agent"

    slug: str
    """The name by which the step asks for the sub-agent."""


@dataclass(frozen=True, kw_only=True)
class SleepRequest(Request):
    """A pause before trying something again. The answer is null, once the time has passed."""

    kind: ClassVar[str] = "sleep"

    ms: int
