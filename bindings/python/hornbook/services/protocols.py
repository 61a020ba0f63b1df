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
    """Calls a chat model.

    It gives the model's text or an OpenAI chat completion, as it came: Hornbook removes
    thinking and reads finish reasons. Or it gives an iterator of text pieces or of OpenAI
    chunks, which is closed when Hornbook stops reading.
    """

    def __call__(
        self, request: ChatRequest, /
    ) -> NowOrLater[ChatAnswer | Iterator[ChatAnswer] | AsyncIterator[ChatAnswer]]: ...


JsonObject: TypeAlias = Mapping[str, Any]


class ScreenService(Protocol):
    """Reads `request.text` for a concern, and gives `{level, kinds}`. A chat service can too."""

    def __call__(self, request: ScreenRequest, /) -> NowOrLater[object]: ...


class KnowledgeService(Protocol):
    """Gives passages, best first: `text`, and any of `title`, `url`, `document_id`, `chunk_id`."""

    def __call__(self, request: KnowledgeRequest, /) -> NowOrLater[Sequence[JsonObject]]: ...


class MemoryService(Protocol):
    """Gives the facts found or newly saved, each `{id, content, created_at}`."""

    def __call__(self, request: MemoryRequest, /) -> NowOrLater[Sequence[JsonObject]]: ...


class FetchService(Protocol):
    """Gives `{status, url, data}`. It must refuse an address that turns out to be private."""

    def __call__(self, request: FetchRequest, /) -> NowOrLater[JsonObject]: ...


class SpeechService(Protocol):
    """Stores one recording, and gives `{url, format, duration_seconds}`."""

    def __call__(self, request: SpeechRequest, /) -> NowOrLater[JsonObject]: ...


class ImageService(Protocol):
    """Stores the pictures, and gives `{urls}`; or a `failure`, as `ImageRequest` says."""

    def __call__(self, request: ImageRequest, /) -> NowOrLater[JsonObject]: ...


class TranscribeService(Protocol):
    """Gives `{text, language, duration_seconds}`."""

    def __call__(self, request: TranscribeRequest, /) -> NowOrLater[JsonObject]: ...


class ComponentService(Protocol):
    """Gives the component's JSON as it came. It decides which components may run."""

    def __call__(self, request: ComponentRequest, /) -> NowOrLater[Any]: ...


class AgentService(Protocol):
    """Gives the agent file or graph that a slug stands for, or `None`."""

    def __call__(self, request: AgentRequest, /) -> NowOrLater[JsonObject | None]: ...


class Services(TypedDict, total=False):
    """A service left out is Hornbook's own. `None` turns one off."""

    chat: ChatService | None
    judge: ChatService | None
    """The judge of agent tests. It is never `chat` unless you pass the same for both."""
    screen: ScreenService | None
    """A second reader of each message. There is none unless you pass one, or a `screen_model`."""
    search_knowledge: KnowledgeService | None
    memory: MemoryService | None
    fetch: FetchService | None
    speech: SpeechService | None
    image: ImageService | None
    transcribe: TranscribeService | None
    component: ComponentService | None
    resolve_agent: AgentService | None
