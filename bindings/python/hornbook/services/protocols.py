"""The shape of each service, and the set of them that a host passes in."""

from collections.abc import AsyncIterator, Awaitable, Iterator, Mapping
from typing import Any, Protocol, TypeAlias, TypedDict, TypeVar

from hornbook_kernel.requests import ChatRequest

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


class Services(TypedDict, total=False):
    """A service left out is Hornbook's own. `None` turns one off."""

    chat: ChatService | None
