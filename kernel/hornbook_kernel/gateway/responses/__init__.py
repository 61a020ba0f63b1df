"""OpenAI's Responses API, as a translation to and from chat completions (GATE-30 to GATE-33).

Nothing here decides what a learner may see. A translated call is decided like any other.
"""

from hornbook_kernel.gateway.responses.requests import chat_request
from hornbook_kernel.gateway.responses.writer import ResponseWriter

__all__ = ["ResponseWriter", "chat_request"]
