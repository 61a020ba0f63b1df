"""What only a host has, as small functions that it passes in (docs/python.md).

A service takes one request and gives its answer as JSON data. It may be sync or async.
To fail with a code of its own it raises `HornbookError`.
"""

from hornbook.services.knowledge import Knowledge
from hornbook.services.openai import OpenAIChat
from hornbook.services.protocols import (
    AgentService,
    ChatService,
    ComponentService,
    FetchService,
    ImageService,
    KnowledgeService,
    MemoryService,
    Services,
    SpeechService,
    TranscribeService,
)
from hornbook_kernel.requests import (
    AgentRequest,
    ChatRequest,
    ComponentRequest,
    FetchRequest,
    ImageRequest,
    KnowledgeRequest,
    MemoryRequest,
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
    "FetchRequest",
    "FetchService",
    "ImageRequest",
    "ImageService",
    "Knowledge",
    "KnowledgeRequest",
    "KnowledgeService",
    "MemoryRequest",
    "MemoryService",
    "OpenAIChat",
    "Services",
    "SpeechRequest",
    "SpeechService",
    "TranscribeRequest",
    "TranscribeService",
]
