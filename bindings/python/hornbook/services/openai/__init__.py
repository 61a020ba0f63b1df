"""Services over the OpenAI-compatible HTTP API (docs/models.md).

They only speak HTTP: what an answer means is for the kernel to say.
"""

from hornbook.services.openai.chat import OpenAIChat

__all__ = ["OpenAIChat"]
