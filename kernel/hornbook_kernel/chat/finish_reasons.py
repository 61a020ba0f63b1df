"""Why a model stopped, whichever way its endpoint spells it (CHAT-8)."""

import re
from typing import Final

from hornbook_kernel.values import Map, as_text

_FIRST_WORD: Final = re.compile("[A-Za-z_]+")
_SPELLINGS: Final = {
    "stop": ("end_turn", "eos"),
    "tool_calls": ("tool_use",),
    "length": ("max_tokens", "model_length"),
    "content_filter": (
        *("recitation", "safety", "prohibited_content", "blocklist", "spii"),
        *("refusal", "sensitive", "guardrail_intervened"),
    ),
    "error": ("network_error", "insufficient_system_resource", "abort", "function_call_filter"),
}


def finish_reason(choice: Map) -> str:
    """Give the choice's finish reason under OpenAI's name. An unknown one is kept as it came."""
    if not (stated := as_text(choice.get("finish_reason"))):
        return ""
    word = found[0].lower() if (found := _FIRST_WORD.search(stated)) else ""
    for name, others in _SPELLINGS.items():
        if word.startswith((name, *others)):
            return name
    return stated
