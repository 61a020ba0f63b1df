"""What only a host has, as small functions that it passes in (docs/python.md).

A service takes one request and gives its answer as JSON data. It may be sync or async.
To fail with a code of its own it raises `HornbookError`.
"""

from hornbook.services.openai import OpenAIChat
from hornbook.services.protocols import ChatService, Services
from hornbook_kernel.requests import ChatRequest

__all__ = ["ChatRequest", "ChatService", "OpenAIChat", "Services"]
