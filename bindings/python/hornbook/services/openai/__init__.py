"""Services over the OpenAI-compatible HTTP API (docs/reference/models.md).

They only speak HTTP: what an answer means is for the kernel to say.
"""

from hornbook.services.openai.chat import OpenAIChat
from hornbook.services.openai.images import OpenAIImages
from hornbook.services.openai.speech import OpenAISpeech
from hornbook.services.openai.transcription import OpenAITranscription

__all__ = ["OpenAIChat", "OpenAIImages", "OpenAISpeech", "OpenAITranscription"]
