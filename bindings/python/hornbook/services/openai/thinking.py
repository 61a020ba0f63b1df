"""Which endpoints' models write thinking that their chat template opened.

Such thinking cannot be told from a reply until it ends, so these models are not asked to stream.
The kernel remembers them for one conversation (RUN-37). This remembers them for the process.
"""

from typing import Final

from hornbook.services.openai.errors import EndpointCall
from hornbook_kernel.chat.thinking import was_opened_in_prompt

_MOST_MODELS: Final = 1024
_seen: Final[set[tuple[str, str]]] = set()


def thinks_unmarked(call: EndpointCall) -> bool:
    return bool(_seen) and _name(call) in _seen


def note_thinking(call: EndpointCall, written: str) -> None:
    """Learn from the text of one answer."""
    if was_opened_in_prompt(written) and len(_seen) < _MOST_MODELS:
        _seen.add(_name(call))


def _name(call: EndpointCall) -> tuple[str, str]:
    return call.address.shown(), call.model
