"""The shape of each service, and the set of them that a host passes in."""

from collections.abc import AsyncIterator, Awaitable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, TypedDict, TypeVar

from hornbook_kernel.requests import (
    AgentRequest,
    ChatRequest,
    ComponentRequest,
    FetchRequest,
    ImageRequest,
    KnowledgeRequest,
    MemoryRequest,
    ScreenRequest,
    SpeechRequest,
    TranscribeRequest,
)

_T = TypeVar("_T")

NowOrLater: TypeAlias = _T | Awaitable[_T]


class Dumpable(Protocol):
    """A Pydantic model, as the `openai` and `litellm` clients return."""

    def model_dump(self) -> Mapping[str, Any]: ...


ChatAnswer: TypeAlias = str | Mapping[str, Any] | Dumpable


class ChatService(Protocol):
    """A function that calls a chat model.

    It returns the model's text or an OpenAI chat completion, unchanged: Hornbook removes the
    model's thinking and reads the finish reason. To stream, it returns an iterator of text pieces
    or OpenAI chunks, which Hornbook closes when it stops reading.
    """

    def __call__(
        self, request: ChatRequest, /
    ) -> NowOrLater[ChatAnswer | Iterator[ChatAnswer] | AsyncIterator[ChatAnswer]]: ...


JsonObject: TypeAlias = Mapping[str, Any]


class ScreenService(Protocol):
    """A function that reads a learner's message for signs that they need an adult.

    It reads `request.text` and returns `{level, kinds}`. A chat service can be used as one.
    """

    def __call__(self, request: ScreenRequest, /) -> NowOrLater[object]: ...


class KnowledgeService(Protocol):
    """A function that searches a knowledge base, and returns the best passages first.

    Each passage has `text`, and may have `title`, `url`, `document_id` and `chunk_id`.
    """

    def __call__(self, request: KnowledgeRequest, /) -> NowOrLater[Sequence[JsonObject]]: ...


class MemoryService(Protocol):
    """A function that recalls or saves facts about a learner.

    It returns the facts that it found or saved, each `{id, content, created_at}`.
    """

    def __call__(self, request: MemoryRequest, /) -> NowOrLater[Sequence[JsonObject]]: ...


class FetchService(Protocol):
    """A function that fetches a web address, and returns `{status, url, data}`.

    It must refuse a host name that leads to a private address.
    """

    def __call__(self, request: FetchRequest, /) -> NowOrLater[JsonObject]: ...


class SpeechService(Protocol):
    """A function that reads a text aloud and stores the recording.

    It returns `{url, format, duration_seconds}`.
    """

    def __call__(self, request: SpeechRequest, /) -> NowOrLater[JsonObject]: ...


class ImageService(Protocol):
    """A function that draws pictures, stores them and returns `{urls}`.

    If it cannot, it returns a `failure`, as `ImageRequest` describes.
    """

    def __call__(self, request: ImageRequest, /) -> NowOrLater[JsonObject]: ...


class TranscribeService(Protocol):
    """A function that turns a recording into text.

    It returns `{text, language, duration_seconds}`.
    """

    def __call__(self, request: TranscribeRequest, /) -> NowOrLater[JsonObject]: ...


class ComponentService(Protocol):
    """A function that calls a component, and returns the component's JSON unchanged.

    It also decides which components are allowed to run.
    """

    def __call__(self, request: ComponentRequest, /) -> NowOrLater[Any]: ...


class AgentService(Protocol):
    """A function that finds an agent by its slug.

    It returns the agent file or graph, or `None` if there is no such agent.
    """

    def __call__(self, request: AgentRequest, /) -> NowOrLater[JsonObject | None]: ...


class Services(TypedDict, total=False):
    """The services that a run may use, by name.

    For any that you leave out, Hornbook uses its own if it has one. `None` turns a service off.
    """

    chat: ChatService | None
    """Calls the models that write and review replies. By default `OpenAIChat`."""
    judge: ChatService | None
    """Calls the judge of agent tests. By default `OpenAIChat`, even if you pass your own `chat`."""
    screen: ScreenService | None
    """Reads each message for signs that the learner needs an adult, after the word lists.

    It is off unless you pass one, or name a `screen_model`.
    """
    search_knowledge: KnowledgeService | None
    """Searches knowledge bases. By default a course package's own files are searched."""
    memory: MemoryService | None
    """Keeps facts about learners. It is off unless you pass one, such as `MemoryFiles`."""
    fetch: FetchService | None
    """Fetches web pages. By default `WebFetch`."""
    speech: SpeechService | None
    """Reads text aloud. By default `OpenAISpeech`."""
    image: ImageService | None
    """Draws pictures. By default `OpenAIImages`."""
    transcribe: TranscribeService | None
    """Turns recordings into text. By default `OpenAITranscription`."""
    component: ComponentService | None
    """Calls components. By default `Components`, with no program or private address allowed."""
    resolve_agent: AgentService | None
    """Finds an agent that another agent calls. A package's own agents need no service."""
