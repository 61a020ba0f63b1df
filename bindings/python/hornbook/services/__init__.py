"""What only a host has, as small functions that it passes in (docs/hosts/python.md).

A service takes one request and gives its answer as JSON data. It may be sync or async.
To fail with a code of its own it raises `HornbookError`.
"""

from hornbook.services.components import Components
from hornbook.services.knowledge import Knowledge
from hornbook.services.memory import MemoryFiles
from hornbook.services.openai import OpenAIChat, OpenAIImages, OpenAISpeech, OpenAITranscription
from hornbook.services.protocols import (
    AgentService,
    ChatService,
    ComponentService,
    FetchService,
    ImageService,
    KnowledgeService,
    MemoryService,
    ScreenService,
    Services,
    SpeechService,
    TranscribeService,
)
from hornbook.services.web import WebFetch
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

__all__ = [
    "AgentRequest",
    "AgentService",
    "ChatRequest",
    "ChatService",
    "ComponentRequest",
    "ComponentService",
    "Components",
    "FetchRequest",
    "FetchService",
    "ImageRequest",
    "ImageService",
    "Knowledge",
    "KnowledgeRequest",
    "KnowledgeService",
    "MemoryFiles",
    "MemoryRequest",
    "MemoryService",
    "OpenAIChat",
    "OpenAIImages",
    "OpenAISpeech",
    "OpenAITranscription",
    "ScreenRequest",
    "ScreenService",
    "Services",
    "SpeechRequest",
    "SpeechService",
    "TranscribeRequest",
    "TranscribeService",
    "WebFetch",
]
